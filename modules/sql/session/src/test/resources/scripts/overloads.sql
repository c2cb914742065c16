-- Exact matches win, then preferred types, and a literal takes the type that is left.
SELECT round(1), round('1.5'), abs('-1'), abs(1::int2), 1::int2 + 1::int2, 1::int2 + 1, 1 + 1.0, 1.0 + 1::float8
> round float8|round float8|abs float8|abs int2|?column? int2|?column? int4|?column? numeric|?column? float8
> 1|2|1|1|2|2|2.0|2
SELECT length('abc'), length('abc'::varchar), length('abc'::bytea), 'a' || 1, 1 || 'a', 'a' || true, 'a'::bytea || 'b'
> length int4|length int4|length int4|?column? text|?column? text|?column? text|?column? bytea
> 3|3|3|a1|1a|atrue|\x6162
SELECT 1 || 2
> ERROR 42883
SELECT '1' + '2'
> ERROR 42725
SELECT - '1'
> ERROR 42725
SELECT + '1'
> ?column? float8
> 1
SELECT date '2024-01-01' + '1'
> ERROR 42725
SELECT date '2024-01-03' - '2024-01-01', date '2024-01-01' + interval '1 day', timestamp '2024-01-01' + '1 day'
> ?column? int4|?column? timestamp|?column? timestamp
> 2|2024-01-02 00:00:00|2024-01-02 00:00:00
SELECT date '2024-01-01' + 1::int8
> ERROR 42883
SELECT 1.5::float8 % 2
> ERROR 42883
SELECT repeat('a', 2::int8)
> ERROR 42883
SELECT min('a'), max('a'::varchar), count('a'), sum(1::int2), sum(1::int8), avg(1), min(interval '1 day')
> min text|max text|count int8|sum int8|sum numeric|avg numeric|min interval
> a|a|1|1|1|1.00000000000000000000|1 day
SELECT min(true)
> ERROR 42883
SELECT count()
> ERROR 42809
SELECT abs(*)
> ERROR 42883
SELECT sum(count(*))
> ERROR 42803
SELECT * FROM generate_series(1, 2::int8)
> generate_series int8
> 1
> 2
SELECT * FROM generate_series('1', 2)
> generate_series int4
> 1
> 2
SELECT * FROM abs(-1)
> abs int4
> 1
-- Mixed values take the first type that the others convert to.
SELECT coalesce(1, 2.5), coalesce('a'::varchar, 'b'::text), CASE WHEN true THEN 'a'::varchar ELSE 'b'::text END
> coalesce numeric|coalesce varchar|case text
> 1|a|a
SELECT greatest(date '2024-01-01', timestamp '2023-01-01'), nullif(1::int2, 2), nullif(1, 2.0), ARRAY[1, 2.5]
> greatest timestamp|nullif int2|nullif numeric|array _numeric
> 2024-01-01 00:00:00|1|1|{1,2.5}
SELECT coalesce(1, 'a'::text)
> ERROR 42804
SELECT 1 IN (1, 'a'::text)
> ERROR 42883
SELECT 1 IS UNKNOWN
> ERROR 42804
SELECT NULL IS UNKNOWN, true IS NOT UNKNOWN, ARRAY[1, NULL] > ARRAY[1, 2], ARRAY[1] = '{1}'
> ?column? bool|?column? bool|?column? bool|?column? bool
> t|t|t|t
SELECT ARRAY[1]::text[], CASE WHEN true THEN 1 ELSE abs(2) END, numeric(3) '1.5', 'abc'::varchar(2)
> array _text|abs int4|numeric numeric|varchar varchar
> {1}|1|2|ab
SELECT 1::nosuch
> ERROR 42704
SELECT 1::int4(2)
> ERROR 42601
SELECT 1::float(54)
> ERROR 22023
-- LIKE
SELECT 'a%' LIKE 'a\%', 'a\' LIKE 'a\' ESCAPE '', 'a_' LIKE 'a#_' ESCAPE '#', 'a#' LIKE 'a##' ESCAPE '#', 'É🔔' ILIKE 'É_'
> ?column? bool|?column? bool|?column? bool|?column? bool|?column? bool
> t|t|t|t|t
SELECT 'ab' LIKE 'a\'
> ERROR 22025
