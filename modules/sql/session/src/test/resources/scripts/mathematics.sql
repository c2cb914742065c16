SELECT 0x1F, 0o17, 0b101, 1_000.000_1, 0x_ff, 0xFFFFFFFFFFFFFFFFF, '0x1F'::int, '-1_000'::int8, ' 0b11 '::numeric, '0x1p4'::float8
> ?column? int4|?column? int4|?column? int4|?column? numeric|?column? int4|?column? numeric|int4 int4|int8 int8|numeric numeric|float8 float8
> 31|15|5|1000.0001|255|295147905179352825855|31|-1000|3|16
SELECT '1__0'::int
> ERROR 22P02
SELECT 0b12
> ERROR 42601
SELECT U&'d\0061t\+000061', U&'d!0061t' UESCAPE '!', 1 AS U&"\0441"
> ?column? text|?column? text|с int4
> data|dat|1
SELECT U&'\D800'
> ERROR 42601
SELECT 1.1::real, 1e6::real, 123456::real, 1e-45::real, 16777217::real, 3.4028235e38::real, 0.1::real::numeric, 0.1::real::float8, 2.5::real::int
> float4 float4|float4 float4|float4 float4|float4 float4|float4 float4|float4 float4|numeric numeric|float8 float8|int4 int4
> 1.1|1e+06|123456|1e-45|1.6777216e+07|3.4028235e+38|0.1|0.10000000149011612|2
SELECT 1.5::real * 2, 1.5::real + 1.5::real, 1.1::real = 1.1, -1.5::real, @ -2::real, 1::real / 3::real
> ?column? float8|?column? float4|?column? bool|?column? float4|?column? float4|?column? float4
> 3|3|f|-1.5|2|0.33333334
SELECT 3e38::real * 2::real
> ERROR 22003
SELECT '1e-46'::real
> ERROR 22003
SELECT 5 & 3, 5::int2 | 2::int2, 5 # 1::int8, ~5, 1 << 31, -8::int8 >> 1, mod(-7, 2), gcd(12, -18), lcm(4::int8, 6), to_hex(-1), to_bin(5), to_oct(8::int8)
> ?column? int4|?column? int2|?column? int8|?column? int4|?column? int4|?column? int8|mod int4|gcd int4|lcm int8|to_hex text|to_bin text|to_oct text
> 1|7|4|-6|-2147483648|-4|-1|6|12|ffffffff|101|10
SELECT gcd((-2147483648)::int4, 0)
> ERROR 22003
SELECT sqrt(2.0), sqrt(1e30), sqrt(0.000002), sqrt(0.0), sqrt(123456789.123), exp(1.0), exp(-20.5), exp(100.0), exp(0.0)
> sqrt numeric|sqrt numeric|sqrt numeric|sqrt numeric|sqrt numeric|exp numeric|exp numeric|exp numeric|exp numeric
> 1.414213562373095|1000000000000000.0|0.0014142135623730950|0.000000000000000|11111.11106609056|2.7182818284590452|0.000000001250152866386743|26881171418161354484126255515800135873611118.8|1.0000000000000000
SELECT ln(2.0), ln(1.0), ln(1.00001), ln(1e100), ln(0.99949452), log(100.0), log(2.0, 64.0), log(1.000016, 8.452010e18), log(1.23e-89)
> ln numeric|ln numeric|ln numeric|ln numeric|ln numeric|log numeric|log numeric|log numeric|log numeric
> 0.6931471805599453|0.0000000000000000|0.000009999950000333331|230.25850929940457|-0.00050560779808326467|2.0000000000000000|6.0000000000000000|2723830.2877097365|-88.9100948885606020681955602467767038912693575019756170461627776138152581777935518151443602703
SELECT 2.0 ^ 10, 2.5 ^ -3, 1.000001 ^ 1000000, 12.3 ^ 4.5, (-2.0) ^ 3, 0.0 ^ 0, 0.0 ^ 1.5, 10.0 ^ 20, 0.5 ^ 'inf'::numeric, '-inf'::numeric ^ 3, 1.0 ^ 'nan'::numeric, 2 ^ 0.5::float8, 3 ^ 2
> ?column? numeric|?column? numeric|?column? numeric|?column? numeric|?column? numeric|?column? numeric|?column? numeric|?column? numeric|?column? numeric|?column? numeric|?column? numeric|?column? float8|?column? float8
> 1024.0000000000000|0.06400000000000000|2.7182804693193769|80273.648320456536|-8.0000000000000000|1.0000000000000000|0.0000000000000000|100000000000000000000.0|0|-Infinity|1|1.4142135623730951|9
SELECT (-2.0) ^ 0.5
> ERROR 2201F
SELECT ln(0.0)
> ERROR 2201E
SELECT 10.0 ^ 1000000
> ERROR 22003
SELECT exp(1000::float8)
> ERROR 22003
SELECT round(2.5), round(2.5::float8), round(1234.567, -2), trunc(-1.999, 1), ceil(-1.5), floor(-1.5::float8), sign(-3.0), scale(1.50), min_scale(1.50), trim_scale(100.00), div(9.9, 2), gcd(1.5, 2.25), lcm(1.5, 2.25), factorial(20)
> round numeric|round float8|round numeric|trunc numeric|ceil numeric|floor float8|sign numeric|scale int4|min_scale int4|trim_scale numeric|div numeric|gcd numeric|lcm numeric|factorial numeric
> 3|2|1200|-1.9|-1|-2|-1|2|1|100|4|0.75|4.50|2432902008176640000
SELECT sind(30), cosd(60), tand(45), tand(90), tand(270), cotd(180), cotd(0), sind(180), asind(0.5), acosd(-0.5), atand(1), atan2d(1, -1), sin(1), degrees(pi()), radians(180), cbrt(8), |/ 25
> sind float8|cosd float8|tand float8|tand float8|tand float8|cotd float8|cotd float8|sind float8|asind float8|acosd float8|atand float8|atan2d float8|sin float8|degrees float8|radians float8|cbrt float8|?column? float8
> 0.5|0.5|1|Infinity|-Infinity|-Infinity|Infinity|0|30|120|45|135|0.8414709848078965|180|3.141592653589793|2|5
SELECT sinh(1), asinh(1), acosh(2), atanh(0.5), erf(0.5), erf(-4), gamma(5), gamma(0.5), gamma(-1.5)
> sinh float8|asinh float8|acosh float8|atanh float8|erf float8|erf float8|gamma float8|gamma float8|gamma float8
> 1.1752011936438014|0.881373587019543|1.3169578969248166|0.5493061443340548|0.5204998778130465|-0.9999999845827421|24|1.772453850905516|2.363271801207355
SELECT asin(2)
> ERROR 22003
SELECT width_bucket(5.35, 0.024, 10.06, 5), width_bucket(5::float8, 10, 0, 4), width_bucket(11, 0, 10.0, 5)
> width_bucket int4|width_bucket int4|width_bucket int4
> 3|3|6
SELECT width_bucket(1.0, 2, 2, 1)
> ERROR 2201G
SELECT random(3, 3), random(1.50, 1.50), random_normal(2, 0), pg_size_pretty(10240::int8), pg_size_pretty(-123456789012.0), pg_size_bytes('1.5 GB')
> random int4|random numeric|random_normal float8|pg_size_pretty text|pg_size_pretty text|pg_size_bytes int8
> 3|1.50|2|10 kB|-115 GB|1610612736
SELECT * FROM generate_series(1.0, 2, 0.25)
> generate_series numeric
> 1.0
> 1.25
> 1.50
> 1.75
> 2.00
