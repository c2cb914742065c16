-- DECLARE, FETCH, MOVE and CLOSE.
CREATE TABLE t (id int PRIMARY KEY, v int)
INSERT INTO t SELECT n, 10 * n FROM generate_series(1, 5) n
DECLARE c CURSOR FOR SELECT 1
> ERROR 25P01
DECLARE c CURSOR FOR SELECT 1; MOVE c
FETCH c
> ERROR 34000
DECLARE c SCROLL NO SCROLL CURSOR WITH HOLD FOR SELECT 1
> ERROR 42P11
DECLARE c CURSOR WITH HOLD FOR SELECT id FROM t FOR UPDATE
> ERROR 0A000
-- Every direction. A cursor sees the rows as of its declaration.
BEGIN
DECLARE c SCROLL CURSOR FOR SELECT id FROM t ORDER BY id
DELETE FROM t WHERE id = 1
FETCH 0 c
> id int4
FETCH 2 FROM c
> id int4
> 1
> 2
FETCH RELATIVE 0 IN c
> id int4
> 2
FETCH PRIOR FROM c
> id int4
> 1
FETCH PRIOR FROM c
> id int4
FETCH LAST c
> id int4
> 5
FETCH BACKWARD 2 c
> id int4
> 4
> 3
FETCH ABSOLUTE 9 c
> id int4
FETCH -1 c
> id int4
> 5
FETCH ABSOLUTE -4 c
> id int4
> 2
FETCH RELATIVE 2 c
> id int4
> 4
MOVE BACKWARD ALL c
FETCH FORWARD ALL c
> id int4
> 1
> 2
> 3
> 4
> 5
FETCH BACKWARD ALL c
> id int4
> 5
> 4
> 3
> 2
> 1
FETCH ABSOLUTE -9 c
> id int4
FETCH NEXT c
> id int4
> 1
DECLARE c CURSOR FOR SELECT 1
> ERROR 42P03
ROLLBACK
-- Only forward
BEGIN
DECLARE next NO SCROLL CURSOR FOR SELECT id FROM t ORDER BY id
FETCH next
> id int4
> 1
FETCH ABSOLUTE 3 next
> id int4
> 3
SAVEPOINT s
FETCH FIRST next
> ERROR 55000
ROLLBACK TO s
FETCH next
> ERROR 55000
ROLLBACK
-- A rollback closes the cursors declared since, and leaves the others where they are.
BEGIN
DECLARE early CURSOR FOR SELECT id FROM t ORDER BY id
SAVEPOINT s
DECLARE late CURSOR WITH HOLD FOR SELECT 1
FETCH 2 early
> id int4
> 1
> 2
ROLLBACK TO s
FETCH early
> id int4
> 3
FETCH BACKWARD early
> id int4
> 2
FETCH late
> ERROR 34000
ROLLBACK
-- Held cursors
BEGIN
DECLARE held CURSOR WITH HOLD FOR SELECT id FROM t ORDER BY id
DECLARE forward NO SCROLL CURSOR WITH HOLD FOR SELECT id FROM t ORDER BY id
FETCH 2 held
> id int4
> 1
> 2
MOVE 3 FROM forward
COMMIT
UPDATE t SET id = id + 100
FETCH held
> id int4
> 3
FETCH FIRST held
> id int4
> 1
FETCH ALL FROM forward
> id int4
> 4
> 5
BEGIN; FETCH held; ROLLBACK
FETCH held
> id int4
> 3
CLOSE held
FETCH held
> ERROR 34000
CLOSE ALL
FETCH FROM forward
> ERROR 34000
UPDATE t SET id = id - 100
-- A held cursor's failure is the commit's.
BEGIN
INSERT INTO t VALUES (6, 0)
DECLARE bad CURSOR WITH HOLD FOR SELECT 1 / v FROM t
COMMIT
> ERROR 22012
SELECT count(*) FROM t
> count int8
> 5
FETCH bad
> ERROR 34000
-- Rows that outgrow the memory
SET work_mem = '64kB'
DECLARE big SCROLL CURSOR WITH HOLD FOR SELECT n, repeat('x', n % 3) FROM generate_series(1, 20000) n
FETCH LAST big
> n int4|repeat text
> 20000|xx
FETCH ABSOLUTE 7001 big
> n int4|repeat text
> 7001|xx
FETCH BACKWARD 2 big
> n int4|repeat text
> 7000|x
> 6999|
DISCARD ALL
FETCH big
> ERROR 34000
-- WHERE CURRENT OF, also in a table with no key and equal rows
CREATE TABLE twins (v int)
INSERT INTO twins VALUES (1), (1)
BEGIN
DECLARE c CURSOR FOR SELECT v FROM twins
DECLARE locked CURSOR FOR SELECT t.id FROM t, twins WHERE t.id > twins.v ORDER BY t.id FOR UPDATE OF t
DECLARE counted CURSOR FOR SELECT count(*) FROM t
SAVEPOINT s
DELETE FROM twins WHERE CURRENT OF c
> ERROR 24000
ROLLBACK TO s
FETCH 2 c
> v int4
> 1
> 1
FETCH PRIOR c
> v int4
> 1
UPDATE twins SET v = v + 1 WHERE CURRENT OF c RETURNING *
> v int4
> 2
UPDATE twins SET v = v + 1 WHERE CURRENT OF c RETURNING *
> v int4
> 3
FETCH c
> v int4
> 1
DELETE FROM twins WHERE CURRENT OF c
DELETE FROM twins WHERE CURRENT OF c RETURNING *
> v int4
SELECT * FROM twins
> v int4
> 3
FETCH locked
> id int4
> 2
UPDATE t SET v = twins.v FROM twins WHERE CURRENT OF locked RETURNING t.*
> id int4|v int4
> 2|3
FETCH counted
> count int8
> 5
SAVEPOINT s
DELETE FROM twins WHERE CURRENT OF locked
> ERROR 24000
ROLLBACK TO s
DELETE FROM t WHERE CURRENT OF counted
> ERROR 24000
ROLLBACK TO s
DELETE FROM t WHERE CURRENT OF nothing
> ERROR 34000
ROLLBACK
