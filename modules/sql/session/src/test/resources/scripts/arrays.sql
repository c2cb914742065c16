-- Forms and shapes.
SELECT '{{1,2},{3,NULL}}'::int[], '[0:1]={a,"b c"}'::text[], ' { } '::int[], '{{},{}}'::int[], '[2]={1,2}'::int[]
> int4 _int4|text _text|int4 _int4|int4 _int4|int4 _int4
> {{1,2},{3,NULL}}|[0:1]={a,"b c"}|{}|{}|{1,2}
SELECT '{{1},{2,3}}'::int[]
> ERROR 22P02
SELECT '{1,{2}}'::int[]
> ERROR 22P02
SELECT '{"a" b}'::text[]
> ERROR 22P02
SELECT '[1:3]={1,2}'::int[]
> ERROR 22P02
SELECT '[2:1]={}'::int[]
> ERROR 2202E
SELECT '{{{{{{{1}}}}}}}'::int[]
> ERROR 54000
SELECT ARRAY[[1,2],[3,4.5]], ARRAY[ARRAY[1],'{2}'], ARRAY[[]]::int[], ARRAY[NULL::int[]], ARRAY[['1'],['2']]::int[]
> array _numeric|array _int4|array _int4|array _int4|array _int4
> {{1,2},{3,4.5}}|{{1},{2}}|{}|{}|{{1},{2}}
SELECT ARRAY[[1],[2,3]]
> ERROR 2202E
SELECT ARRAY(SELECT ARRAY[g, g + 1] FROM generate_series(1, 2) g), ARRAY(SELECT ARRAY[1] WHERE false)
> array _int4|array _int4
> {{1,2},{2,3}}|{}
SELECT '{1,2}'::int[] = '[0:1]={1,2}', '{1,2}'::int[] < '{{1,2}}', '{1,NULL}'::int[] > '{1,2}'
> ?column? bool|?column? bool|?column? bool
> f|t|t
SELECT '[0:1]={1.5,2.5}'::numeric[]::int[], '{abc}'::varchar(2)[]
> int4 _int4|varchar _varchar
> [0:1]={2,3}|{ab}
-- Subscripts.
SELECT a[1][2], a[3][1], a[1], a[NULL][1], a[1:1], a[2][2:], a[:][:1], a[3:4], a[1:NULL] FROM (SELECT '{{1,2},{3,4}}'::int[]) t (a)
> a int4|a int4|a int4|a int4|a _int4|a _int4|a _int4|a _int4|a _int4
> 2|null|null|null|{{1,2}}|{{2},{4}}|{{1},{3}}|{}|null
SELECT (ARRAY[1,2])[1.6], (ARRAY[1,2])['1'], ((ARRAY[[1,2]])[1:1])[1][2]
> array int4|array int4|array int4
> 2|1|2
SELECT (1)[1]
> ERROR 42804
SELECT (ARRAY[1])[true]
> ERROR 42804
CREATE TABLE t (id int PRIMARY KEY, a int[], v varchar(2)[], j jsonb)
INSERT INTO t (id, a[2], a[4], v[1:2], j['k']) VALUES (1, 20, 40, '{x,"y  "}', '1') RETURNING *
> id int4|a _int4|v _varchar|j jsonb
> 1|[2:4]={20,NULL,40}|{x,"y "}|{"k": 1}
UPDATE t SET a[0] = 0, a[5:6] = '{50,60,70}', j['l'][0] = 'true' RETURNING a, j, j['l'][0]
> a _int4|j jsonb|j jsonb
> [0:6]={0,NULL,20,NULL,40,50,60}|{"k": 1, "l": [true]}|true
UPDATE t SET a[:1] = '{-1,-2}', a[9:9] = NULL RETURNING a
> a _int4
> [0:6]={-1,-2,20,NULL,40,50,60}
UPDATE t SET v[1] = 'long'
> ERROR 22001
UPDATE t SET a[1][1] = 1
> ERROR 2202E
UPDATE t SET a[NULL] = 1
> ERROR 22004
UPDATE t SET a[1:3] = '{1}'
> ERROR 2202E
UPDATE t SET a[1] = 1, a = '{}'
> ERROR 42601
UPDATE t SET a = '{{1,2},{3,4}}'
UPDATE t SET a[2][1] = 9, a[1:1][1:2] = '{7,8}' RETURNING a
> a _int4
> {{7,8},{9,4}}
UPDATE t SET a[3][1] = 1
> ERROR 2202E
-- As keys.
CREATE UNIQUE INDEX ON t (a)
INSERT INTO t (id, a) VALUES (2, '{7}'), (3, '{}'), (4, '{7,NULL}')
INSERT INTO t (id, a) VALUES (5, '{7}')
> ERROR 23505
SELECT id FROM t WHERE a >= '{7}' ORDER BY a DESC
> id int4
> 4
> 1
> 2
SELECT id FROM t WHERE a = '{7}' OR a IN ('{}', '{1}') ORDER BY id
> id int4
> 2
> 3
SELECT min(a), max(a), count(DISTINCT a) FROM t
> min _int4|max _int4|count int8
> {}|{7,NULL}|4
SELECT count(*) FROM (VALUES ('{1,2}'::int[]), ('{{1},{2}}'), ('[0:1]={1,2}')) v (a) GROUP BY a
> count int8
> 1
> 1
> 1
-- Operators and functions.
SELECT '[0:1]={1,2}'::int[] || 3, 0 || '[5:5]={1}'::int[], ARRAY[1] || '{2}', ARRAY[[1]] || ARRAY[2], ARRAY[1] || 2.5, NULL::int[] || 1
> ?column? _int4|?column? _int4|?column? _int4|?column? _int4|?column? _numeric|?column? _int4
> [0:2]={1,2,3}|[5:6]={0,1}|{1,2}|{{1},{2}}|{1,2.5}|{1}
SELECT ARRAY[[1]] || 2
> ERROR 22000
SELECT ARRAY[[1]] || ARRAY[2,3]
> ERROR 2202E
SELECT ARRAY[1,2] @> '{2,2}', ARRAY[NULL::int] <@ ARRAY[NULL::int], ARRAY[1,2] && ARRAY[3,2], '{}' <@ ARRAY[1]
> ?column? bool|?column? bool|?column? bool|?column? bool
> t|f|t|t
SELECT array_dims(a), array_ndims(a), array_length(a, 2), array_lower(a, 1), array_upper(a, 3), cardinality(a) FROM (SELECT array_fill(7, '{2,3}', '{0,5}')) t (a)
> array_dims text|array_ndims int4|array_length int4|array_lower int4|array_upper int4|cardinality int4
> [0:1][5:7]|2|3|0|null|6
SELECT array_position('[3:5]={a,NULL,a}'::text[], NULL), array_positions('{a,b,a}'::text[], 'a'), array_position('{1,1}'::int[], 1, 2)
> array_position int4|array_positions _int4|array_position int4
> 4|{1,3}|2
SELECT array_remove('{1,NULL,1}'::int[], 1), array_replace('{{1},{NULL}}'::int[], NULL, 0), trim_array('{1,2,3}'::int[], 1)
> array_remove _int4|array_replace _int4|trim_array _int4
> {NULL}|{{1},{0}}|{1,2}
SELECT array_sort('{2,NULL,1}'::int[]), array_sort('{2,NULL,1}'::int[], true, false), array_sort('{{2,1},{1,2}}'::int[]), array_reverse('[0:1]={1,2}'::int[])
> array_sort _int4|array_sort _int4|array_sort _int4|array_reverse _int4
> {1,2,NULL}|{2,1,NULL}|{{1,2},{2,1}}|[0:1]={2,1}
SELECT cardinality(array_shuffle('{1,2,3}'::int[])), array_dims(array_sample('{{1},{2},{3}}'::int[], 2)), width_bucket(5, '{1,5,9}'::int[])
> cardinality int4|array_dims text|width_bucket int4
> 3|[1:2][1:1]|2
SELECT array_to_string('{1,NULL,2}'::int[], ','), array_to_string('{1,NULL}'::int[], '-', '*'), string_to_array('a,,b,', ',', ''), string_to_array('ab', NULL), string_to_array('', ',')
> array_to_string text|array_to_string text|string_to_array _text|string_to_array _text|string_to_array _text
> 1,2|1-*|{a,NULL,b,NULL}|{a,b}|{}
SELECT * FROM unnest('{{1},{2}}'::int[], '{a}'::text[]) WITH ORDINALITY
> unnest int4|unnest text|ordinality int8
> 1|a|1
> 2|null|2
SELECT generate_subscripts('[0:2]={a,b,c}'::text[], 1, true)
> generate_subscripts int4
> 2
> 1
> 0
SELECT array_agg(g), array_agg(ARRAY[g]), array_agg(NULL::int) FROM generate_series(1, 2) g
> array_agg _int4|array_agg _int4|array_agg _int4
> {1,2}|{{1},{2}}|{NULL,NULL}
SELECT array_agg(g) OVER (ORDER BY g) FROM generate_series(1, 2) g
> array_agg _int4
> {1}
> {1,2}
SELECT array_length('{1}', 1)
> ERROR 42804
SELECT 'ab' LIKE ANY ('{x,a%}'), 'ab' NOT LIKE ALL (ARRAY['x', NULL]), 'ab' NOT ILIKE ANY ('{A%,x}'), 'a' ~ ALL ('{}'), 1 = ANY ('{{2},{1}}')
> ?column? bool|?column? bool|?column? bool|?column? bool|?column? bool
> t|null|t|t|t
SELECT 1 + ANY ('{1}'::int[])
> ERROR 42809
