-- Enough rows for values to be shared, for joins to be divided, and for groups to come in order.
CREATE TABLE line (bill int, n int, price numeric(9,2), code text, day date, PRIMARY KEY (bill, n))
INSERT INTO line SELECT i / 2, i % 2, CASE WHEN i % 11 > 0 THEN (i % 700 - 50) / 4.0 END, CASE WHEN i % 13 > 0 THEN repeat('ab', i % 9) || chr(1 + i % 3) || i % 5 END, date '2059-09-01' + i % 40 FROM generate_series(0, 220001) i
SELECT count(*), sum(price), max(day), count(DISTINCT code) FROM line WHERE price BETWEEN -1.25 AND 100 AND code >= 'abab' AND code < 'ababababab'
> count int8|sum numeric|max date|count int8
> 35690|1760778.50|2059-10-10|15
SELECT count(*), sum(price * n - 0.125), avg(price) FROM line WHERE code IN (chr(1) || '0', 'ab' || chr(2) || '1', 'ababababab' || chr(3) || '4') AND price IN (0, 0.25, -12.5, 162.25, 7)
> count int8|sum numeric|avg numeric
> 116|4698.250|37.5021551724137931
SELECT count(*), sum(total), count(total) FROM (SELECT bill, sum(price) total FROM line GROUP BY bill HAVING max(day) > '2059-09-20') s
> count int8|sum numeric|count int8
> 55000|7481975.00|55000
SELECT bill, array_agg(n), count(price) FROM line GROUP BY bill ORDER BY bill LIMIT 2
> bill int4|array_agg _int4|count int8
> 0|{0,1}|1
> 1|{0,1}|2
CREATE TABLE picked AS SELECT i * 300 AS bill, i % 3 AS kind FROM generate_series(0, 399) i
SELECT kind, count(*), count(DISTINCT code), sum(price) FROM picked LEFT JOIN line USING (bill) GROUP BY kind ORDER BY kind
> kind int4|count int8|count int8|sum numeric
> 0|257|2|13940.50
> 1|255|2|13777.75
> 2|255|2|14227.75
SELECT count(*) FROM picked p JOIN line l USING (bill) WHERE price > (SELECT avg(price) FROM line WHERE bill = p.bill)
> count int8
> 300
SELECT sum(1 / (bill - 3000)) FROM picked JOIN line USING (bill)
> ERROR 22012
SELECT count(*) FILTER (WHERE code LIKE '%ba%3'), count(*) FILTER (WHERE code LIKE '%_b_2%'), count(*) FILTER (WHERE code LIKE 'ab%') FROM line WHERE bill < 500
> count int8|count int8|count int8
> 143|165|820
