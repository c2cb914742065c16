SELECT EXTRACT(year FROM date '2024-02-29'), EXTRACT('epoch' FROM interval '1 day 0.5 sec'), EXTRACT(SECOND FROM time '01:02:03.5'), EXTRACT(julian FROM timestamp '2000-01-01 18:00')
> extract numeric|extract numeric|extract numeric|extract numeric
> 2024|86400.500000|3.500000|2451545.75000000000000000000
SELECT EXTRACT(hour FROM date '2024-02-29')
> ERROR 0A000
SELECT SUBSTRING('abcdef' FROM 2 FOR 3), SUBSTRING('abcdef' FOR 2), SUBSTRING('abcdef' FOR 2 FROM 3), SUBSTRING('abcdef' FROM 'c(.)'), SUBSTRING('abc' SIMILAR 'a#"b#"%' ESCAPE '#'), substring('abc', 2)
> substring text|substring text|substring text|substring text|substring text|substring text
> bcd|ab|cd|d|b|bc
SELECT POSITION('c' IN 'ab' || 'c'), OVERLAY('abcdef' PLACING 'X' FROM 2 FOR 3), TRIM(' a '), TRIM(LEADING 'x' FROM 'xax'), TRIM(TRAILING FROM ' a '), TRIM('x' FROM 'xax'), TRIM(BOTH 'xax', 'x')
> position int4|overlay text|btrim text|ltrim text|rtrim text|btrim text|btrim text
> 3|aXef|a|ax| a|a|a
SELECT NORMALIZE(U&'a\0301', NFC) = U&'\00E1', U&'\00E1' IS NFD NORMALIZED, 'a' IS NOT NORMALIZED
> ?column? bool|is_normalized bool|?column? bool
> t|f|f
SELECT 'abc' SIMILAR TO '%(b|d)%', 'abc' NOT SIMILAR TO 'a', 'a%' SIMILAR TO 'a#%' ESCAPE '#'
> ?column? bool|?column? bool|?column? bool
> t|t|t
SELECT timestamp '2024-07-01 12:00' AT TIME ZONE 'Europe/Berlin' AT TIME ZONE 'UTC' + interval '1 hour', timestamptz '2024-07-01 12:00Z' AT LOCAL, time with time zone '12:00+02' AT TIME ZONE interval '-1 hour', timestamp(1) with time zone '2024-01-01 00:00:00.26'
> ?column? timestamp|timezone timestamp|timezone timetz|timestamptz timestamptz
> 2024-07-01 11:00:00|2024-07-01 12:00:00|09:00:00-01|2024-01-01 00:00:00.3+00
SELECT (date '2024-01-01', date '2024-02-01') OVERLAPS (date '2024-02-01', date '2024-03-01'), (timestamp '2024-01-01', interval '2 days') OVERLAPS (timestamp '2024-01-02', NULL::timestamp), (time '01:00', time '01:00') OVERLAPS (time '01:00', time '02:00')
> overlaps bool|overlaps bool|overlaps bool
> f|t|t
SELECT CURRENT_TIME = now()::timetz, LOCALTIME(0) = now()::time(0), CURRENT_TIMESTAMP(2) = now()::timestamptz(2), statement_timestamp() >= now(), char 'ab', character varying(2) 'abc', numeric(3,1) '1.25', 'abc'::char
> ?column? bool|?column? bool|?column? bool|?column? bool|bpchar bpchar|varchar varchar|numeric numeric|bpchar bpchar
> t|t|t|t|ab|ab|1.3|a
SELECT '{"a":1,"a":2}' IS JSON, '{"a":1,"a":2}' IS JSON OBJECT WITH UNIQUE KEYS, '[1' IS NOT JSON, '1'::jsonb IS JSON SCALAR, NULL::text IS JSON, '[]'::json IS JSON ARRAY
> ?column? bool|?column? bool|?column? bool|?column? bool|?column? bool|?column? bool
> t|f|t|t|null|t
SELECT percentile_cont(0.4) WITHIN GROUP (ORDER BY g), percentile_disc(0.4) WITHIN GROUP (ORDER BY g DESC), percentile_cont(ARRAY[0, NULL, 0.9]) WITHIN GROUP (ORDER BY g), percentile_disc(ARRAY[0.5]) WITHIN GROUP (ORDER BY g::text), mode() WITHIN GROUP (ORDER BY g / 2), percentile_cont(0.5) WITHIN GROUP (ORDER BY g * interval '1 day') FROM generate_series(1, 4) g
> percentile_cont float8|percentile_disc int4|percentile_cont _float8|percentile_disc _text|mode int4|percentile_cont interval
> 2.2|3|{1,NULL,3.7}|{2}|1|2 days 12:00:00
SELECT var_samp(g::float8) OVER w, bit_or(g) OVER w, string_agg(g::text, ',') OVER w, max(g::text) OVER w FROM generate_series(1, 4) g WINDOW w AS (ORDER BY g ROWS 1 PRECEDING)
> var_samp float8|bit_or int4|string_agg text|max text
> null|1|1|1
> 0.5|3|1,2|2
> 0.5|3|2,3|3
> 0.5|7|3,4|4
SET TIME ZONE INTERVAL '-08:30' HOUR TO MINUTE
SELECT current_setting('TimeZone'), timestamptz '2024-01-01 00:00Z'
> current_setting text|timestamptz timestamptz
> <-08:30>+08:30|2023-12-31 15:30:00-08:30
SELECT timestamptz '2024-07-01 12:00 AAA3BBB', timestamp '2024-10-27 02:30' AT TIME ZONE 'CET-1CEST,M3.5.0,M10.5.0/3', timestamptz '2024-01-01 00:00Z' AT TIME ZONE '<+10>-10<+11>,J274,90/-1', timestamp '2011-03-27 02:00' AT TIME ZONE 'MSK'
> timestamptz timestamptz|timezone timestamptz|timezone timestamp|timezone timestamptz
> 2024-07-01 05:30:00-08:30|2024-10-26 17:00:00-08:30|2024-01-01 11:00:00|2011-03-26 13:30:00-08:30
