-- PREPARE, EXECUTE and CREATE TABLE AS.
CREATE TABLE t (id int PRIMARY KEY, name varchar(5), price numeric(6,2))
PREPARE put (int, unknown) AS INSERT INTO t VALUES ($1, $2, $3) RETURNING *
EXECUTE put (1, 'a', 1.005)
> id int4|name varchar|price numeric
> 1|a|1.01
EXECUTE put (2.4, 'b' || 'c', NULL)
> id int4|name varchar|price numeric
> 2|bc|null
EXECUTE put (3, 'c')
> ERROR 42601
EXECUTE put (true, 'c', 1)
> ERROR 42804
EXECUTE put (id, 'c', 1)
> ERROR 42703
EXECUTE put ((SELECT 3), 'c', 1)
> ERROR 0A000
EXECUTE put (3, 'too long', 1)
> ERROR 22001
PREPARE put AS SELECT 1
> ERROR 42P05
PREPARE broken AS SELECT nothing FROM t
> ERROR 42703
PREPARE broken AS DROP TABLE t
> ERROR 42601
EXECUTE broken
> ERROR 26000
-- A statement outlasts a rollback, and follows its table's definition.
BEGIN
PREPARE get AS SELECT * FROM t WHERE id >= $1 ORDER BY id
ROLLBACK
EXECUTE get (2)
> id int4|name varchar|price numeric
> 2|bc|null
CREATE TABLE copy (number) AS EXECUTE get (1)
SELECT * FROM copy ORDER BY 1
> number int4|name varchar|price numeric
> 1|a|1.01
> 2|bc|null
INSERT INTO copy VALUES (1, 'too long', 0)
> ERROR 22001
ALTER TABLE t ADD COLUMN more int
EXECUTE get (2)
> ERROR 0A000
DEALLOCATE get
DEALLOCATE get
> ERROR 26000
DEALLOCATE PREPARE ALL
EXECUTE put (4, 'd', 1)
> ERROR 26000
-- Tables from queries
CREATE TABLE copy AS SELECT 1
> ERROR 42P07
CREATE TABLE IF NOT EXISTS copy AS SELECT 1
SELECT count(*) FROM copy
> count int8
> 2
CREATE TABLE bare AS SELECT id, 'x' AS letter, NULL AS nothing FROM t WITH NO DATA
SELECT * FROM bare
> id int4|letter text|nothing text
CREATE TABLE wrong (a, b) AS SELECT 1
> ERROR 42601
CREATE TABLE wrong AS SELECT 1 AS a, 2 AS a
> ERROR 42701
CREATE TABLE wrong AS SELECT * FROM wrong
> ERROR 42P01
CREATE TABLE wrong AS SELECT 1 / (id - 2) FROM t
> ERROR 22012
SELECT * FROM wrong
> ERROR 42P01
SELECT id * 2 AS twice INTO TABLE doubled FROM t ORDER BY id DESC LIMIT 1
SELECT * FROM doubled
> twice int4
> 4
SELECT 1 AS n INTO both_sides UNION SELECT 2
SELECT * FROM both_sides ORDER BY 1
> n int4
> 1
> 2
SELECT 1 UNION SELECT 2 INTO wrong
> ERROR 42601
SELECT * FROM (SELECT 1 INTO wrong) q
> ERROR 42601
INSERT INTO doubled SELECT 1 INTO wrong
> ERROR 42601
CREATE TABLE moved AS WITH gone AS (DELETE FROM t WHERE id = 1 RETURNING name) SELECT * FROM gone
SELECT (SELECT name FROM moved), count(*) FROM t
> name varchar|count int8
> a|1
CREATE TABLE listed AS VALUES (1, 'a'), (2.5, NULL)
SELECT * FROM listed ORDER BY 1
> column1 numeric|column2 text
> 1|a
> 2.5|null
CREATE TABLE typed AS SELECT 'abc'::bpchar AS b, 'a'::char(2) AS c, ARRAY['ab']::varchar(2)[] AS v, '1 day'::interval AS i
SELECT * FROM typed
> b bpchar|c bpchar|v _varchar|i interval
> abc|a |{ab}|1 day
INSERT INTO typed (c) VALUES ('abc')
> ERROR 22001
CREATE TABLE wrong AS SELECT ROW(1, 2)
> ERROR 42P16
