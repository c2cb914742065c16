CREATE TABLE a (id int PRIMARY KEY, k int, v text)
CREATE TABLE b (id bigint PRIMARY KEY, k bigint, w varchar(5))
CREATE INDEX ON b (k)
INSERT INTO a VALUES (1, 1, 'x'), (2, 1, 'y'), (3, 2, NULL), (4, NULL, 'z')
INSERT INTO b VALUES (1, 1, 'x'), (2, 3, 'q'), (3, NULL, 'z'), (5, 1, NULL)

-- Each kind of join
SELECT a.id, b.id FROM a JOIN b ON a.k = b.k ORDER BY 1, 2
> id int4|id int8
> 1|1
> 1|5
> 2|1
> 2|5
SELECT a.id, b.id FROM a LEFT JOIN b ON a.k = b.k AND b.w IS NULL ORDER BY 1, 2
> id int4|id int8
> 1|5
> 2|5
> 3|null
> 4|null
SELECT a.id, b.id FROM a RIGHT JOIN b ON a.v = b.w ORDER BY 2
> id int4|id int8
> 1|1
> null|2
> 4|3
> null|5
SELECT * FROM a FULL JOIN b USING (id) ORDER BY id
> id int8|k int4|v text|k int8|w varchar
> 1|1|x|1|x
> 2|1|y|3|q
> 3|2|null|null|z
> 4|null|z|null|null
> 5|null|null|1|null
SELECT * FROM a NATURAL JOIN b
> id int8|k int8|v text|w varchar
> 1|1|x|x
SELECT j.k, count(*) FROM a JOIN b USING (k) AS j GROUP BY 1
> k int8|count int8
> 1|4
SELECT x.p, x.w FROM (a JOIN b USING (id)) x (p) ORDER BY 1
> p int8|w varchar
> 1|x
> 2|q
> 3|z
SELECT a.id, c.one FROM a LEFT JOIN (SELECT k, 1 AS one FROM b) c ON a.k = c.k WHERE c.one IS NULL ORDER BY 1
> id int4|one int4
> 3|null
> 4|null
SELECT a.id, s.n, g FROM a LEFT JOIN LATERAL (SELECT b.id AS n FROM b WHERE b.k = a.k ORDER BY 1 DESC LIMIT 1) s ON true, generate_series(1, a.k) g ORDER BY 1, 3
> id int4|n int8|g int4
> 1|5|1
> 2|5|1
> 3|null|1
> 3|null|2
SELECT * FROM ROWS FROM (generate_series(1, 2), generate_series(7, 9)) WITH ORDINALITY AS r (p, q, n)
> p int4|q int4|n int8
> 1|7|1
> 2|8|2
> null|9|3
SELECT id, generate_series(1, k), generate_series(1, generate_series(1, 2)) FROM a WHERE id = 3
> id int4|generate_series int4|generate_series int4
> 3|1|1
> 3|2|1
> 3|2|2

-- Faults of names
SELECT id FROM a, b
> ERROR 42702
SELECT 1 FROM a, a
> ERROR 42712
SELECT 1 FROM a, (SELECT a.id) s
> ERROR 42P01
SELECT 1 FROM a RIGHT JOIN LATERAL (SELECT a.id) s ON true
> ERROR 42P10
SELECT a.id FROM (a JOIN b USING (id)) x
> ERROR 42P01
SELECT 1 FROM a x (p, q, r, s)
> ERROR 42P10
SELECT 1 FROM a LEFT JOIN b USING (id) FOR UPDATE
> ERROR 0A000

-- Subqueries, in three-valued logic
SELECT id, k IN (SELECT k FROM b), k NOT IN (SELECT k FROM b WHERE k > 0), k > ALL (SELECT k FROM b WHERE false) FROM a ORDER BY 1
> id int4|?column? bool|?column? bool|?column? bool
> 1|t|f|t
> 2|t|f|t
> 3|null|t|t
> 4|null|null|t
SELECT id, (k, v) IN (SELECT k, w FROM b), (id, k) = (SELECT 1, 1), (id, k) < ANY (SELECT id, k FROM b) FROM a ORDER BY 1
> id int4|?column? bool|?column? bool|?column? bool
> 1|t|t|t
> 2|null|f|t
> 3|null|f|t
> 4|null|f|t
SELECT id FROM a WHERE NOT EXISTS (SELECT FROM b WHERE b.k = a.k) ORDER BY 1
> id int4
> 3
> 4
SELECT id, (SELECT count(*) FROM b WHERE b.w = a.v), ARRAY(SELECT id FROM b WHERE k = a.k ORDER BY 1) FROM a ORDER BY 1
> id int4|count int8|array _int8
> 1|1|{1,5}
> 2|0|{1,5}
> 3|0|{}
> 4|1|{}
SELECT k, (SELECT max(a.id) + count(*) FROM b WHERE b.k = a.k) FROM a GROUP BY k ORDER BY 1
> k int4|?column? int8
> 1|4
> 2|3
> null|4
SELECT (SELECT id FROM b)
> ERROR 21000
SELECT k, (SELECT a.v) FROM a GROUP BY k
> ERROR 42803
SELECT ((SELECT 1) UNION (SELECT 1)), ((SELECT 2) + 1)
> ?column? int4|?column? int4
> 1|3

-- Set operations and WITH
SELECT k FROM a UNION SELECT k FROM b UNION SELECT 2.5 ORDER BY 1
> k numeric
> 1
> 2
> 2.5
> 3
> null
SELECT k FROM a INTERSECT ALL SELECT k FROM b ORDER BY 1
> k int8
> 1
> 1
> null
SELECT k FROM a EXCEPT ALL (SELECT k FROM b LIMIT 1) ORDER BY 1
> k int8
> 1
> 2
> null
SELECT NULL UNION SELECT NULL UNION SELECT 1
> ERROR 42804
VALUES (1, 'a'), (2.5, NULL) ORDER BY 1 DESC
> column1 numeric|column2 text
> 2.5|null
> 1|a
WITH c AS (SELECT random() AS r) SELECT x.r = y.r FROM c x, c y
> ?column? bool
> t
WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n LIMIT 3
> i int4
> 1
> 2
> 3
WITH RECURSIVE n (i) AS (SELECT 0 UNION SELECT (i + 1) % 3 FROM n) SELECT * FROM n
> i int4
> 0
> 1
> 2
SELECT id, (WITH RECURSIVE n (i) AS (SELECT a.id UNION ALL SELECT i - 1 FROM n WHERE i > 1) SELECT (SELECT sum(i) FROM n)) FROM a ORDER BY 1
> id int4|sum int8
> 1|1
> 2|3
> 3|6
> 4|10
WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT count(*)::int FROM n) SELECT * FROM n
> ERROR 42P19
WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 0.5 FROM n) SELECT * FROM n
> ERROR 42804
-- A full join's last rows are out of its left side's order.
CREATE TABLE many AS SELECT g AS id, g % 5 AS k FROM generate_series(1, 1200) g
ALTER TABLE many ADD PRIMARY KEY (id)
CREATE TABLE few AS VALUES (1), (77)
SELECT id FROM many FULL JOIN few ON k = column1 ORDER BY id DESC LIMIT 2
> id int4
> null
> 1200
