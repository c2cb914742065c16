CREATE DOMAIN positive AS int DEFAULT 1 CHECK (VALUE > 0)
CREATE DOMAIN digit positive NOT NULL CONSTRAINT small CHECK (VALUE BETWEEN -5 AND 9)
CREATE DOMAIN code AS varchar(3) CHECK (VALUE ~ '^[a-z]+$')
SELECT 5::digit + 1 AS sum, 'abcd'::code AS cut, NULL::positive AS none, '{1,2}'::digit[]::text AS both
> sum int4|cut varchar|none int4|both text
> 6|abc|null|{1,2}
SELECT 0::digit
> ERROR 23514
SELECT n::digit FROM generate_series(9, 10) n
> ERROR 23514
SELECT NULL::digit
> ERROR 23502
SELECT ARRAY[1, 0]::positive[]
> ERROR 23514
CREATE TABLE stock (id digit PRIMARY KEY, kind code, sizes positive[], amount positive DEFAULT 7)
INSERT INTO stock (kind) VALUES ('ab') RETURNING id, kind, amount
> id int4|kind varchar|amount int4
> 1|ab|7
INSERT INTO stock VALUES (2, 'abcd')
> ERROR 22001
INSERT INTO stock VALUES (2, 'A')
> ERROR 23514
INSERT INTO stock VALUES (2, 'a', '{3,0}')
> ERROR 23514
UPDATE stock SET id = 10
> ERROR 23514
ALTER TABLE stock ADD spare digit
SELECT spare FROM stock
> spare int4
> 1
ALTER TABLE stock ALTER amount TYPE digit USING amount * 2
> ERROR 23514
ALTER TABLE stock ALTER sizes TYPE int[]
ALTER DOMAIN positive ADD CHECK (VALUE <> 1)
> ERROR 23514
ALTER DOMAIN positive ADD CONSTRAINT many CHECK (VALUE <> 1) NOT VALID
INSERT INTO stock (id) VALUES (2)
> ERROR 23514
ALTER DOMAIN positive VALIDATE CONSTRAINT many
> ERROR 23514
ALTER DOMAIN positive DROP CONSTRAINT many
ALTER DOMAIN digit SET DEFAULT 2 + 1
INSERT INTO stock (sizes) VALUES ('{0}') RETURNING id, spare
> id int4|spare int4
> 3|3
ALTER DOMAIN code SET NOT NULL
> ERROR 23502
ALTER DOMAIN code RENAME TO label
SELECT 'label'::regtype
> regtype regtype
> label
CREATE FUNCTION less(n positive) RETURNS positive LANGUAGE sql RETURN n - 1
SELECT less(2)
> less int4
> 1
SELECT less(1)
> ERROR 23514
SELECT less(0)
> ERROR 23514
DO $$DECLARE n positive := 1; BEGIN n := n - 1; END$$
> ERROR 23514
DROP DOMAIN label
> ERROR 2BP01
DROP DOMAIN positive CASCADE
SELECT * FROM stock ORDER BY kind
> kind varchar|sizes _int4
> ab|null
> null|{0}

-- Routines check a domain wherever one is declared
CREATE DOMAIN weight AS numeric(4,1) CHECK (VALUE > 0)
CREATE DOMAIN tag AS text NOT NULL
CREATE TABLE parcel (gone int, id int, kg weight, parts weight[], tag tag)
ALTER TABLE parcel DROP gone
DO $$DECLARE w parcel.kg%TYPE := 0; BEGIN END$$
> ERROR 23514
DO $$DECLARE t parcel.tag%TYPE; BEGIN END$$
> ERROR 23502
DO $$DECLARE w parcel.kg%TYPE; same w%TYPE; BEGIN same := 0; END$$
> ERROR 23514
DO $$DECLARE w weight; many w%TYPE[]; BEGIN many := '{1,0}'; END$$
> ERROR 23514
DO $$DECLARE many parcel.kg%TYPE[]; BEGIN many[2] := 0; END$$
> ERROR 23514
DO $$DECLARE p parcel%ROWTYPE; BEGIN p.kg := 0; END$$
> ERROR 23514
DO $$DECLARE p parcel; BEGIN p.tag := NULL; END$$
> ERROR 23502
DO $$DECLARE p parcel; BEGIN p.parts[1] := 0; END$$
> ERROR 23514
DO $$DECLARE p parcel; BEGIN SELECT 0 INTO p.kg; END$$
> ERROR 23514
DO $$DECLARE p parcel; BEGIN SELECT 1, 0, NULL, 'a' INTO p; END$$
> ERROR 23514
DO $$DECLARE p parcel; BEGIN p := ROW(1, 1); END$$
> ERROR 23502
DO $$DECLARE r record; BEGIN SELECT NULL::parcel AS first INTO r; r.first.kg := 0; END$$
> ERROR 23514
DO $$DECLARE van parcel[]; BEGIN van[2].kg := 0; END$$
> ERROR 23514
DO $$DECLARE van parcel[]; p parcel; BEGIN p.id := 1; p.parts[1] := 2; van[2].kg := 1; END$$
DO $$DECLARE p parcel; BEGIN SELECT * INTO p FROM parcel; END$$
DO $$DECLARE t tag := 'a'; BEGIN SELECT tag INTO t FROM parcel; END$$
> ERROR 23502
DO $$DECLARE p parcel; BEGIN SELECT parcel.* INTO p FROM (SELECT) one LEFT JOIN parcel ON true; END$$
CREATE FUNCTION halve(w parcel.kg%TYPE) RETURNS text LANGUAGE plpgsql AS 'BEGIN w := w / 2 - 1; RETURN w; END'
SELECT halve(4.7)
> halve text
> 1.4
SELECT halve(2)
> ERROR 23514
SELECT halve(0)
> ERROR 23514
CREATE FUNCTION weigh(x numeric, OUT w weight, OUT t tag) LANGUAGE plpgsql AS 'BEGIN w := x; w := w + 1; END'
SELECT w::text, t IS NULL FROM weigh(1.26)
> w text|?column? bool
> 2.3|t
SELECT w::text FROM weigh(0)
> ERROR 23514
CREATE FUNCTION label(x numeric, y text, OUT w weight, OUT t tag) LANGUAGE sql AS 'SELECT x, y'
SELECT w::text FROM label(1.26, 'a')
> w text
> 1.3
SELECT w::text FROM label(0, 'a')
> ERROR 23514
SELECT w::text FROM label(1, NULL)
> ERROR 23502
CREATE FUNCTION weights() RETURNS TABLE (id int, w weight) LANGUAGE plpgsql AS 'BEGIN w := 0; RETURN NEXT; END'
SELECT id FROM weights()
> ERROR 23514
CREATE FUNCTION light() RETURNS parcel LANGUAGE sql AS $$SELECT 1, 0, NULL::weight[], 'a'$$
SELECT id FROM light()
> ERROR 23514
CREATE PROCEDURE unload(INOUT w weight) LANGUAGE plpgsql AS 'BEGIN w := 0; w := 1; END'
CALL unload(1)
> ERROR 23514
CREATE FUNCTION lighten() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.kg := 0; RETURN NULL; END'
CREATE TRIGGER lighten BEFORE INSERT ON parcel FOR EACH ROW EXECUTE FUNCTION lighten()
INSERT INTO parcel VALUES (1, 1, NULL, 'a')
> ERROR 23514
ALTER DOMAIN weight DROP CONSTRAINT weight_check
INSERT INTO parcel VALUES (1, 1, NULL, 'a')
