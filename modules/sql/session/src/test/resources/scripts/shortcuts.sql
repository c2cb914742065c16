-- A look-up by a key that its column cannot hold finds nothing.
CREATE TABLE keyed (small int2, usual int4, name varchar(3), padded char(3), n int, PRIMARY KEY (small, usual, name, padded))
INSERT INTO keyed VALUES (1, 2, 'abc', 'x', 7)
PREPARE find (int8, int8, text, bpchar) AS SELECT n FROM keyed WHERE small = $1 AND usual = $2 AND name = $3 AND padded = $4
EXECUTE find (1, 2, 'abc', 'x     ')
> n int4
> 7
EXECUTE find (65537, 2, 'abc', 'x')
> n int4
EXECUTE find (1, 4294967298, 'abc', 'x')
> n int4
EXECUTE find (1, 2, 'abc ', 'x')
> n int4
EXECUTE find (1, 2, 'abcd', 'x')
> n int4
EXECUTE find (1, 2, 'abc', 'x  y')
> n int4
UPDATE keyed SET n = 8 WHERE small = 1::int8 AND usual = 2::int8 AND name = 'abc' AND padded = 'x' RETURNING n
> n int4
> 8
DELETE FROM keyed WHERE small = 1 AND usual = 4294967298 AND name = 'abc' AND padded = 'x'

-- Aggregates take whole batches, with NULLs, special values and errors among the rows.
CREATE TABLE sale (id int PRIMARY KEY, shop int, units int, price numeric, weight float8, note text)
INSERT INTO sale SELECT n, nullif(n % 3, 0), nullif(n % 7, 0), nullif(n % 11, 0) * 1.25, n / 4.0, 'n' || n % 5 FROM generate_series(1, 1000) n
SELECT shop, count(*), count(units * price), sum(price * (1 - units)), avg(units + shop), sum(weight * 2), max(note) FROM sale GROUP BY shop ORDER BY shop
> shop int4|count int8|count int8|sum numeric|avg numeric|sum float8|max text
> 1|334|260|-4448.75|4.5000000000000000|83583.5|n4
> 2|333|260|-4500.00|5.4930069930069930|83250|n4
> null|333|260|-4457.50|null|83416.5|n4
SELECT sum(units) FILTER (WHERE shop = 1), sum(coalesce(units, 9) * price), count(DISTINCT units), sum(price * NULL) FROM sale
> sum int8|sum numeric|count int8|sum numeric
> 1001|26812.50|6|null
SELECT sum(price * 1e20 * 1e20), sum(price + 'NaN'), sum(-price * 'Infinity') FROM sale
> sum numeric|sum numeric|sum numeric
> 62562500000000000000000000000000000000000000.00|NaN|-Infinity
SELECT sum(100 / (id - 777)) FROM sale
> ERROR 22012
SELECT sum(id * 3000000) FROM sale
> ERROR 22003
CREATE TABLE item (basket int, line int, price numeric, PRIMARY KEY (basket, line))
INSERT INTO item SELECT CASE WHEN n < 700 THEN n / 3 ELSE 999 END, n, n / 8.0 FROM generate_series(1, 1500) n
SELECT basket, count(*), sum(price), min(line * 2) FROM item GROUP BY basket HAVING sum(price * 2) > 518 ORDER BY basket
> basket int4|count int8|sum numeric|min int4
> 230|3|259.1250000000000000|1380
> 231|3|260.2500000000000000|1386
> 232|3|261.3750000000000000|1392
> 999|801|110137.5000000000000000|1400

-- Keys whose hashes are all alike still make their own groups.
SELECT count(*), sum(c) FROM (SELECT count(*) c FROM generate_series(1, 600) n GROUP BY (n % 200) * 4294967297) g
> count int8|sum numeric
> 200|600

-- A sort orders the heads of its keys first.
CREATE TABLE word (w text, p char(6), big int8, day date)
INSERT INTO word VALUES ('abcde', 'a', 5000000001, 'infinity'), ('abcda', E'a\t', 5000000000, '-infinity'), ('a b', 'a b', -5000000000, '2020-01-01'), (E'a\tz', 'a!', 2147483647, NULL), ('é', 'éa', NULL, '1900-01-01'), ('😀', '', -2147483648, '2020-01-02'), ('ｚa', 'ea', 0, '5000000-01-01'), (NULL, NULL, -1, '0001-01-01 BC'), ('a', 'èz', 1, '2019-12-31')
SELECT array_agg(w) FROM (SELECT w FROM word ORDER BY w COLLATE "C") s
> array_agg _text
> {a,"a	z","a b",abcda,abcde,é,ｚa,😀,NULL}
SELECT array_agg(w) FROM (SELECT w FROM word ORDER BY w COLLATE "C" DESC NULLS LAST) s
> array_agg _text
> {😀,ｚa,é,abcde,abcda,"a b","a	z",a,NULL}
SELECT array_agg(p) FROM (SELECT p FROM word ORDER BY p COLLATE "C" NULLS FIRST) s
> array_agg _bpchar
> {NULL,"      ","a     ","a	    ","a b   ","a!    ","ea    ","èz    ","éa    "}
SELECT array_agg(big) FROM (SELECT big FROM word ORDER BY big) s
> array_agg _int8
> {-5000000000,-2147483648,-1,0,1,2147483647,5000000000,5000000001,NULL}
SELECT array_agg(big) FROM (SELECT big FROM word ORDER BY big DESC) s
> array_agg _int8
> {NULL,5000000001,5000000000,2147483647,1,0,-1,-2147483648,-5000000000}
SELECT array_agg(day) FROM (SELECT day FROM word ORDER BY day DESC) s
> array_agg _date
> {NULL,infinity,5000000-01-01,2020-01-02,2020-01-01,2019-12-31,1900-01-01,"0001-01-01 BC",-infinity}

-- A hash join whose table turns out small seeks those keys, unless it keeps unmatched rows.
SELECT s.id, g.basket FROM sale s JOIN (SELECT basket FROM item GROUP BY basket HAVING sum(price) > 259) g ON s.id = g.basket ORDER BY 1
> id int4|basket int4
> 230|230
> 231|231
> 232|232
> 999|999
SELECT count(*), count(g.basket) FROM sale s LEFT JOIN (SELECT basket FROM item GROUP BY basket HAVING sum(price) > 259) g ON s.id = g.basket
> count int8|count int8
> 1000|4
SELECT count(*), count(s.id) FROM sale s RIGHT JOIN (SELECT nullif(basket, 232) * 2 b FROM item GROUP BY basket HAVING sum(price) > 259) g ON s.id = g.b
> count int8|count int8
> 4|2
