CREATE TABLE t (id int PRIMARY KEY, age text, price numeric(8, 2) CHECK (price >= 0))
SELECT a.attname, format_type(a.atttypid, a.atttypmod) FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid WHERE c.relname = 't' AND a.attnum > 0 ORDER BY a.attnum
> attname name|format_type text
> id|integer
> age|text
> price|numeric(8,2)
SELECT pg_get_constraintdef(oid) FROM pg_constraint WHERE conrelid = 't'::regclass ORDER BY conname
> pg_get_constraintdef text
> NOT NULL id
> PRIMARY KEY (id)
> CHECK ((price >= (0)::numeric))
-- A migration changes each row of a table that it has rewritten, and only once
INSERT INTO t VALUES (1, NULL, 1), (2, '3', 1)
BEGIN
ALTER TABLE t ALTER age TYPE int USING age::int
UPDATE t SET age = coalesce(age, 0) + 1 FROM generate_series(1, 3)
COMMIT
SELECT age FROM t ORDER BY id
> age int4
> 1
> 4
SET lock_timeout = '3s'
SELECT source FROM pg_settings WHERE name = 'lock_timeout'
> source text
> session
CREATE VIEW v AS SELECT id FROM t
SELECT pg_get_ruledef(oid) LIKE 'CREATE RULE "_RETURN" AS%ON SELECT TO %v DO INSTEAD  SELECT id%FROM t;' AS whole FROM pg_rewrite WHERE ev_class = 'v'::regclass
> whole bool
> t
