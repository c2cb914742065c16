CREATE TABLE t (id int PRIMARY KEY, n int DEFAULT 7, v text)
CREATE TABLE u (id int, n int)
INSERT INTO t VALUES (1, 10, 'a'), (2, 20, 'b'), (3, 30, 'c')
INSERT INTO u VALUES (1, 5), (1, 5), (4, 6)

-- A row is changed once, however often it is joined
UPDATE t SET n = t.n + u.n FROM u WHERE u.id = t.id RETURNING old.n, new.n, u.n
> n int4|n int4|n int4
> 10|15|5
UPDATE t SET (n, v) = (SELECT max(n), 'm' FROM u WHERE u.id = t.id) WHERE id = 2 RETURNING *
> id int4|n int4|v text
> 2|null|m
UPDATE t SET (n, v) = (DEFAULT, v || '!') WHERE id = 2 RETURNING *
> id int4|n int4|v text
> 2|7|m!
WITH gone AS (DELETE FROM t USING u WHERE u.id = t.id RETURNING t.*) INSERT INTO t SELECT id + 10, n, v FROM gone RETURNING *
> id int4|n int4|v text
> 11|15|a
WITH unread AS (UPDATE t SET n = 0) SELECT sum(n) FROM t
> sum int8
> 52
SELECT sum(n) FROM t
> sum int8
> 0
SELECT * FROM (WITH w AS (DELETE FROM t RETURNING *) SELECT * FROM w) s
> ERROR 0A000

INSERT INTO t VALUES (2, 1), (8, 1) ON CONFLICT (id) DO UPDATE SET n = (SELECT excluded.n + t.id) RETURNING old.n, n
> n int4|n int4
> 0|3
> null|1
INSERT INTO t SELECT id FROM u ON CONFLICT (id) DO UPDATE SET n = 1
> ERROR 21000

MERGE INTO t USING (VALUES (2, 0), (3, 9), (4, 4)) s (id, n) ON t.id = s.id WHEN MATCHED AND s.n = 0 THEN DELETE WHEN MATCHED THEN UPDATE SET n = s.n WHEN NOT MATCHED THEN INSERT (id) VALUES (s.id) WHEN NOT MATCHED BY SOURCE AND t.id > 10 THEN UPDATE SET v = 'old'
SELECT * FROM t ORDER BY id
> id int4|n int4|v text
> 3|9|c
> 4|7|null
> 8|1|null
> 11|0|old
MERGE INTO t USING (VALUES (4)) s (id) ON t.id = s.id WHEN MATCHED THEN DELETE RETURNING merge_action(), *
> merge_action text|id int4|id int4|n int4|v text
> DELETE|4|4|7|null
MERGE INTO t USING (VALUES (3), (3)) s (id) ON t.id = s.id WHEN MATCHED THEN UPDATE SET n = n
> ERROR 21000
MERGE INTO t USING (VALUES (3), (3)) s (id) ON t.id = s.id WHEN MATCHED THEN DELETE
> ERROR 21000
