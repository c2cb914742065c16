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
