-- Functions in SQL.
CREATE TABLE item (id int PRIMARY KEY, name varchar(8), price numeric(6,2))
INSERT INTO item VALUES (1, 'nut', 0.5), (2, 'bolt', 1.25), (3, 'gear', NULL)
CREATE FUNCTION twice(x int) RETURNS int LANGUAGE sql IMMUTABLE AS 'SELECT x * 2'
CREATE FUNCTION twice(x text, glue text DEFAULT '-' || '-') RETURNS text RETURN x || glue || $1
SELECT twice(id), twice(name), twice(glue => '+', x => name) FROM item WHERE id = twice(1)
> twice int4|twice text|twice text
> 4|bolt--bolt|bolt+bolt
CREATE FUNCTION twice(y int) RETURNS int RETURN 1
> ERROR 42723
CREATE OR REPLACE FUNCTION twice(y int) RETURNS int RETURN 1
> ERROR 42P13
CREATE OR REPLACE FUNCTION twice(x int) RETURNS int8 RETURN 1
> ERROR 42P13
CREATE OR REPLACE FUNCTION twice(x int) RETURNS int STRICT RETURN coalesce(x + x, 0)
SELECT twice(4), twice(NULL::int)
> twice int4|twice int4
> 8|null
CREATE FUNCTION cheap(top item.price%TYPE) RETURNS SETOF item LANGUAGE sql STABLE AS 'SELECT * FROM item WHERE price < top ORDER BY id'
SELECT * FROM cheap(2)
> id int4|name varchar|price numeric
> 1|nut|0.50
> 2|bolt|1.25
SELECT cheap(1), (cheap(1)).name
> cheap item|name varchar
> (1,nut,0.50)|nut
CREATE FUNCTION split(VARIADIC n int[], OUT low int, OUT high int) LANGUAGE sql AS 'SELECT min(x), max(x) FROM unnest(n) x'
SELECT split(3, 1, 2), s.* FROM split(VARIADIC ARRAY[7, 8]) s
> split record|low int4|high int4
> (1,3)|7|8
CREATE FUNCTION names() RETURNS TABLE (label text) BEGIN ATOMIC SELECT name FROM item ORDER BY 1; END
SELECT * FROM names() AS n
> label text
> bolt
> gear
> nut
CREATE FUNCTION first_of(anyarray) RETURNS anyelement LANGUAGE sql AS 'SELECT $1[1]'
SELECT first_of(ARRAY['a']), first_of(ARRAY[1.5])
> first_of text|first_of numeric
> a|1.5
CREATE FUNCTION pair() RETURNS record LANGUAGE sql AS 'SELECT 1, ''b''::text'
SELECT pair(), * FROM pair() AS p (a int, b text)
> pair record|a int4|b text
> (1,b)|1|b
CREATE FUNCTION bump(id int) RETURNS numeric LANGUAGE sql AS 'UPDATE item SET price = price + 1 WHERE id = bump.id RETURNING price'
SELECT bump(1), bump(1), bump(9)
> bump numeric|bump numeric|bump numeric
> 1.50|2.50|null
CREATE FUNCTION sneak() RETURNS void LANGUAGE sql STABLE AS 'DELETE FROM item'
SELECT sneak()
> ERROR 0A000
CREATE FUNCTION bad() RETURNS int LANGUAGE sql AS 'SELECT 1, 2'
> ERROR 42P13
CREATE FUNCTION bad() RETURNS int LANGUAGE sql AS 'SELECT nope FROM item'
> ERROR 42703
CREATE FUNCTION bad(int) RETURNS anyelement LANGUAGE sql AS 'SELECT 1'
> ERROR 42P13
CREATE FUNCTION bad(a int DEFAULT 1, b int) RETURNS int RETURN 1
> ERROR 42P13
CREATE FUNCTION bad() RETURNS int LANGUAGE cobol AS ''
> ERROR 42704
CREATE FUNCTION zone() RETURNS text LANGUAGE sql SET timezone = 'Asia/Tokyo' AS 'SELECT current_setting(''timezone'')'
SELECT zone(), zone() = current_setting('timezone')
> zone text|?column? bool
> Asia/Tokyo|f
ALTER FUNCTION zone RESET ALL
ALTER FUNCTION zone() RENAME TO place
SELECT place() = current_setting('timezone')
> ?column? bool
> t
DROP FUNCTION twice
> ERROR 42725
DROP FUNCTION IF EXISTS twice(int), twice(bool)
SELECT twice(4)
> ERROR 42883
CREATE FUNCTION forever(int) RETURNS int LANGUAGE sql AS 'SELECT forever($1 + 1)'
SELECT forever(1)
> ERROR 54001
-- PL/pgSQL.
CREATE FUNCTION fib(n int) RETURNS int8 LANGUAGE plpgsql AS $$ BEGIN IF n < 2 THEN RETURN n; END IF; RETURN fib(n - 1) + fib(n - 2); END $$
SELECT fib(12)
> fib int8
> 144
CREATE FUNCTION tour() RETURNS SETOF text LANGUAGE plpgsql AS $$ DECLARE r record; i item%ROWTYPE; a int[] := '{1,2,3}'; x int; n item.price%TYPE := 1.005; BEGIN FOR r IN SELECT id, name FROM item ORDER BY id LOOP CONTINUE WHEN r.id = 2; RETURN NEXT r.name; END LOOP; SELECT * INTO i FROM item WHERE id = 2; i.name := 'pin'; a[5] := 9; RETURN NEXT i::text || found || a::text || n; <<outer>> FOR j IN REVERSE 9..1 BY 4 LOOP FOREACH x IN ARRAY a LOOP EXIT outer WHEN j = 1; CONTINUE outer WHEN x = 2; RETURN NEXT j * x; END LOOP; END LOOP; CASE x WHEN 1, 2 THEN RETURN NEXT 'low'; ELSE NULL; END CASE; RETURN QUERY EXECUTE 'SELECT name::text FROM item WHERE id = $1' USING 3; GET DIAGNOSTICS x = ROW_COUNT; RETURN NEXT x; END $$
SELECT * FROM tour()
> tour text
> nut
> gear
> (2,pin,1.25)true{1,2,3,NULL,9}1.01
> 9
> 5
> low
> gear
> 1
CREATE FUNCTION try(key int, OUT state text, OUT n int8) LANGUAGE plpgsql AS $$ BEGIN BEGIN INSERT INTO item VALUES (key + 10); INSERT INTO item VALUES (key); RAISE EXCEPTION 'no % for 100%%', key USING ERRCODE = 'P1234', HINT = 'h'; EXCEPTION WHEN unique_violation THEN state := SQLSTATE; WHEN OTHERS THEN GET STACKED DIAGNOSTICS state = PG_EXCEPTION_HINT; state := state || SQLERRM; END; SELECT count(*) INTO STRICT n FROM item; END $$
SELECT try(1), try(7)
> try record|try record
> (23505,3)|("hno 7 for 100%",3)
CREATE FUNCTION walk() RETURNS text LANGUAGE plpgsql AS $$ DECLARE c CURSOR (top int) FOR SELECT * FROM item WHERE id <= top FOR UPDATE; d refcursor; t text; BEGIN FOR r IN c(2) LOOP UPDATE item SET name = upper(r.name) WHERE CURRENT OF c; END LOOP; OPEN d SCROLL FOR SELECT name FROM item ORDER BY id; FETCH LAST FROM d INTO t; FETCH PRIOR FROM d INTO t; CLOSE d; RETURN t; END $$
SELECT walk()
> walk text
> BOLT
DO $$ DECLARE id int := 1; BEGIN PERFORM FROM item WHERE id = 1; END $$
> ERROR 42702
DO $$ DECLARE r record; BEGIN RAISE NOTICE '%', r.x; END $$
> ERROR 55000
DO $$ DECLARE x int; BEGIN SELECT id INTO STRICT x FROM item; END $$
> ERROR P0003
DO $$ DECLARE x CONSTANT int := 1; BEGIN x := 2; END $$
> ERROR 22005
DO $$ BEGIN ASSERT 1 > 2; END $$
> ERROR P0004
DO $$ BEGIN CREATE TABLE made AS SELECT 1 AS one; EXECUTE format('INSERT INTO %I VALUES (2)', 'made'); END $$
SELECT sum(one) FROM made
> sum int8
> 3
CREATE FUNCTION bad() RETURNS int LANGUAGE plpgsql AS 'BEGIN RETURN 1 END'
> ERROR 42601
CREATE FUNCTION nothing() RETURNS int LANGUAGE plpgsql AS 'BEGIN END'
SELECT nothing()
> ERROR 2F005
-- Procedures.
CREATE PROCEDURE fill(INOUT total int) LANGUAGE plpgsql AS $$ DECLARE r record; BEGIN FOR r IN SELECT id FROM item ORDER BY id LOOP INSERT INTO made VALUES (r.id * 100); total := total + r.id; IF r.id = 2 THEN ROLLBACK; ELSE COMMIT; END IF; END LOOP; END $$
CALL fill(10)
> total int4
> 16
SELECT sum(one) FROM made
> sum int8
> 403
DO $$ DECLARE n int := 0; BEGIN CALL fill(n); INSERT INTO made VALUES (n); COMMIT; PERFORM 1 / 0; END $$
> ERROR 22012
SELECT sum(one) FROM made
> sum int8
> 809
BEGIN
CALL fill(0)
> ERROR 2D000
ROLLBACK
SELECT fill(1)
> ERROR 42809
CALL fib(1)
> ERROR 42809
DROP FUNCTION fill(int)
> ERROR 42809
DROP PROCEDURE fill
-- Custom settings.
SELECT current_setting('app.user_id', true)
> current_setting text
> null
SHOW app.user_id
> ERROR 42704
BEGIN
SELECT set_config('app.User_id', '7', true), current_setting('APP.user_id')
> set_config text|current_setting text
> 7|7
COMMIT AND CHAIN
SELECT current_setting('app.user_id')
> current_setting text
SET app.user_id = 8
ROLLBACK
SELECT current_setting('app.user_id') = '', set_config('app.', 'x', false)
> ERROR 42602
COMMIT AND CHAIN
> ERROR 25P01
-- Corners.
CREATE FUNCTION void() RETURNS int LANGUAGE sql AS 'SELECT NULL'
> ERROR 42P13
CREATE FUNCTION quiet() RETURNS void LANGUAGE sql AS 'SELECT 1'
SELECT quiet() IS NULL
> ?column? bool
> t
DO $$ <<top>> DECLARE r record; BEGIN SELECT 1 AS a INTO r; ASSERT top.r.a = 1; END $$
BEGIN READ ONLY
SELECT 1
> ?column? int4
> 1
SET TRANSACTION READ WRITE
> ERROR 25001
ROLLBACK
CREATE FUNCTION one() RETURNS made LANGUAGE sql AS 'SELECT ROW(1)::made'
CREATE FUNCTION counted() RETURNS int8 LANGUAGE sql STABLE AS 'SELECT count(*) FROM made'
BEGIN
DECLARE c CURSOR FOR SELECT counted(), one()
DELETE FROM made
FETCH c
> counted int8|one made
> 7|(1)
ROLLBACK
