-- Named, default and variadic arguments.
SELECT make_interval(days => 2, years := 1), make_interval(1, days => 2), make_interval()
> make_interval interval|make_interval interval|make_interval interval
> 1 year 2 days|1 year 2 days|00:00:00
SELECT make_interval(days => 2, 1)
> ERROR 42601
SELECT make_interval(1, years => 2)
> ERROR 42883
SELECT concat(1, 'a', NULL, true), concat_ws('-', VARIADIC ARRAY[1, 2]), json_extract_path('{"a":{"b":1}}', VARIADIC '{a,b}'), num_nulls(1, NULL)
> concat text|concat_ws text|json_extract_path json|num_nulls int4
> 1at|1-2|1|1
SELECT concat(VARIADIC 1)
> ERROR 42804
SELECT lag(g, 1, 0.5) OVER (ORDER BY g) FROM generate_series(1, 2) g
> lag numeric
> 0.5
> 1
-- Casts as calls, and qualified names.
SELECT text(1), int4('12'), float8(2), date('2024-02-29 10:00'::timestamp), pg_catalog.abs(-1), pg_catalog.int4 '7'
> text text|int4 int4|float8 float8|date date|abs int4|int4 int4
> 1|12|2|2024-02-29|1|7
SELECT public.abs(-1)
> ERROR 42883
SELECT nosuch.abs(-1)
> ERROR 3F000
SELECT 1 OPERATOR(pg_catalog.+) 2 * 3, OPERATOR(-) 1, 'a' COLLATE "POSIX" OPERATOR(pg_catalog.~) 'a'
> ?column? int4|?column? int4|?column? bool
> 7|-1|t
SELECT 2 BETWEEN SYMMETRIC 3 AND 1, 2 NOT BETWEEN SYMMETRIC NULL AND 1, 2 BETWEEN ASYMMETRIC 3 AND 1
> ?column? bool|?column? bool|?column? bool
> t|null|f
-- Object identifiers.
CREATE TABLE "a t" (o oid PRIMARY KEY, n name, c "char", r regtype)
INSERT INTO "a t" VALUES (-1, repeat('é', 40), 'xyz', 'int'), (7, 'b', '', 'varchar[]')
SELECT *, o::int8, c::int, n = 'b'::text, r::oid FROM "a t" WHERE o > 1 ORDER BY 1
> o oid|n name|c char|r regtype|o int8|c int4|?column? bool|r oid
> 7|b||character varying[]|7|0|t|1015
> 4294967295|ééééééééééééééééééééééééééééééé|x|integer|4294967295|120|f|23
SELECT '"a t"'::regclass, 'public."a t"'::text::regclass::text, to_regclass('nosuch'), 'public'::regnamespace, 'abs(int)'::regprocedure, 'pi'::regproc, 0::regclass
> regclass regclass|text text|to_regclass regclass|regnamespace regnamespace|regprocedure regprocedure|regproc regproc|regclass regclass
> "a t"|"a t"|null|public|abs(integer)|pi|-
SELECT 'nosuch'::regclass
> ERROR 42P01
SELECT 'abs'::regproc
> ERROR 42725
SELECT pg_typeof(1.5), pg_typeof('a'), pg_typeof('a'::char), format_type(1043, 14), format_type(1700, NULL), format_type(1, 1)
> pg_typeof regtype|pg_typeof regtype|pg_typeof regtype|format_type text|format_type text|format_type text
> numeric|unknown|character|character varying(10)|numeric|???
-- Extensions.
SELECT digest('a', 'md5')
> ERROR 42883
CREATE EXTENSION IF NOT EXISTS plpgsql
CREATE EXTENSION pgcrypto WITH SCHEMA public
CREATE EXTENSION pgcrypto
> ERROR 42710
SELECT public.digest('a', 'md5')
> digest bytea
> \x0cc175b9c0f1b6a831c399e269772661
DROP EXTENSION pgcrypto
SELECT digest('a', 'md5')
> ERROR 42883
