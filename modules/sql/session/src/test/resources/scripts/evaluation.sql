-- A volatile result is computed once, whether it is sorted, grouped or made distinct.
SELECT DISTINCT random() < 0.5 FROM generate_series(1, 200) ORDER BY 1
> ?column? bool
> f
> t
SELECT random() < 0.5 FROM generate_series(1, 200) ORDER BY 1 LIMIT 5 OFFSET 195
> ?column? bool
> t
> t
> t
> t
> t
SELECT random() < 0.5 FROM generate_series(1, 200) GROUP BY 1 ORDER BY 1
> ?column? bool
> f
> t
-- Nothing is evaluated beyond a limit.
SELECT 1 / (3 - g) FROM generate_series(1, 1000) g LIMIT 2
> ?column? int4
> 0
> 1
SELECT g FROM generate_series(1, 1000) g WHERE 1 / (3 - g) >= 0 LIMIT 2
> g int4
> 1
> 2
SELECT g FROM generate_series(1, 1000) g OFFSET 700 LIMIT 2
> g int4
> 701
> 702
-- Constants that are equal are still not the same.
SELECT sum(g + 1.0), sum(g + 1.00) FROM generate_series(1, 2) g
> sum numeric|sum numeric
> 5.0|5.00
-- Nested subjects do not disturb each other.
SELECT CASE 1 + 1 WHEN CASE 2 + 3 WHEN 5 THEN 9 END THEN 'no' WHEN 2 THEN 'yes' END
> case text
> yes
SELECT 1 + 1 BETWEEN CASE 7 + 0 WHEN 7 THEN 1 END AND 3, 1 + 1 BETWEEN NULL AND 1, 1 + 1 BETWEEN NULL AND 3
> ?column? bool|?column? bool|?column? bool
> t|f|null
-- The word now is the start of the transaction.
BEGIN
SELECT pg_sleep(0.002) IS NULL
> ?column? bool
> f
SELECT 'now'::timestamptz = now()
> ?column? bool
> t
COMMIT
