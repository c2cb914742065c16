CREATE DOMAIN positive AS int DEFAULT 1 CHECK (VALUE > 0)
CREATE DOMAIN digit positive NOT NULL CONSTRAINT small CHECK (VALUE BETWEEN -5 AND 9)
CREATE DOMAIN code AS varchar(3) CHECK (VALUE ~ '^[a-z]+$')
SELECT 5::digit + 1 AS sum, 'abcd'::code AS cut, NULL::positive AS none, '{1,2}'::digit[]::text AS both
SELECT 0::digit
SELECT n::digit FROM generate_series(9, 10) n
SELECT NULL::digit
SELECT ARRAY[1, 0]::positive[]
CREATE TABLE stock (id digit PRIMARY KEY, kind code, sizes positive[], amount positive DEFAULT 7)
INSERT INTO stock (kind) VALUES ('ab') RETURNING *
INSERT INTO stock VALUES (2, 'abcd')
INSERT INTO stock VALUES (2, 'A')
INSERT INTO stock VALUES (2, 'a', '{3,0}')
UPDATE stock SET id = 10
ALTER TABLE stock ADD spare digit
SELECT spare FROM stock
ALTER TABLE stock ALTER amount TYPE digit USING amount * 2
ALTER TABLE stock ALTER sizes TYPE int[]
ALTER DOMAIN positive ADD CHECK (VALUE <> 1)
ALTER DOMAIN positive ADD CONSTRAINT many CHECK (VALUE <> 1) NOT VALID
INSERT INTO stock (id) VALUES (2)
ALTER DOMAIN positive VALIDATE CONSTRAINT many
ALTER DOMAIN positive DROP CONSTRAINT many
ALTER DOMAIN digit SET DEFAULT 2 + 1
INSERT INTO stock (sizes) VALUES ('{0}') RETURNING id, spare
ALTER DOMAIN code SET NOT NULL
ALTER DOMAIN code RENAME TO label
SELECT 'label'::regtype
CREATE FUNCTION less(n positive) RETURNS positive LANGUAGE sql RETURN n - 1
SELECT less(2)
SELECT less(1)
SELECT less(0)
DO $$DECLARE n positive := 1; BEGIN n := n - 1; END$$
DROP DOMAIN label
DROP DOMAIN positive CASCADE
SELECT * FROM stock ORDER BY kind
DROP DOMAIN stock
