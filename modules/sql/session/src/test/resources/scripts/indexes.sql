-- Partial and expression indexes.
CREATE TABLE job (id int PRIMARY KEY, mail text, state int, key text, body jsonb)
INSERT INTO job SELECT n, 'User' || n, n % 5, 'k' || n % 50, jsonb_build_object('n', n % 7) FROM generate_series(1, 200) n
CREATE UNIQUE INDEX ON job (lower(mail))
CREATE UNIQUE INDEX one_active ON job (key) WHERE state < 1
> ERROR 23505
CREATE UNIQUE INDEX one_active ON job (coalesce(key, ''), (id / 50)) WHERE state < 1 AND key IS NOT NULL
CREATE INDEX CONCURRENTLY IF NOT EXISTS by_body ON job ((body ->> 'n') COLLATE "C" DESC, key text_pattern_ops) WITH (fillfactor = 70) WHERE state IN (1, 2)
CREATE INDEX IF NOT EXISTS by_body ON job (upper(key))
CREATE INDEX ON job USING gin (body jsonb_path_ops)
CREATE INDEX ON job USING hash (key)
CREATE INDEX ON job ((id + random()))
> ERROR 42P17
CREATE UNIQUE INDEX ON job USING hash (id)
> ERROR 0A000
SELECT * FROM job WHERE lower(mail) = 'user7'
> id int4|mail text|state int4|key text|body jsonb
> 7|User7|2|k7|{"n": 0}
SELECT count(*) FROM job WHERE state = 0 AND key = 'k5'
> count int8
> 4
SELECT count(*) FROM job WHERE state <= 1 AND coalesce(key, '') = 'k1'
> count int8
> 4
SELECT count(*) FROM job WHERE state = 2 AND body ->> 'n' = '3'
> count int8
> 6
SELECT count(*) FROM job WHERE body ->> 'n' = '3'
> count int8
> 29
SELECT count(*), count(b.id) FROM job a LEFT JOIN job b ON b.id = a.id + 5 AND b.state = 0 AND b.key > 'k2'
> count int8|count int8
> 200|27
INSERT INTO job (id, mail) VALUES (201, 'USER1')
> ERROR 23505
INSERT INTO job (id, mail) VALUES (201, 'USER1') ON CONFLICT (lower(mail)) DO UPDATE SET mail = 'Other' RETURNING *
> id int4|mail text|state int4|key text|body jsonb
> 1|Other|1|k1|{"n": 1}
SELECT id FROM job WHERE lower(mail) IN ('user1', 'other')
> id int4
> 1
INSERT INTO job (id, state, key) VALUES (0, 0, 'k5') ON CONFLICT (coalesce(key, ''), (id / 50)) DO NOTHING
> ERROR 42P10
INSERT INTO job (id, state, key) VALUES (0, 0, 'k5') ON CONFLICT (coalesce(key, ''), (id / 50)) WHERE key IS NOT NULL AND state < 1 DO UPDATE SET state = 3 RETURNING id
> id int4
> 5
INSERT INTO job (id, state, key) VALUES (0, 0, 'k5') ON CONFLICT DO NOTHING RETURNING id
> id int4
> 0
UPDATE job SET state = 0 WHERE id = 5
> ERROR 23505
INSERT INTO job (id, state, key) SELECT 300, 4, string_agg(md5(n::text), '') FROM generate_series(1, 1000) n
ALTER TABLE job ADD COLUMN note text DEFAULT 'new'
UPDATE job SET mail = upper(mail) WHERE lower(mail) = 'user9' RETURNING *
> id int4|mail text|state int4|key text|body jsonb|note text
> 9|USER9|4|k9|{"n": 2}|new
REINDEX TABLE job
REINDEX INDEX missing
> ERROR 42P01
ALTER TABLE job RENAME mail TO address
ALTER TABLE job ALTER address TYPE varchar(20) USING 'x' || address, DROP body
SELECT id FROM job WHERE lower(address) = 'xuser9'
> id int4
> 9
INSERT INTO job (id, address) VALUES (400, 'XUSER9')
> ERROR 23505
DROP INDEX job_lower_idx
INSERT INTO job (id, address) VALUES (400, 'XUSER9') RETURNING *
> id int4|address varchar|state int4|key text|note text
> 400|XUSER9|null|null|new
CREATE FUNCTION tenth(n int) RETURNS int IMMUTABLE RETURN n / 10
CREATE INDEX tenths ON job (tenth(id))
SELECT count(*) FROM job WHERE tenth(id) = 3
> count int8
> 10
DROP FUNCTION tenth
> ERROR 2BP01
DROP FUNCTION tenth CASCADE
DROP INDEX tenths
> ERROR 42704
CREATE UNIQUE INDEX numeric_notes ON job ((note::int)) WHERE note ~ '^[0-9]+$'
CREATE INDEX ON job (upper(note)) WHERE state = 1
INSERT INTO job (id, note) VALUES (500, '7'), (501, 'seven')
INSERT INTO job (id, note) VALUES (502, '07')
> ERROR 23505
SELECT id FROM job WHERE upper(note) = 'SEVEN'
> id int4
> 501
SELECT id FROM job WHERE note ~ '^[0-9]+$' AND note::int = 7
> id int4
> 500
ALTER TABLE job ALTER note TYPE varchar USING CASE id WHEN 500 THEN 'x' WHEN 501 THEN '8' END
CREATE TABLE twin (LIKE job INCLUDING ALL)
INSERT INTO twin (id, note) VALUES (1, 'x'), (2, '8'), (3, '08')
> ERROR 23505
INSERT INTO job (id, note) VALUES (502, '08')
> ERROR 23505
ALTER TABLE job DROP note
CREATE UNIQUE INDEX ON job (state) WHERE id > 1000
INSERT INTO job (id) VALUES (1001) ON CONFLICT (state) WHERE id > 2000 DO NOTHING
