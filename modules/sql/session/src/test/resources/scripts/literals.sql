-- A word that could go on with a value names no result by itself.
SELECT 1 day
> ERROR 42601
SELECT 1 precision
> ERROR 42601
SELECT now() without
> ERROR 42601
SELECT 1 AS day, 2 days
> day int4|days int4
> 1|2
-- Times
SELECT timestamp '2024-01-01 12:30.5', timestamptz '2024-07-01 12:00 CET', timestamptz '2024-07-01 12:00 EET'
> timestamp timestamp|timestamptz timestamptz|timestamptz timestamptz
> 2024-01-01 00:12:30.5|2024-07-01 11:00:00+00|2024-07-01 10:00:00+00
SELECT timestamptz '2024-01-01 12:00+01 +02'
> ERROR 22007
SELECT timestamptz '2024-01-01 12:00 UTC Europe/Paris'
> ERROR 22007
SELECT date '2024-01-01 BC AD'
> ERROR 22007
SET TimeZone = 'America/New_York'
SELECT timestamptz '2024-03-10 02:30', timestamptz '2024-11-03 01:30'
> timestamptz timestamptz|timestamptz timestamptz
> 2024-03-10 03:30:00-04|2024-11-03 01:30:00-05
SELECT timestamptz '2024-02-10 02:30' + interval '1 mon 1 day'
> ?column? timestamptz
> 2024-03-11 03:30:00-04
-- Only white space is trimmed.
SELECT E'1\x01'::int
> ERROR 22P02
SELECT E' 1\t'::int, length((E'{a\x01}'::text[])::text)
> int4 int4|length int4
> 1|4
