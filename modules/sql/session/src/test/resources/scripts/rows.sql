-- Composite types.
CREATE TYPE pair AS (n numeric(3,1), s varchar(3))
CREATE TYPE nest AS (p pair, ps pair[])
SELECT '(1.25,"a b")'::pair, '(,)'::pair, ' (1,"") '::pair, ROW('2', 'long')::pair, ROW(ROW(1, '"'), ARRAY[ROW(2, 'x')::pair])::nest
> pair pair|pair pair|pair pair|row pair|row nest
> (1.3,"a b")|(,)|(1.0,"")|(2.0,lon)|("(1.0,"""""""")","{""(2.0,x)""}")
SELECT '(1)'::pair
> ERROR 22P02
SELECT '(1,a,b)'::pair
> ERROR 22P02
SELECT '(1,long)'::pair
> ERROR 22001
SELECT ROW(1)::pair
> ERROR 42846
CREATE TABLE t (id int PRIMARY KEY, p pair UNIQUE, n nest)
INSERT INTO t VALUES (1, (1, 'a'), NULL), (2, '(1,)', NULL), (3, NULL, NULL), (4, (NULL, NULL), NULL)
INSERT INTO t VALUES (5, (1.0, 'a'))
> ERROR 23505
INSERT INTO t VALUES (5, (1, 'long'))
> ERROR 22001
INSERT INTO t (id, p.s, n.ps[1].n) VALUES (5, 'z', 7) RETURNING *
> id int4|p pair|n nest
> 5|(,z)|(,"{""(7.0,)""}")
UPDATE t SET p.n = 2, n.p.s = 'q', n.ps[1].s = 'r' WHERE id = 5 RETURNING *, (n).ps[1].n, (p).*
> id int4|p pair|n nest|n numeric|n numeric|s varchar
> 5|(2.0,z)|("(,q)","{""(7.0,r)""}")|7.0|2.0|z
SELECT id, p IS NULL, p IS NOT NULL, NOT p IS NULL, p = ROW(1.0, 'a'::varchar), p > '(1,a)'::pair FROM t ORDER BY p, id
> id int4|?column? bool|?column? bool|?column? bool|?column? bool|?column? bool
> 1|f|t|t|t|f
> 2|f|f|t|f|t
> 5|f|t|t|f|t
> 4|t|f|f|f|t
> 3|t|f|f|null|null
SELECT id FROM t WHERE p IS NULL ORDER BY id
> id int4
> 3
> 4
SELECT (p).nosuch FROM t
> ERROR 42703
SELECT (id).n FROM t
> ERROR 42809
-- Changing them.
ALTER TYPE pair ADD ATTRIBUTE b bool
SELECT id FROM t WHERE p = '(1,a,)'::pair
> id int4
> 1
ALTER TYPE pair RENAME ATTRIBUTE s TO label
ALTER TYPE pair DROP ATTRIBUTE b, DROP ATTRIBUTE IF EXISTS nosuch
SELECT to_json(t) FROM t WHERE id = 5
> to_json json
> {"id":5,"p":{"n":2.0,"label":"z"},"n":{"p":{"n":null,"label":"q"},"ps":[{"n":7.0,"label":"r"}]}}
ALTER TYPE pair ALTER ATTRIBUTE n TYPE int
> ERROR 0A000
ALTER TYPE pair ADD ATTRIBUTE n int
> ERROR 42701
ALTER TYPE pair ADD ATTRIBUTE again nest
> ERROR 42P16
CREATE TYPE t AS (a int)
> ERROR 42710
CREATE TABLE bad (r record)
> ERROR 42P16
DROP TYPE pair
> ERROR 2BP01
DROP TYPE t
> ERROR 2BP01
-- Anonymous rows and whole rows.
SELECT ROW(), ROW(1, 'a b', NULL), (ROW(1, 2)).f2, ROW(1, NULL) IS DISTINCT FROM ROW(1.0, NULL), ARRAY[(1, 'a'), (2, 'b')]
> row record|row record|f2 int4|?column? bool|array _record
> ()|(1,"a b",)|2|f|{"(1,a)","(2,b)"}
SELECT r, count(*) FROM (VALUES (ROW(1, 2)), (ROW(1, 2))) v (r) GROUP BY r
> r record|count int8
> (1,2)|2
SELECT ROW(1, 2) = ANY (ARRAY[ROW(1, 2)]), max(ROW(g, 1)) FROM generate_series(1, 2) g
> ?column? bool|max record
> t|(2,1)
SELECT '(1)'::record
> ERROR 0A000
CREATE TABLE u (a int, b text)
INSERT INTO u VALUES (1, 'x'), (NULL, NULL)
SELECT u, u.*, (u).b, ROW(u.*, 0), pg_typeof(u), u IS NULL, (SELECT u) FROM u ORDER BY a
> u u|a int4|b text|b text|row record|pg_typeof regtype|?column? bool|u u
> (1,x)|1|x|x|(1,x,0)|u|f|(1,x)
> (,)|null|null|null|(,,0)|u|t|(,)
SELECT to_json(s), to_json(s.*) FROM (SELECT 1 AS one, 'b' AS two) s
> to_json json|to_json json
> {"one":1,"two":"b"}|{"one":1,"two":"b"}
SELECT g, u, s, t.id, t IS NULL FROM generate_series(1, 3) g LEFT JOIN u ON g = coalesce(a, 2) LEFT JOIN (SELECT NULL::int AS x) s ON g = 1 LEFT JOIN t ON t.id = g + 4 ORDER BY g
> g int4|u u|s record|id int4|?column? bool
> 1|(1,x)|()|5|f
> 2|(,)|null|null|t
> 3|null|null|null|t
SELECT count(u), count(t) FROM u FULL JOIN t ON false
> count int8|count int8
> 2|5
SELECT ('(5,y)'::u).*, (NULL::u).a
> a int4|b text|a int4
> 5|y|null
UPDATE u SET a = 2 WHERE a = 1 RETURNING u
> u u
> (2,x)
-- Functions that give rows.
SELECT * FROM unnest(ARRAY['(1,a)', NULL]::u[]) WITH ORDINALITY
> a int4|b text|ordinality int8
> 1|a|1
> null|null|2
SELECT x, y.c FROM unnest(ARRAY['(1,a)', NULL]::u[]) x, json_populate_record(NULL::u, '{"a":3}') y (c)
> x u|c int4
> (1,a)|3
> (,)|3
SELECT * FROM json_to_record('{"a":1,"b":[2]}') AS r (a int, b int[])
> a int4|b _int4
> 1|{2}
SELECT * FROM ROWS FROM (json_to_recordset('[{"a":1},{"a":2}]') AS (a int), generate_series(1, 1))
> a int4|generate_series int4
> 1|1
> 2|null
SELECT * FROM unnest(ARRAY[ROW(1, 2)]) AS (a int, b int)
> a int4|b int4
> 1|2
SELECT * FROM unnest(ARRAY[ROW(1, 2)]) AS (a int, b date)
> ERROR 42804
SELECT * FROM json_to_record('{}')
> ERROR 42601
SELECT * FROM generate_series(1, 2) AS (a int)
> ERROR 42601
SELECT json_each_text('{"a":1}'), (json_each_text('{"b":2,"c":3}')).*
> json_each_text record|key text|value text
> (a,1)|b|2
> null|c|3
SELECT (e).key FROM (SELECT json_each('{"a":1}') AS e) s
> key text
> a
-- SEARCH and CYCLE.
CREATE TABLE edges (f int, t int)
INSERT INTO edges VALUES (1, 2), (1, 3), (2, 1)
WITH RECURSIVE w (f, t) AS (SELECT * FROM edges WHERE f = 1 UNION ALL SELECT e.* FROM edges e, w WHERE e.f = w.t) SEARCH DEPTH FIRST BY t SET seq CYCLE f, t SET looped USING path SELECT * FROM w ORDER BY seq
> f int4|t int4|seq _record|looped bool|path _record
> 1|2|{(2)}|f|{"(1,2)"}
> 2|1|{(2),(1)}|f|{"(1,2)","(2,1)"}
> 1|2|{(2),(1),(2)}|t|{"(1,2)","(2,1)","(1,2)"}
> 1|3|{(2),(1),(3)}|f|{"(1,2)","(2,1)","(1,3)"}
> 1|3|{(3)}|f|{"(1,3)"}
WITH RECURSIVE w AS (SELECT 1 AS n UNION SELECT * FROM w) SEARCH BREADTH FIRST BY n SET seq CYCLE n SET m TO 'Y' DEFAULT 'N' USING p SELECT * FROM w
> n int4|seq record|m text|p _record
> 1|(0,1)|N|{(1)}
> 1|(1,1)|Y|{(1),(1)}
WITH RECURSIVE w AS (SELECT 1 AS n UNION SELECT n FROM w) CYCLE nosuch SET m USING p SELECT * FROM w
> ERROR 42601
DROP TABLE t
DROP TYPE pair CASCADE
SELECT '()'::nest
> nest nest
> ()
DROP TYPE nest

-- Whole rows as the text of a view has them
SELECT (whole).b FROM (SELECT pair.*::record AS whole FROM (SELECT 1 a, 2 b) pair) s
> b int4
> 2
SELECT pair.* IN (SELECT pair) FROM (SELECT 1 a, 2 b) pair
> ?column? bool
> t
SELECT pair.* IN (SELECT 1, 2) FROM (SELECT 1 a, 2 b) pair
> ERROR 42601
SELECT ROW(pair.*) IN (SELECT 1, 2) FROM (SELECT 1 a, 2 b) pair
> ?column? bool
> t
SELECT ROW(1, 'a')::record, ARRAY[ROW(1, 2)::record, ROW(3, 4)]::text
> row record|array text
> (1,a)|{"(1,2)","(3,4)"}
SELECT ROW(1, 2)::record UNION ALL SELECT ROW('a', 'b', 3)::record
> row record
> (1,2)
> (a,b,3)
SELECT ROW(1, 2)::record = ROW(1, 2)::record, ROW(1, NULL::int)::record = ROW(1, NULL::int)::record
> ?column? bool|?column? bool
> t|t
