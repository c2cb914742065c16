SELECT '{"b": 1e2, "aa": [1.50, "\u00e9\n"], "b": -0}'::jsonb, ' {"b" : 1e2, "b":2} '::json, '"\u0000"'::json
> jsonb jsonb|json json|json json
> {"b": 0, "aa": [1.50, "é\n"]}| {"b" : 1e2, "b":2} |"\u0000"
SELECT '{"a":1,}'::json
> ERROR 22P02
SELECT '01'::jsonb
> ERROR 22P02
SELECT '1 2'::jsonb
> ERROR 22P02
SELECT ''::json
> ERROR 22P02
SELECT '"\u0000"'::jsonb
> ERROR 22P05
SELECT '"\ud800"'::jsonb
> ERROR 22P02
SELECT '{"a": {"b" : [1, "x" ,null, -2.50e1]}}'::json #> '{a,b}', '{"a":1,"a":"x"}'::json ->> 'a', '[1,[2],3]'::json -> -2, '[1, -2.50e1 ]'::json -> 1, '[null]'::jsonb ->> 0, '{"a":[5]}'::jsonb #>> '{a,0}', json_typeof(' 1'), jsonb_extract_path('{"a":{"b":1}}', 'a', 'b')
> ?column? json|?column? text|?column? json|?column? json|?column? text|?column? text|json_typeof text|jsonb_extract_path jsonb
> [1, "x" ,null, -2.50e1]|x|[2]|-2.50e1|null|5|number|1
SELECT '{"a":[1,2,{"b":3}]}'::jsonb @> '{"a":[{"b":3.0}]}', '[1,[2]]'::jsonb @> '[2]', '["a"]'::jsonb @> '"a"', '{"a":1}'::jsonb ? 'a', '["a"]'::jsonb ?| '{b,a}', '{"a":1}'::jsonb ?& '{a,b}', '[]'::jsonb < 'null', '{"b":1}'::jsonb > '[1,2]', '1.0'::jsonb = '1'
> ?column? bool|?column? bool|?column? bool|?column? bool|?column? bool|?column? bool|?column? bool|?column? bool|?column? bool
> t|f|t|t|t|f|t|t|t
SELECT '{"a":1}'::jsonb || '{"a":2,"b":3}', '1'::jsonb || '[2]', '{"a":1,"b":2}'::jsonb - 'a', '[1,2]'::jsonb - -1, '{"a":[1,2]}'::jsonb #- '{a,0}', jsonb_set('{"a":[1]}', '{a,5}', '2'), jsonb_set('{}', '{a,b}', '1'), jsonb_insert('[1,2]', '{0}', '9', true), jsonb_set_lax('{"a":1}', '{a}', NULL)
> ?column? jsonb|?column? jsonb|?column? jsonb|?column? jsonb|?column? jsonb|jsonb_set jsonb|jsonb_set jsonb|jsonb_insert jsonb|jsonb_set_lax jsonb
> {"a": 2, "b": 3}|[1, 2]|{"b": 2}|[1]|{"a": [2]}|{"a": [1, 2]}|{}|[1, 9, 2]|{"a": null}
SELECT jsonb_set('[1]', '{a}', '2')
> ERROR 22P02
SELECT jsonb_insert('{"a":1}', '{a}', '2')
> ERROR 22023
SELECT replace(jsonb_pretty('{"a":[1,{}],"b":[]}'), E'\n', '~'), json_strip_nulls('{"a": null, "b": [null, {"c":null}]}'), jsonb_strip_nulls('[null,1]', true), '1.5'::jsonb::int, 'true'::jsonb::bool, 'null'::jsonb::numeric
> replace text|json_strip_nulls json|jsonb_strip_nulls jsonb|int4 int4|bool bool|numeric numeric
> {~    "a": [~        1,~        {~        }~    ],~    "b": [~    ]~}|{"b":[null,{}]}|[1]|2|t|null
SELECT '"1"'::jsonb::int
> ERROR 22023
SELECT json_build_object('a', 1, 2, ARRAY[true], 'c', NULL), jsonb_build_array(1.50, 'x"', 'NaN'::float8, '{"a":1}'::json), to_json(timestamptz '2024-01-02 03:04:05.6'), to_jsonb(date '2024-01-02 BC'), array_to_json('{{1,2},{3,NULL}}'::int[]), json_object('{a,1,b,NULL}'), to_json(interval '1 day')
> json_build_object json|jsonb_build_array jsonb|to_json json|to_jsonb jsonb|array_to_json json|json_object json|to_json json
> {"a" : 1, "2" : [true], "c" : null}|[1.50, "x\"", "NaN", {"a": 1}]|"2024-01-02T03:04:05.6+00:00"|"2024-01-02 BC"|[[1,2],[3,null]]|{"a" : "1", "b" : null}|"1 day"
SELECT json_build_object('a')
> ERROR 22023
SELECT json_build_object(NULL, 1)
> ERROR 22004
SELECT * FROM json_each('{"a": [1, 2], "a": "x"}')
> key text|value json
> a|[1, 2]
> a|"x"
SELECT * FROM jsonb_array_elements_text('[1, "a", null]')
> value text
> 1
> a
> null
SELECT * FROM jsonb_each('[]')
> ERROR 22023
SELECT '$.a[*] ? (@ > 1 && !(@ like_regex "x" flag "i")).b[last - 1, 0 to 2].**{1 to last}'::jsonpath, 'strict -$.a * (2 + $x)'::jsonpath, '($.a == 1) is unknown || exists($."b c")'::jsonpath, '(1).type()'::jsonpath
> jsonpath jsonpath|jsonpath jsonpath|jsonpath jsonpath|jsonpath jsonpath
> $."a"[*]?(@ > 1 && !(@ like_regex "x" flag "i"))."b"[last - 1,0 to 2].**{1 to last}|strict (-$."a" * (2 + $"x"))|(($."a" == 1) is unknown || exists ($."b c"))|(1).type()
SELECT '$.a +'::jsonpath
> ERROR 42601
SELECT '@'::jsonpath
> ERROR 42601
SELECT jsonb_path_query_array('{"a":[1,2,3,"x"]}', '$.a[*] ? (@ >= $min)', '{"min":2}'), jsonb_path_query_array('[{"a":1},{"a":[2]},3]', '$.a[*]'), jsonb_path_query_array('{"a":{"b":1}}', 'strict $.**.b'), jsonb_path_query_first('[1,2,3]', '$[last] * 2 / 4'), jsonb_path_query_array('["ab","B",1]', '$[*] ? (@ like_regex "^b" flag "i" || @ starts with "a")')
> jsonb_path_query_array jsonb|jsonb_path_query_array jsonb|jsonb_path_query_array jsonb|jsonb_path_query_first jsonb|jsonb_path_query_array jsonb
> [2, 3]|[1, 2]|[1]|1.5000000000000000|["ab", "B"]
SELECT jsonb_path_query_array('[1.5,"2"]', '$[*].double().ceiling()'), jsonb_path_query_array('{"a":[1]}', '$.keyvalue()'), jsonb_path_query_array('[[1],2]', '$[*].size()'), jsonb_path_query_array('[1.26,"3"]', '$.decimal(3,1).string()'), jsonb_path_query_array('[1,"no"]', '$.boolean()')
> jsonb_path_query_array jsonb|jsonb_path_query_array jsonb|jsonb_path_query_array jsonb|jsonb_path_query_array jsonb|jsonb_path_query_array jsonb
> [2, 2]|[{"id": 0, "key": "a", "value": [1]}]|[1, 1]|["1.3", "3.0"]|[true, false]
SELECT '{"a":1}'::jsonb @? '$.b', '{"a":1}'::jsonb @? 'strict $.b', '{"a":1}'::jsonb @@ '$.a == 1', '{"a":1}'::jsonb @@ '$.a > "x"', '{"a":1}'::jsonb @@ '$.a'
> ?column? bool|?column? bool|?column? bool|?column? bool|?column? bool
> f|null|t|null|null
SELECT jsonb_path_exists('{}', 'strict $.a')
> ERROR 2203A
SELECT jsonb_path_query_first('[1]', 'strict $[1]')
> ERROR 22033
SELECT jsonb_path_query_first('[1,2]', '$ + 1')
> ERROR 22038
SELECT jsonb_path_query_first('1', '$x', '{}', true)
> ERROR 42704
SELECT jsonb_path_query_array('["2024-03-10", "2024-03-11T12:00:00", "12:00:00", "x"]', '$[*] ? (@.datetime() > "2024-03-10".date()).timestamp()'), jsonb_path_query_first_tz('"2024-03-10 01:00:00.55+05:30"', '$.time(1)'), jsonb_path_query_array('[{}]', 'strict $.** ? (!exists(@.a))')
> jsonb_path_query_array jsonb|jsonb_path_query_first_tz jsonb|jsonb_path_query_array jsonb
> ["2024-03-11T12:00:00"]|"19:30:00.6"|[[{}], {}]
SELECT jsonb_path_query_first('"2024-03-10"', '$.timestamp_tz()')
> ERROR 0A000
