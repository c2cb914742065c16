CREATE TABLE t (a int, b text)
BEGIN
CREATE INDEX CONCURRENTLY ON t (a)
> ERROR 25001
ROLLBACK
CREATE INDEX CONCURRENTLY t_a ON t (a)
DO $$ BEGIN DROP INDEX CONCURRENTLY t_a; END $$
> ERROR 25001
DROP INDEX CONCURRENTLY t_a
ALTER INDEX t RENAME TO u
CREATE TYPE mood AS ENUM ('calm')
BEGIN
ALTER TYPE mood ADD VALUE 'wild'
SELECT 'calm'::mood, enum_first(NULL::mood)
> mood mood|enum_first mood
> calm|calm
SELECT 'wild'::mood
> ERROR 55P04
ROLLBACK
BEGIN
ALTER TYPE mood ADD VALUE 'wild'
CREATE TYPE fresh AS ENUM ('a')
ALTER TYPE fresh ADD VALUE 'b'
SELECT 'b'::fresh
> fresh fresh
> b
COMMIT
SELECT enum_range(NULL::mood)
> enum_range _mood
> {calm,wild}
-- A view outlives the schema that its table has left.
CREATE SCHEMA old CREATE TABLE moved (n int) CREATE VIEW seen AS SELECT n FROM old.moved
INSERT INTO old.moved VALUES (7)
ALTER TABLE old.moved SET SCHEMA public
ALTER VIEW old.seen SET SCHEMA public
DROP SCHEMA old
SELECT * FROM seen
> n int4
> 7
CREATE FUNCTION all_moved() RETURNS SETOF moved LANGUAGE sql AS 'SELECT * FROM moved'
CREATE VIEW numbered AS SELECT * FROM all_moved() WITH ORDINALITY
ALTER TABLE moved ADD COLUMN late text
SELECT * FROM numbered
> n int4|ordinality int8
> 7|1
CREATE VIEW ring AS SELECT 1 AS n
CREATE VIEW ring2 AS SELECT n FROM ring
CREATE OR REPLACE VIEW ring AS SELECT n FROM ring2
BEGIN
LOCK TABLE ring
COMMIT
CREATE DOMAIN seven AS int DEFAULT 7
CREATE TABLE d (a seven, b seven DEFAULT NULL, c seven)
ALTER TABLE d ALTER c SET DEFAULT NULL
INSERT INTO d DEFAULT VALUES RETURNING a + 0, b + 0, c + 0
> ?column? int4|?column? int4|?column? int4
> 7|null|null
CREATE TYPE span AS (low int, high int)
CREATE DOMAIN rising AS span CHECK ((VALUE).low < (VALUE).high)
SELECT jsonb_populate_record(ROW(1, 2)::rising, '{"high": 0}')
> ERROR 23514
-- Partitions
CREATE DOMAIN region AS int
CREATE TABLE p (r region, n int, ref int) PARTITION BY LIST (r)
CREATE TABLE p1 PARTITION OF p FOR VALUES IN (1)
CREATE TABLE parent (id int PRIMARY KEY)
CREATE INDEX p_n ON p (n)
SELECT relid::text, parentrelid::text, isleaf, level, pg_partition_root(relid)::text FROM pg_partition_tree('p') UNION ALL SELECT relid::text, parentrelid::text, isleaf, level, NULL FROM pg_partition_tree('p_n')
> relid text|parentrelid text|isleaf bool|level int4|pg_partition_root text
> p|null|f|0|p
> p1|p|t|1|p
> p_n|null|f|0|null
> p1_n_idx|p_n|t|1|null
ALTER TABLE ONLY p ADD FOREIGN KEY (ref) REFERENCES parent
> ERROR 42809
ALTER TABLE ONLY p ADD CHECK (n > 0)
> ERROR 42P16
ALTER TABLE p ADD CONSTRAINT refers FOREIGN KEY (ref) REFERENCES parent
ALTER TABLE p1 ALTER CONSTRAINT refers DEFERRABLE
> ERROR 55000
TRUNCATE ONLY p
> ERROR 42809
CREATE TRIGGER same BEFORE UPDATE ON p FOR EACH ROW EXECUTE FUNCTION suppress_redundant_updates_trigger()
ALTER TRIGGER same ON p RENAME TO quiet
SELECT tgname::text FROM pg_trigger WHERE tgrelid = 'p1'::regclass AND NOT tgisinternal
> tgname text
> quiet
CREATE TABLE p2 (LIKE p)
CREATE TRIGGER quiet BEFORE UPDATE ON p2 FOR EACH ROW EXECUTE FUNCTION suppress_redundant_updates_trigger()
ALTER TABLE p ATTACH PARTITION p2 FOR VALUES IN (2)
> ERROR 42710
DROP DOMAIN region CASCADE
SELECT to_regclass('p')::text, to_regclass('p1')::text
> to_regclass text|to_regclass text
> null|null
-- A join must not skip a row that a trigger has changed.
CREATE TABLE j (id int PRIMARY KEY, n int)
INSERT INTO j VALUES (1, 0), (2, 0)
UPDATE j SET n = n + 1 FROM (VALUES (1), (1), (2)) v (id) WHERE v.id = j.id
CREATE FUNCTION other() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN IF pg_trigger_depth() = 1 AND NEW.n > 5 THEN UPDATE j SET n = 0 WHERE id <> NEW.id; END IF; RETURN NEW; END $$
CREATE TRIGGER other BEFORE UPDATE ON j FOR EACH ROW EXECUTE FUNCTION other()
UPDATE j SET n = n + 1 FROM (VALUES (1), (1), (2)) v (id) WHERE v.id = j.id
UPDATE j SET n = 9 FROM (VALUES (1), (2)) v (id) WHERE v.id = j.id
> ERROR 27000
CREATE TABLE ids AS SELECT txid_current() AS id
SELECT txid_current() > id, txid_current()::text = pg_current_xact_id()::text FROM ids
> ?column? bool|?column? bool
> t|t
SELECT 'array_in(cstring,oid,integer)'::regprocedure::oid = typinput FROM pg_type WHERE typname = '_int4'
> ?column? bool
> t
SET random_page_cost = 1.1
SET maintenance_work_mem = '1GB'
SELECT current_setting('random_page_cost'), current_setting('maintenance_work_mem')
> current_setting text|current_setting text
> 1.1|1GB
CREATE TABLE l (id int, x int)
CREATE TABLE r (id int, y int)
CREATE VIEW printed AS WITH w (id) AS MATERIALIZED (SELECT 1) SELECT l.x, f.n, f.ordinality, l.x = ANY ((SELECT ARRAY[1])::int[]) AS found FROM l JOIN r USING (id) LEFT JOIN w USING (id) CROSS JOIN all_moved() WITH ORDINALITY f
SELECT regexp_replace(pg_get_viewdef('printed', true), '\s+', ' ', 'g')
> regexp_replace text
>  WITH w(id) AS MATERIALIZED ( SELECT 1 AS "?column?" ) SELECT l.x, f.n, f.ordinality, l.x = ANY ((( SELECT ARRAY[1] AS "array"))::integer[]) AS found FROM l JOIN r USING (id) LEFT JOIN w USING (id) CROSS JOIN all_moved() WITH ORDINALITY f(n, late, ordinality);
SELECT castcontext::text, castmethod::text FROM pg_cast WHERE castsource = 'varchar'::regtype AND casttarget = 'text'::regtype
> castcontext text|castmethod text
> i|b
-- A view made from the text of another names the fields of its rows alike.
INSERT INTO l VALUES (1, 2)
CREATE VIEW whole AS SELECT to_json(s)::text AS a, to_json(l)::text AS b, to_json(o)::text AS c, to_json(ROW(s.x))::text AS d, l AS e FROM (SELECT x FROM l) s, l LEFT JOIN (SELECT id FROM l) o ON true
DO $$ BEGIN EXECUTE 'CREATE VIEW again AS ' || pg_get_viewdef('whole'); END $$
SELECT a, b, c, d, e::text FROM again
> a text|b text|c text|d text|e text
> {"x":2}|{"id":1,"x":2}|{"id":1}|{"f1":2}|(1,2)
-- A subquery that is written twice is one value.
SELECT (SELECT max(y) FROM r WHERE r.id = l.id), count(*) FROM l GROUP BY (SELECT max(y) FROM r WHERE r.id = l.id)
> max int4|count int8
> null|1
SELECT (SELECT max(y) FROM r WHERE r.id = l.id), count(*) FROM l GROUP BY (SELECT min(y) FROM r WHERE r.id = l.id)
> ERROR 42803
SELECT DISTINCT EXISTS (SELECT FROM r WHERE r.id = l.id) FROM l ORDER BY EXISTS (SELECT FROM r WHERE r.id = l.id)
> exists bool
> f
CREATE TABLE "Codes" (id serial, name varchar(9))
CREATE INDEX by_name ON "Codes" (name varchar_pattern_ops)
ALTER TABLE "Codes" ALTER id TYPE varchar(9)
INSERT INTO "Codes" DEFAULT VALUES RETURNING id
> id varchar
> 1
SELECT opcname::text FROM pg_index JOIN pg_opclass c ON c.oid = indclass[0] WHERE indexrelid = 'by_name'::regclass
> opcname text
> varchar_pattern_ops
