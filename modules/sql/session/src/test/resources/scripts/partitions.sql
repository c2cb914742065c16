CREATE TABLE owners (name text PRIMARY KEY)
INSERT INTO owners VALUES ('ann'), ('bob')
CREATE TABLE p (id serial, day date NOT NULL DEFAULT '2024-02-03', n int CHECK (n > 0), owner text REFERENCES owners ON DELETE CASCADE, PRIMARY KEY (id, day)) PARTITION BY RANGE (day)
INSERT INTO p (n) VALUES (1)
> ERROR 23514
CREATE TABLE early PARTITION OF p FOR VALUES FROM (MINVALUE) TO ('2024-02-01')
CREATE TABLE feb PARTITION OF p FOR VALUES FROM ('2024-02-01') TO ('2024-03-01')
CREATE TABLE wrong PARTITION OF p FOR VALUES FROM ('2024-02-20') TO ('2024-04-01')
> ERROR 42P17
CREATE TABLE wrong PARTITION OF p FOR VALUES IN ('2024-05-01')
> ERROR 42P16
CREATE TABLE rest PARTITION OF p DEFAULT
CREATE UNIQUE INDEX ON p (n)
> ERROR 0A000
CREATE UNIQUE INDEX p_named ON p (lower(owner), day) WHERE n < 10
INSERT INTO p (day, n, owner) VALUES (DEFAULT, 1, 'ann'), ('2024-01-31', 2, 'bob'), ('2024-03-01', 3, NULL) RETURNING id + 0, day
> ?column? int4|day date
> 2|2024-02-03
> 3|2024-01-31
> 4|2024-03-01
INSERT INTO feb (n, owner) VALUES (4, 'ann')
> ERROR 23505
INSERT INTO feb (n, owner) VALUES (40, 'nobody')
> ERROR 23503
INSERT INTO feb (n) VALUES (0)
> ERROR 23514
INSERT INTO feb (day) VALUES ('2024-03-01')
> ERROR 23514
INSERT INTO p (n, owner) VALUES (5, 'ann') ON CONFLICT (lower(owner), day) WHERE n < 10 DO UPDATE SET n = p.n + excluded.n RETURNING n
> n int4
> 6
SELECT n FROM p WHERE day >= '2024-02-01' ORDER BY n
> n int4
> 3
> 6
SELECT n FROM p WHERE day < '2024-02-01' OR owner = 'ann' ORDER BY n FOR UPDATE
> n int4
> 2
> 6
SELECT count(*) FROM p WHERE day IN ('2024-01-31', '2024-03-01')
> count int8
> 2
-- A row moves through the parent only
UPDATE early SET day = day + 1
> ERROR 23514
UPDATE p SET day = day + 1 WHERE n = 2 RETURNING old.day, new.day
> day date|day date
> 2024-01-31|2024-02-01
MERGE INTO p USING (VALUES (3), (7)) s (n) ON p.n = s.n WHEN MATCHED THEN UPDATE SET day = '2024-03-05' WHEN NOT MATCHED THEN INSERT (n) VALUES (s.n)
SELECT n FROM feb ORDER BY n
> n int4
> 2
> 6
> 7
DELETE FROM owners WHERE name = 'bob'
DELETE FROM p WHERE n = 7
-- Columns, attaching and detaching
ALTER TABLE p ADD note text DEFAULT lower('X'), DROP owner
ALTER TABLE p RENAME n TO amount
ALTER TABLE p DROP day
> ERROR 42P16
ALTER TABLE feb ADD other int
> ERROR 42809
ALTER TABLE feb DROP CONSTRAINT p_n_check
> ERROR 42P16
SELECT day, amount, note FROM p ORDER BY day
> day date|amount int4|note text
> 2024-02-03|6|x
> 2024-03-05|3|x
CREATE TABLE march (LIKE p INCLUDING ALL)
ALTER TABLE p ATTACH PARTITION march FOR VALUES FROM ('2024-03-01') TO ('2024-04-01')
> ERROR 23514
ALTER TABLE p DETACH PARTITION rest
INSERT INTO march (day) VALUES ('2024-04-01')
ALTER TABLE p ATTACH PARTITION march FOR VALUES FROM ('2024-03-01') TO ('2024-04-01')
> ERROR 23514
ALTER TABLE p ATTACH PARTITION march FOR VALUES FROM ('2024-03-01') TO (MAXVALUE)
CREATE INDEX p_amount ON p (amount)
DROP INDEX feb_amount_idx
> ERROR 2BP01
DROP INDEX p_amount
SELECT to_regclass('feb_amount_idx'), to_regclass('march_pkey'), (SELECT count(*) FROM p)
> to_regclass regclass|to_regclass regclass|count int8
> null|march_pkey|2
DROP TABLE feb
TRUNCATE p
SELECT (SELECT count(*) FROM march), (SELECT count(*) FROM rest)
> count int8|count int8
> 0|1
DROP TABLE rest, p
SELECT to_regclass('early')
> to_regclass regclass
> null
-- Lists and hashes
CREATE TABLE l (kind text, id bigint) PARTITION BY LIST (kind)
CREATE TABLE l_none PARTITION OF l FOR VALUES IN (NULL, '')
CREATE TABLE l_some PARTITION OF l FOR VALUES IN ('a', 'a rather long name of a kind') PARTITION BY HASH (id, kind)
CREATE TABLE h0 PARTITION OF l_some FOR VALUES WITH (MODULUS 2, REMAINDER 0)
CREATE TABLE h1 PARTITION OF l_some FOR VALUES WITH (MODULUS 4, REMAINDER 1)
CREATE TABLE h2 PARTITION OF l_some FOR VALUES WITH (MODULUS 4, REMAINDER 2)
> ERROR 42P17
CREATE TABLE h3 PARTITION OF l_some FOR VALUES WITH (MODULUS 4, REMAINDER 3)
INSERT INTO l SELECT kind, id FROM unnest(ARRAY[NULL, 'a', 'a rather long name of a kind']) kind, generate_series(-8, 8) id
SELECT length(kind), array_agg(id ORDER BY id) FROM h1 GROUP BY 1 ORDER BY 1
> length int4|array_agg _int8
> 1|{-7,0,1,5,6,8}
> 28|{-8,-6,-5,-3,-2,3}
SELECT (SELECT count(*) FROM l WHERE kind IS NULL), (SELECT count(*) FROM l WHERE kind > 'a' AND id = 3)
> count int8|count int8
> 17|1
CREATE FUNCTION doubled() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN new.id := new.id * 2; RETURN new; END'
CREATE TRIGGER doubling BEFORE INSERT ON l FOR EACH ROW EXECUTE FUNCTION doubled()
INSERT INTO l VALUES ('', 50) RETURNING id
> id int8
> 100
DROP TRIGGER doubling ON l
INSERT INTO l_none VALUES ('', 50) RETURNING id
> id int8
> 50
SELECT tableoid::regclass::text, count(*) FROM l WHERE id > 0 GROUP BY 1 ORDER BY 1
> tableoid text|count int8
> h0|8
> h1|5
> h3|3
> l_none|10
DELETE FROM l WHERE l.tableoid = 'h0'::regclass AND id < 0
SELECT DISTINCT h.tableoid::regclass::text FROM l_none n LEFT JOIN h3 h USING (id) ORDER BY 1
> tableoid text
> h3
> null
CREATE TABLE g (n int, twice int GENERATED ALWAYS AS (n * 2) STORED) PARTITION BY LIST (n)
CREATE TABLE plain (n int, twice int)
ALTER TABLE g ATTACH PARTITION plain DEFAULT
> ERROR 42804
CREATE TABLE g_all PARTITION OF g DEFAULT
INSERT INTO g VALUES (2) RETURNING twice
> twice int4
> 4
