-- The current time is that of the transaction, in the session's zone.
SET TimeZone = 'Pacific/Kiritimati'
BEGIN
CREATE TABLE t (id int, l timestamp DEFAULT now(), z timestamptz DEFAULT now(), d date DEFAULT now())
SELECT pg_sleep(0.002) IS NULL
> ?column? bool
> f
INSERT INTO t (id) VALUES (1)
INSERT INTO t VALUES (2, DEFAULT, DEFAULT, DEFAULT), (3, NULL, NULL, NULL)
INSERT INTO t SELECT 4
UPDATE t SET l = DEFAULT, z = DEFAULT, d = DEFAULT WHERE id = 3
ALTER TABLE t ADD l2 timestamp DEFAULT localtimestamp, ADD z2 timestamptz DEFAULT current_timestamp
SELECT id, l = localtimestamp, z = now(), d = current_date, l2 = l, z2 = z FROM t ORDER BY id
> id int4|?column? bool|?column? bool|?column? bool|?column? bool|?column? bool
> 1|t|t|t|t|t
> 2|t|t|t|t|t
> 3|t|t|t|t|t
> 4|t|t|t|t|t
COMMIT
