CREATE TYPE mood AS ENUM ('sad', 'ok', 'glad')
CREATE TYPE mood AS ENUM ()
> ERROR 42710
CREATE TABLE mood (a int)
> ERROR 42710
CREATE TABLE t (m mood PRIMARY KEY, ms mood[] DEFAULT '{ok}')
INSERT INTO t (m) VALUES ('glad'), ('sad'), ('ok')
INSERT INTO t (m) VALUES ('mad')
> ERROR 22P02
INSERT INTO t (m) VALUES ('ok'::text)
> ERROR 42804
ALTER TYPE mood ADD VALUE 'low' BEFORE 'sad'
ALTER TYPE mood ADD VALUE 'meh' AFTER 'sad'
ALTER TYPE mood ADD VALUE IF NOT EXISTS 'ok'
ALTER TYPE mood ADD VALUE 'ok'
> ERROR 42710
ALTER TYPE mood ADD VALUE 'x' AFTER 'nosuch'
> ERROR 22023
INSERT INTO t (m) VALUES ('meh'), ('low')
SELECT m, m::text, m > 'meh' FROM t WHERE m IN ('low', 'meh', 'glad') ORDER BY m DESC
> ERROR 42702
SELECT min(m), max(m), enum_first(NULL::mood), enum_last(NULL::mood), enum_range('sad', 'ok'::mood), enum_range(NULL::mood) FROM t
> min mood|max mood|enum_first mood|enum_last mood|enum_range _mood|enum_range _mood
> low|glad|low|glad|{sad,meh,ok}|{low,sad,meh,ok,glad}
SELECT m = 'ok'::text FROM t
> ERROR 42883
ALTER TYPE mood RENAME VALUE 'ok' TO 'fine'
ALTER TYPE mood RENAME VALUE 'sad' TO 'glad'
> ERROR 42710
DELETE FROM t WHERE m = 'fine' RETURNING *, pg_typeof(ms)
> m mood|ms _mood|pg_typeof regtype
> fine|{fine}|mood[]
INSERT INTO t VALUES (public.mood 'fine') RETURNING *
> m mood|ms _mood
> fine|{fine}
BEGIN
ALTER TYPE mood RENAME VALUE 'low' TO 'gone'
ROLLBACK
SELECT m FROM t WHERE m < 'meh' ORDER BY m
> m mood
> low
> sad
ALTER TYPE mood RENAME TO "Spirit"
SELECT DISTINCT pg_typeof(ms) FROM t
> pg_typeof regtype
> "Spirit"[]
DROP TYPE "Spirit"
> ERROR 2BP01
DROP TABLE t
DROP TYPE IF EXISTS nosuch, "Spirit"
SELECT NULL::"Spirit"
> ERROR 42704

-- Labels that were all put into one gap still sort apart
CREATE TYPE rung AS ENUM ('first', 'last')
DO $$BEGIN FOR i IN 1..30 LOOP EXECUTE format('ALTER TYPE rung ADD VALUE %L BEFORE ''last''', 99 - i); END LOOP; END$$
SELECT array_agg(enumlabel::text ORDER BY enumsortorder, enumlabel) = enum_range(NULL::rung)::text[] FROM pg_enum WHERE enumtypid = 'rung'::regtype
> ?column? bool
> t
