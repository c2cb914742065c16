CREATE TABLE t (id int PRIMARY KEY, n int DEFAULT 5, unread text)
INSERT INTO t VALUES (1, 10, 'a'), (2, -20, 'b')
CREATE VIEW everything AS SELECT * FROM t
CREATE VIEW positive (key, n) AS SELECT id, n, n * 2 AS twice FROM t WHERE n > 0
ALTER TABLE t ADD later int
SELECT * FROM everything ORDER BY id
> id int4|n int4|unread text
> 1|10|a
> 2|-20|b
SELECT p FROM positive p
> p positive
> (1,10,20)
-- A view follows renames, and holds what it reads
ALTER TABLE t RENAME n TO amount
ALTER TABLE t RENAME TO base
CREATE TABLE t (id int)
SELECT * FROM positive
> key int4|n int4|twice int4
> 1|10|20
ALTER TABLE base DROP amount
> ERROR 2BP01
ALTER TABLE base ALTER amount TYPE bigint
> ERROR 0A000
DROP TABLE base
> ERROR 2BP01
ALTER TABLE base DROP later
ALTER TABLE base DROP unread CASCADE
SELECT * FROM everything
> ERROR 42P01
CREATE OR REPLACE VIEW positive AS SELECT id FROM base
> ERROR 42P16
CREATE OR REPLACE VIEW positive AS SELECT id AS key, amount AS n, amount * 2 AS twice, 'x' AS more FROM base WHERE amount > 0
CREATE VIEW twins AS SELECT 1 AS a, 2 AS a
> ERROR 42701
CREATE RECURSIVE VIEW counted (n) AS SELECT 1 UNION ALL SELECT n + 1 FROM counted WHERE n < 3
SELECT sum(n) FROM counted
> sum int8
> 6
CREATE FUNCTION next(int) RETURNS int RETURN $1 + 1
CREATE VIEW calling AS SELECT next(key) FROM positive
ALTER FUNCTION next RENAME TO successor
SELECT * FROM calling
> next int4
> 2
DROP FUNCTION successor
> ERROR 2BP01
DROP FUNCTION successor CASCADE
-- Writing through a view
INSERT INTO positive (key) VALUES (3) RETURNING *
> key int4|n int4|twice int4|more text
> 3|5|10|x
INSERT INTO positive (key, twice) VALUES (4, 1)
> ERROR 0A000
INSERT INTO positive VALUES (3, 6) ON CONFLICT (key) DO UPDATE SET n = positive.twice + excluded.n RETURNING n
> n int4
> 16
UPDATE positive SET n = twice WHERE key < 3 RETURNING old.twice, new.twice
> twice int4|twice int4
> 20|40
MERGE INTO positive p USING (VALUES (1), (5)) s (k) ON key = k WHEN MATCHED THEN UPDATE SET n = 1 WHEN NOT MATCHED THEN INSERT (key) VALUES (k)
DELETE FROM positive WHERE key > 1
SELECT * FROM base ORDER BY id
> id int4|amount int4
> 1|1
> 2|-20
SELECT key FROM positive FOR UPDATE
> key int4
> 1
DELETE FROM counted
> ERROR 55000
CREATE VIEW small AS SELECT key, n FROM positive WHERE n < 100 WITH LOCAL CHECK OPTION
INSERT INTO small VALUES (6, 100)
> ERROR 44000
INSERT INTO small VALUES (6, -1)
ALTER VIEW small SET (check_option = cascaded)
INSERT INTO small VALUES (7, -1)
> ERROR 44000
UPDATE small SET n = NULL
> ERROR 44000
CREATE VIEW unfit AS SELECT count(*) FROM base WITH CHECK OPTION
> ERROR 0A000
-- Materialized views
CREATE MATERIALIZED VIEW kept AS SELECT key, n FROM positive
CREATE MATERIALIZED VIEW unfilled AS SELECT * FROM kept WITH NO DATA
SELECT * FROM unfilled
> ERROR 55000
INSERT INTO base VALUES (8, 8)
SELECT * FROM kept
> key int4|n int4
> 1|1
DELETE FROM kept
> ERROR 42809
REFRESH MATERIALIZED VIEW CONCURRENTLY kept
> ERROR 55000
CREATE UNIQUE INDEX ON kept (key)
REFRESH MATERIALIZED VIEW CONCURRENTLY kept
REFRESH MATERIALIZED VIEW unfilled
SELECT * FROM unfilled ORDER BY key
> key int4|n int4
> 1|1
> 8|8
DROP TABLE kept
> ERROR 42809
DROP VIEW positive
> ERROR 2BP01
DROP TABLE base CASCADE
SELECT to_regclass('unfilled'), to_regclass('small'), to_regclass('counted')
> to_regclass regclass|to_regclass regclass|to_regclass regclass
> null|null|counted
-- A view may rest on more than the columns that it names
CREATE TABLE keyed (id int PRIMARY KEY, word text)
CREATE VIEW grouped AS SELECT word FROM keyed GROUP BY id
ALTER TABLE keyed DROP CONSTRAINT keyed_pkey
> ERROR 2BP01
ALTER TABLE keyed DROP CONSTRAINT keyed_pkey CASCADE
INSERT INTO keyed VALUES (0, 'hidden'), (1, 'shown')
CREATE VIEW fenced WITH (security_barrier) AS SELECT * FROM keyed WHERE word LIKE '%own'
DELETE FROM fenced WHERE 1 / id = 1
