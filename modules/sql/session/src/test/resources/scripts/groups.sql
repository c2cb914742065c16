CREATE TABLE s (id int PRIMARY KEY, r text, p text, n int)
INSERT INTO s VALUES (1, 'e', 'a', 10), (2, 'e', 'b', 20), (3, 'w', 'a', 20), (4, 'w', 'a', NULL), (5, NULL, 'b', 40)

SELECT r, p, grouping(r, p), sum(n), count(DISTINCT p) FROM s GROUP BY ROLLUP (r, p) ORDER BY 3, 1, 2
> r text|p text|grouping int4|sum int8|count int8
> e|a|0|10|1
> e|b|0|20|1
> w|a|0|20|1
> null|b|0|40|1
> e|null|1|30|2
> w|null|1|20|1
> null|null|1|40|1
> null|null|3|90|2
SELECT r, count(*) FROM s WHERE false GROUP BY GROUPING SETS ((r), (), ())
> r text|count int8
> null|0
> null|0
SELECT x, y, count(*) FROM (SELECT r AS x, r AS y FROM s) t GROUP BY DISTINCT GROUPING SETS (x, y, x) ORDER BY 1, 2, 3
> x text|y text|count int8
> e|null|2
> w|null|2
> null|e|2
> null|w|2
> null|null|1
> null|null|1
SELECT p, sum(n) FILTER (WHERE r = 'e'), string_agg(r, '' ORDER BY id DESC) FROM s GROUP BY p ORDER BY 1
> p text|sum int8|string_agg text
> a|10|wwe
> b|20|e
SELECT percentile_disc(0.5) WITHIN GROUP (ORDER BY n DESC), rank(25) WITHIN GROUP (ORDER BY n), dense_rank(25) WITHIN GROUP (ORDER BY n) FROM s
> percentile_disc int4|rank int8|dense_rank int8
> 20|4|3
SELECT DISTINCT ON (p) p, id FROM s ORDER BY p, n DESC NULLS LAST
> p text|id int4
> a|3
> b|5
SELECT DISTINCT ON (p) p FROM s ORDER BY n
> ERROR 42P10
SELECT n FROM s ORDER BY n FETCH FIRST 2 ROWS WITH TIES
> n int4
> 10
> 20
> 20

-- Windows
SELECT id, rank() OVER w, dense_rank() OVER w, cume_dist() OVER w, sum(n) OVER w, ntile(2) OVER (ORDER BY id) FROM s WINDOW w AS (ORDER BY n) ORDER BY id
> id int4|rank int8|dense_rank int8|cume_dist float8|sum int8|ntile int4
> 1|1|1|0.2|10|1
> 2|2|2|0.6|50|1
> 3|2|2|0.6|50|1
> 4|5|4|1|90|2
> 5|4|3|0.8|90|2
SELECT id, lag(n, 1, -1) OVER w, lead(n, 2) OVER w, nth_value(n, 2) OVER w FROM s WINDOW w AS (PARTITION BY p ORDER BY id) ORDER BY id
> id int4|lag int4|lead int4|nth_value int4
> 1|-1|null|null
> 2|-1|null|null
> 3|10|null|20
> 4|20|null|20
> 5|20|null|40
SELECT id, sum(id) OVER (ORDER BY n DESC RANGE BETWEEN 10 PRECEDING AND 10 FOLLOWING EXCLUDE TIES) FROM s ORDER BY id
> id int4|sum int8
> 1|6
> 2|3
> 3|4
> 4|4
> 5|5
SELECT id, count(*) OVER (ORDER BY n GROUPS BETWEEN 1 FOLLOWING AND 2 FOLLOWING) FROM s ORDER BY id
> id int4|count int8
> 1|3
> 2|2
> 3|2
> 4|0
> 5|1
SELECT sum(w) FROM (SELECT sum(g) OVER (ORDER BY g ROWS BETWEEN 70 PRECEDING AND 1500 FOLLOWING EXCLUDE CURRENT ROW) AS w FROM generate_series(1, 3000) g) t
> sum numeric
> 6496331655
SELECT count(*) OVER (ORDER BY g RANGE 9223372036854775807 PRECEDING) FROM generate_series(-3::int8, -2) g
> count int8
> 1
> 2
SELECT p, sum(sum(n)) OVER (ORDER BY p) FROM s GROUP BY p ORDER BY 1
> p text|sum numeric
> a|30
> b|90
SELECT sum(n) OVER (ROWS -1 PRECEDING) FROM s
> ERROR 22013
SELECT id FROM s WHERE rank() OVER () = 1
> ERROR 42P20
SELECT sum(rank() OVER ()) FROM s
> ERROR 42803
SELECT array_agg(g) OVER (PARTITION BY 1 ORDER BY NULL) FROM generate_series(1, 2) g
> array_agg _int4
> {1,2}
> {1,2}
-- NaN is in no range but its own.
WITH t (f) AS (VALUES ('-inf'::float8), (1), ('inf'), ('nan')) SELECT f, count(*) OVER (ORDER BY f RANGE BETWEEN 'inf' PRECEDING AND 'inf' FOLLOWING), count(*) OVER (ORDER BY f RANGE BETWEEN 'inf' PRECEDING AND 'inf' PRECEDING), count(*) OVER (ORDER BY f::numeric DESC RANGE BETWEEN 'inf' FOLLOWING AND 'inf' FOLLOWING) FROM t ORDER BY f
> f float8|count int8|count int8|count int8
> -Infinity|3|1|1
> 1|3|1|1
> Infinity|3|3|3
> NaN|1|1|1
