-- Bit strings.
SELECT B'0101', x'aF', 44::bit(10), (-44)::bit(3), (-2)::bit(66), '1110'::bit(4)::int, ('x' || repeat('f', 20))::bit(64)::bigint, B'10'::bit
> ?column? bit|?column? bit|bit bit|bit bit|bit bit|int4 int4|int8 int8|bit bit
> 0101|10101111|0000101100|100|111111111111111111111111111111111111111111111111111111111111111110|14|-1|1
SELECT B'1100' & '1010', B'1100' | B'1010', B'1100' # B'1010', ~B'10', B'1101' << 1, B'1101' >> 9, B'1' || B'00', B'1' < B'10'
> ?column? bit|?column? bit|?column? bit|?column? bit|?column? bit|?column? bit|?column? varbit|?column? bool
> 1000|1110|0110|01|1010|0000|100|t
SELECT length(B'101'), octet_length(B'101'), bit_count(B'101'), get_bit(B'101', 1), set_bit(B'101', 1, 1), substring(B'10110' FROM 2 FOR 3), overlay(B'0000' PLACING B'11' FROM 2), position(B'11' IN B'0011')
> length int4|octet_length int4|bit_count int8|get_bit int4|set_bit bit|substring bit|overlay bit|position int4
> 3|1|2|0|111|011|0110|3
SELECT B'12'
> ERROR 22P02
SELECT B'1' & B'11'
> ERROR 22026
SELECT x'100000000'::int
> ERROR 22003
CREATE TABLE flags (fixed bit(3) PRIMARY KEY, free varbit(4))
INSERT INTO flags VALUES (B'101', B'1'), ('011', '1111')
INSERT INTO flags VALUES (B'10', B'1')
> ERROR 22026
INSERT INTO flags VALUES (B'100', B'11111')
> ERROR 22001
SELECT *, fixed = free, free::bit(2), free || fixed FROM flags WHERE fixed > B'000' ORDER BY fixed
> fixed bit|free varbit|?column? bool|free bit|?column? varbit
> 011|1111|f|11|1111011
> 101|1|f|10|1101
-- System columns.
CREATE TABLE heap (n int)
INSERT INTO heap VALUES (1), (1), (2), (1), (2), (3)
DELETE FROM heap a USING heap b WHERE a.n = b.n AND a.ctid > b.ctid
DELETE FROM heap WHERE ctid = (SELECT ctid FROM heap ORDER BY n DESC LIMIT 1 FOR UPDATE SKIP LOCKED) RETURNING n
> n int4
> 3
UPDATE heap SET n = 7 WHERE ctid IN (SELECT min(ctid) FROM heap WHERE n = 2)
SELECT n, tableoid::regclass::text, pg_typeof(ctid)::text FROM heap WHERE ctid <> '(0,0)' ORDER BY n
> n int4|tableoid text|pg_typeof text
> 1|heap|tid
> 7|heap|tid
SELECT ctid FROM heap, flags
> ERROR 42702
INSERT INTO flags VALUES ('101'), ('111') ON CONFLICT (fixed) DO UPDATE SET free = NULL RETURNING fixed, xmax = 0 AS inserted
> fixed bit|inserted bool
> 101|f
> 111|t
