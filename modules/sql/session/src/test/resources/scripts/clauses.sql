-- No clause is accepted and then ignored.
CREATE TABLE t (a int) WITH (fillfactor = 70, autovacuum_enabled = false)
SELECT * FROM t FOR UPDATE OF u
> ERROR 42P01
ANALYZE nosuch
> ERROR 42P01
VACUUM nosuch
> ERROR 42P01
VACUUM (FULL false) t
ALTER TABLE t ADD COLUMN IF NOT EXISTS b int, ADD COLUMN a int
> ERROR 42701
ALTER TABLE t ADD COLUMN IF NOT EXISTS a int UNIQUE
INSERT INTO t VALUES (1), (1)
COPY t TO STDOUT (QUOTE '"')
> ERROR 0A000
COPY t TO STDOUT (FORMAT binary, DELIMITER ',')
> ERROR 42601
COPY t TO STDOUT (FORMAT binary, HEADER)
> ERROR 0A000
COPY t TO STDOUT (DELIMITER 'n')
> ERROR 22023
SET client_min_messages = loud
> ERROR 22023
SET DateStyle = 'iso, dmy'
SHOW DateStyle
> DateStyle text
> ISO, DMY
SHOW in_hot_standby
> in_hot_standby text
> off
