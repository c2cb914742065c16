CREATE TABLE m (g int, n numeric, f float8, s text)
INSERT INTO m VALUES (1, 1.5, 2, 'a'), (2, 2.25, 4, NULL), (3, 7, 9, 'c'), (6, NULL, NULL, 'c')
SELECT string_agg(s, '-'), string_agg(s::bytea, NULL), bool_and(g > 0), bool_or(g > 9), every(f > 2), bit_and(g), bit_or(g::int2), bit_xor(g::int8), any_value(g / 9) FROM m
> string_agg text|string_agg bytea|bool_and bool|bool_or bool|every bool|bit_and int4|bit_or int2|bit_xor int8|any_value int4
> a-c-c|\x616363|t|f|f|0|7|6|0
SELECT min(f::real), sum(f::real), avg(f::real), max(s::char(2)), min(ARRAY[g, 1]), max(g * interval '1 day'), sum(g * interval '1 day'), avg(g * interval '1 day') FROM m
> min float4|sum float4|avg float8|max bpchar|min _int4|max interval|sum interval|avg interval
> 2|15|5|c |{1,1}|6 days|12 days|3 days
SELECT var_pop(n), var_samp(n), stddev(n), stddev_pop(g), variance(f), stddev_samp(f) FROM m
> var_pop numeric|var_samp numeric|stddev numeric|stddev_pop numeric|variance float8|stddev_samp float8
> 5.9305555555555556|8.8958333333333333|2.9825883613622134|1.8708286933869707|13|3.605551275463989
SELECT var_pop(n), var_samp(n), stddev_pop(f), corr(f, g) FROM m WHERE g = 1
> var_pop numeric|var_samp numeric|stddev_pop float8|corr float8
> 0|null|0|null
SELECT regr_count(f, g), regr_slope(f, g), regr_intercept(f, g), regr_r2(f, g), corr(f, g), covar_pop(f, g), covar_samp(f, g), regr_sxy(f, g), regr_avgx(f, g) FROM m
> regr_count int8|regr_slope float8|regr_intercept float8|regr_r2 float8|corr float8|covar_pop float8|covar_samp float8|regr_sxy float8|regr_avgx float8
> 3|3.5|-2|0.9423076923076923|0.9707253433941511|2.3333333333333335|3.5|7|2
SELECT json_agg(s), jsonb_agg(n), json_agg_strict(s), json_object_agg(g, s), jsonb_object_agg_strict(g, n) FROM m
> json_agg json|jsonb_agg jsonb|json_agg_strict json|json_object_agg json|jsonb_object_agg_strict jsonb
> ["a", null, "c", "c"]|[1.5, 2.25, 7, null]|["a", "c", "c"]|{ "1" : "a", "2" : null, "3" : "c", "6" : "c" }|{"1": 1.5, "2": 2.25, "3": 7}
SELECT json_object_agg(s, g) FROM m
> ERROR 22004
SELECT jsonb_object_agg_unique(g / 9, g) FROM m
> ERROR 22030
DROP TABLE m
