-- Defaults, generated columns and checks.
CREATE FUNCTION label(n int) RETURNS text LANGUAGE sql IMMUTABLE AS $$SELECT 'no ' || n$$
CREATE TABLE line (id serial CONSTRAINT line_id PRIMARY KEY, code text DEFAULT label(7), day date DEFAULT current_date + 1 CHECK (day > current_date), amount int CONSTRAINT given NOT NULL CHECK (amount > 0), twice int GENERATED ALWAYS AS (amount * 2) STORED, thrice int GENERATED ALWAYS AS (amount * 3), CONSTRAINT small CHECK (twice < 100))
INSERT INTO line (amount) VALUES (1), (2) RETURNING id, code, day - current_date, twice, thrice
> id int4|code text|?column? int4|twice int4|thrice int4
> 1|no 7|1|2|3
> 2|no 7|1|4|6
INSERT INTO line (amount) VALUES (0)
> ERROR 23514
INSERT INTO line (amount) VALUES (50)
> ERROR 23514
INSERT INTO line (amount) VALUES (NULL)
> ERROR 23502
INSERT INTO line (amount, twice) VALUES (1, 2)
> ERROR 428C9
UPDATE line SET amount = amount + 10, code = DEFAULT, twice = DEFAULT WHERE id = 2 RETURNING code, twice, thrice
> code text|twice int4|thrice int4
> no 7|24|36
UPDATE line SET thrice = 1
> ERROR 428C9
INSERT INTO line (id, amount) VALUES (1, 4) ON CONFLICT ON CONSTRAINT line_id DO UPDATE SET amount = excluded.twice RETURNING amount, twice
> amount int4|twice int4
> 8|16
ALTER TABLE line ADD CHECK (amount < 10)
> ERROR 23514
ALTER TABLE line ADD COLUMN half numeric NOT NULL GENERATED ALWAYS AS (amount / 2.0) STORED, ADD COLUMN token uuid NOT NULL DEFAULT gen_random_uuid()
SELECT sum(half)::int, count(DISTINCT token) FROM line
> sum int4|count int8
> 10|2
DROP FUNCTION label
> ERROR 2BP01
CREATE TABLE bad (a int, b int GENERATED ALWAYS AS (a + random()) STORED)
> ERROR 42P17
CREATE TABLE bad (a int GENERATED ALWAYS AS (b) STORED, b int GENERATED ALWAYS AS (1) STORED)
> ERROR 42P17
CREATE TABLE bad (a int, b int DEFAULT a)
> ERROR 0A000
CREATE TABLE bad (a int CHECK (a > (SELECT 1)))
> ERROR 0A000
CREATE TABLE bad (a int CONSTRAINT c CHECK (a > 0) CONSTRAINT c CHECK (a < 9))
> ERROR 42710

-- Unique keys.
CREATE TABLE seat (hall int, place int, UNIQUE NULLS NOT DISTINCT (hall, place), rank int UNIQUE DEFERRABLE)
INSERT INTO seat VALUES (1, NULL, 1), (1, 2, 2), (2, NULL, 3)
INSERT INTO seat VALUES (1, NULL, 4)
> ERROR 23505
UPDATE seat SET rank = rank + 1
UPDATE seat SET rank = 2
> ERROR 23505
BEGIN
SET CONSTRAINTS seat_rank_key DEFERRED
UPDATE seat SET rank = 2 WHERE rank = 3
SAVEPOINT s
SET CONSTRAINTS ALL IMMEDIATE
> ERROR 23505
ROLLBACK TO s
COMMIT
> ERROR 23505
SELECT rank FROM seat ORDER BY 1
> rank int4
> 2
> 3
> 4

-- Foreign keys.
CREATE TABLE maker (id int8 PRIMARY KEY, name varchar(9) UNIQUE, boss int REFERENCES maker ON DELETE CASCADE ON UPDATE CASCADE)
CREATE TABLE part (id int PRIMARY KEY, maker int DEFAULT 1 REFERENCES maker ON DELETE SET DEFAULT ON UPDATE SET NULL, brand text REFERENCES maker (name) ON DELETE RESTRICT)
INSERT INTO maker VALUES (2, 'b', 1), (1, 'a', NULL), (3, 'c', 2), (4, 'd', 3), (5, 'e', NULL)
INSERT INTO part VALUES (1, 4, 'a'), (2, 5, NULL), (3, NULL, 'e')
INSERT INTO part VALUES (4, 9, NULL)
> ERROR 23503
INSERT INTO part VALUES (4, 1, 'far too long a name')
> ERROR 23503
DELETE FROM maker WHERE id = 5
> ERROR 23001
UPDATE maker SET name = 'z' WHERE id = 5
> ERROR 23503
UPDATE maker SET id = id + 10 WHERE id > 2 AND id <> 4
SELECT id, boss FROM maker ORDER BY 1
> id int8|boss int4
> 1|null
> 2|1
> 4|13
> 13|2
> 15|null
DELETE FROM maker WHERE id = 2
SELECT id, boss FROM maker ORDER BY 1
> id int8|boss int4
> 1|null
> 15|null
SELECT * FROM part ORDER BY 1
> id int4|maker int4|brand text
> 1|1|a
> 2|null|null
> 3|null|e
UPDATE part SET brand = NULL
DELETE FROM maker WHERE id = 1
> ERROR 23503
DROP TABLE maker
> ERROR 2BP01
CREATE TABLE pair (a int, b int, PRIMARY KEY (a, b))
CREATE TABLE half (a int, b int, FOREIGN KEY (b, a) REFERENCES pair (b, a) MATCH FULL ON DELETE SET NULL (b, a) INITIALLY DEFERRED)
INSERT INTO half VALUES (NULL, NULL)
INSERT INTO half VALUES (1, NULL)
> ERROR 23503
BEGIN
INSERT INTO half VALUES (1, 2), (7, 7)
INSERT INTO pair VALUES (1, 2)
DELETE FROM half WHERE a = 7
SAVEPOINT s
INSERT INTO half VALUES (8, 8)
ROLLBACK TO s
COMMIT
BEGIN
UPDATE pair SET a = 5
COMMIT
> ERROR 23503
WITH gone AS (UPDATE pair SET a = 5 RETURNING b) INSERT INTO pair SELECT 1, b FROM gone
DELETE FROM pair
SELECT * FROM half
> a int4|b int4
> null|null
> null|null
CREATE TABLE bad (a int REFERENCES pair)
> ERROR 42830
CREATE TABLE bad (a int REFERENCES pair (a))
> ERROR 42830
CREATE TABLE bad (a text REFERENCES maker)
> ERROR 42804
CREATE TABLE bad (a int REFERENCES seat (rank))
> ERROR 55000

-- Changing them.
TRUNCATE maker
> ERROR 0A000
TRUNCATE maker CASCADE
INSERT INTO maker VALUES (1, 'a')
ALTER TABLE part DROP CONSTRAINT part_maker_fkey, DROP CONSTRAINT IF EXISTS missing
INSERT INTO part VALUES (1, 7, 'a')
ALTER TABLE part ADD FOREIGN KEY (maker) REFERENCES maker
> ERROR 23503
ALTER TABLE part ADD CONSTRAINT made FOREIGN KEY (maker) REFERENCES maker NOT VALID, ADD CONSTRAINT low CHECK (maker < 5) NOT VALID
INSERT INTO part VALUES (2, 3)
> ERROR 23503
ALTER TABLE part VALIDATE CONSTRAINT made
> ERROR 23503
ALTER TABLE part VALIDATE CONSTRAINT low
> ERROR 23514
ALTER TABLE part RENAME maker TO "Maker"
UPDATE part SET "Maker" = 6
> ERROR 23514
UPDATE part SET "Maker" = DEFAULT
ALTER TABLE part VALIDATE CONSTRAINT made, VALIDATE CONSTRAINT low, ALTER CONSTRAINT made DEFERRABLE, ALTER "Maker" TYPE int2
ALTER TABLE part ALTER "Maker" TYPE int USING 2
> ERROR 23503
ALTER TABLE part DISABLE TRIGGER ALL
INSERT INTO part VALUES (3, 3)
ALTER TABLE part ENABLE TRIGGER ALL
DROP INDEX maker_name_key
> ERROR 2BP01
ALTER TABLE maker RENAME CONSTRAINT maker_name_key TO named
ALTER TABLE maker DROP CONSTRAINT named
> ERROR 2BP01
ALTER TABLE maker DROP COLUMN name
> ERROR 2BP01
ALTER TABLE maker DROP COLUMN name CASCADE
ALTER TABLE maker DROP CONSTRAINT maker_pkey CASCADE
ALTER TABLE part DROP COLUMN "Maker"
CREATE UNIQUE INDEX spare ON maker (id)
ALTER TABLE maker ADD CONSTRAINT maker_key PRIMARY KEY USING INDEX spare
INSERT INTO maker VALUES (1) ON CONFLICT ON CONSTRAINT maker_key DO NOTHING
CREATE SCHEMA far
CREATE SEQUENCE far.tickets
CREATE TYPE far.mood AS ENUM ('low', 'high')
ALTER TABLE maker ADD mood far.mood CHECK (mood > 'low'), ALTER id SET DEFAULT nextval('far.tickets') + 1
ALTER FUNCTION label SET SCHEMA far
ALTER SCHEMA far RENAME TO further
ALTER SEQUENCE further.tickets RENAME TO numbers
INSERT INTO maker (mood) VALUES ('high') RETURNING id
> id int8
> 2
ALTER TABLE line DROP CONSTRAINT given, ALTER twice SET EXPRESSION AS (amount * 4), ALTER half DROP EXPRESSION
INSERT INTO line (half) VALUES (1) RETURNING code, twice
> code text|twice int4
> no 7|null
SELECT sum(twice) FROM line
> sum int8
> 80
ALTER TABLE line DROP amount
> ERROR 2BP01
ALTER TABLE line DROP amount CASCADE
DROP SCHEMA further CASCADE
INSERT INTO line (half) VALUES (1) RETURNING code, half
> code text|half numeric
> null|1
CREATE TABLE late (id int PRIMARY KEY INITIALLY DEFERRED); INSERT INTO late VALUES (1), (2); UPDATE late SET id = id + 1
ALTER TABLE late DROP CONSTRAINT late_pkey, ADD PRIMARY KEY (id)
ALTER TABLE late DROP CONSTRAINT late_pkey, ADD CONSTRAINT late_pkey PRIMARY KEY (id) DEFERRABLE
CREATE TABLE split (n int UNIQUE DEFERRABLE) PARTITION BY LIST (n); CREATE TABLE rest PARTITION OF split DEFAULT
SET CONSTRAINTS split_n_key DEFERRED; INSERT INTO split VALUES (1), (1); DELETE FROM split
CREATE TEMP TABLE brief (id int PRIMARY KEY) ON COMMIT DELETE ROWS; CREATE TEMP TABLE briefer (id int REFERENCES brief) ON COMMIT DELETE ROWS; INSERT INTO brief VALUES (1); INSERT INTO briefer VALUES (1)
TABLE briefer
> id int4
