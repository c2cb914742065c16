SELECT substr('a🔔cdé', 2, 3), substr('abc', -1, 3), strpos('a🔔c', 'c'), lpad('hi', 5, 'xy'), rpad('hello', 2), btrim('xxaxx', 'x'), reverse('a🔔'), initcap('hi THERE_you')
> substr text|substr text|strpos int4|lpad text|rpad text|btrim text|reverse text|initcap text
> 🔔cd|a|3|xyxhi|he|a|🔔a|Hi There_You
SELECT substr('abc', 1, -1)
> ERROR 22011
SELECT replace('aaa', 'aa', 'b'), translate('12345', '143', 'ax'), split_part('a,b,c', ',', -1), split_part('a', '', 1), strpos(repeat('ab', 99) || 'c', repeat('ab', 40) || 'c'), 'abc' ^@ 'ab', ascii('é'), chr(128276)
> replace text|translate text|split_part text|split_part text|strpos int4|?column? bool|ascii int4|chr text
> ba|a2x5|c|a|119|t|233|🔔
SELECT concat(1, NULL, true, 'x'::char(3)), concat_ws('-', 1, NULL, 2), format('%s %I %L %% |%-4s|%*s|%1$s', 'a', 'B c', 'it''s', 'x', 3, 'y'), quote_ident('select'), quote_literal(E'a\\b'), quote_nullable(NULL), quote_literal(1.5), parse_ident('A."b""c"')
> concat text|concat_ws text|format text|quote_ident text|quote_literal text|quote_nullable text|quote_literal text|parse_ident _text
> 1tx  |1-2|a "B c" 'it''s' % |x   |  y|a|"select"|E'a\\b'|NULL|'1.5'|{a,"b\"c"}
SELECT format('%s')
> ERROR 22023
SELECT format('%d', 1)
> ERROR 22023
SELECT encode('\x00ff5c'::bytea, 'escape'), encode(repeat('a', 57)::bytea, 'base64') LIKE E'%\n', decode('AAEC', 'base64'), convert_to('é', 'LATIN1'), convert_from('\xc3a9', 'UTF8'), md5('a'), sha256('a'), crc32c('a'), unistr('\0061\+01F514')
> encode text|?column? bool|decode bytea|convert_to bytea|convert_from text|md5 text|sha256 bytea|crc32c int8|unistr text
> \000\377\\|t|\x000102|\xe9|é|0cc175b9c0f1b6a831c399e269772661|\xca978112ca1bbdcafac231b39a23dc4da786eff8147c4e72b9807785afee48bb|3251651376|a🔔
SELECT decode('A', 'base64')
> ERROR 22023
SELECT convert_from('\xff', 'UTF8')
> ERROR 22021
SELECT convert_to('🔔', 'LATIN1')
> ERROR 22P05
SELECT get_bit('\x0102'::bytea, 9), set_byte('\x0102', 1, 255), btrim('\x000100'::bytea, '\x00'), 'abc'::bytea LIKE 'a_c', 258::int2::bytea, '\xff'::bytea::int, bit_count('\xff01'::bytea)
> get_bit int4|set_byte bytea|btrim bytea|?column? bool|bytea bytea|int4 int4|bit_count int8
> 1|\x01ff|\x01|t|\x0102|255|9
SELECT get_byte('\x01', 1)
> ERROR 2202E
SELECT 'a'::char(3) = 'a '::char(2), 'a'::char(3) || 'b', length('a'::char(3)), octet_length('a'::char(3)), 'a'::char(3) LIKE 'a', 'abcd'::char(2), 'a'::char(2) = 'a '::varchar, 'a'::char(2) = 'a '::text, 'a'::char(3)::varchar, 'a '::varchar::char(3)
> ?column? bool|?column? text|length int4|octet_length int4|?column? bool|bpchar bpchar|?column? bool|?column? bool|varchar varchar|bpchar bpchar
> t|ab|1|3|f|ab|t|f|a|a  
SELECT to_char(-1234.5, '9G999D99MI'), to_char(0.1, 'FM0.99'), to_char(485, 'FMRN'), to_char(12, '999th'), to_char(-5, '99PR'), to_char(1e6, '999'), to_char(0.0004859, '9.99EEEE'), to_char(12.45, '99V9'), to_char(1, 'S000')
> to_char text|to_char text|to_char text|to_char text|to_char text|to_char text|to_char text|to_char text|to_char text
> 1,234.50-|0.1|CDLXXXV|  12th| <5>| ###| 4.86e-04| 125|+001
SELECT to_number('12,454.8-', '99G999D9S'), to_number('<5>', '99PR'), to_number('$1,234.56', 'L9,999.99'), to_number('MCMXC', 'RN')
> to_number numeric|to_number numeric|to_number numeric|to_number numeric
> -12454.8|-5|1234.56|1990
SELECT to_char(1, '9.9.9')
> ERROR 42601
SELECT num_nulls(1, NULL, 'a'), num_nonnulls(1, NULL), uuid_extract_version(uuidv7()), uuid_extract_version(uuidv4()), uuidv7() < uuidv7(), uuid_extract_timestamp(uuidv7('-1 day')) < now(), uuid_extract_timestamp('c232ab00-9414-11ec-b3c8-9f6bdeced846')
> num_nulls int4|num_nonnulls int4|uuid_extract_version int2|uuid_extract_version int2|?column? bool|?column? bool|uuid_extract_timestamp timestamptz
> 1|1|7|4|t|t|2022-02-22 19:22:22+00
CREATE EXTENSION pgcrypto
CREATE EXTENSION "uuid-ossp"
SELECT digest('a', 'sha1'), hmac('a', '', 'sha256'), hmac('a'::bytea, 'key', 'md5'), length(gen_random_bytes(9)), uuid_generate_v5(uuid_ns_dns(), 'example.org'), uuid_generate_v3(uuid_ns_url(), 'a'), uuid_extract_version(uuid_generate_v1mc())
> digest bytea|hmac bytea|hmac bytea|length int4|uuid_generate_v5 uuid|uuid_generate_v3 uuid|uuid_extract_version int2
> \x86f7e437faa5a7fce15d1ddcb9eaeaea377667b8|\x9615a95d4a336118c435b9cd54c5e8644ab956b573aa2926274a1280b6674713|\x80ea44ccea14cc2263889567cfacccd7|9|aad03681-8b63-5304-89e0-8ca8f49461b5|33838e93-63bc-3732-bf9e-b68d970b79c2|1
SELECT digest('a', 'nosuch')
> ERROR 22023
DROP EXTENSION pgcrypto, "uuid-ossp"
SELECT pg_input_is_valid('abcd ', 'char(4)'), pg_input_is_valid('abcde', 'char(4)'), pg_input_is_valid('abcde', 'varchar(4)'), pg_input_is_valid('1e9', 'numeric(3)'), pg_input_is_valid('x', 'json')
> pg_input_is_valid bool|pg_input_is_valid bool|pg_input_is_valid bool|pg_input_is_valid bool|pg_input_is_valid bool
> t|f|f|f|f
SELECT sql_error_code FROM pg_input_error_info('99999', 'int2')
> sql_error_code text
> 22003
SELECT pg_input_is_valid('1', 'nosuch')
> ERROR 42704
SELECT hashtext(''), hashtext('eleven byté'), hashtext('a text of over twelve bytes, and more'), hashtextextended('abcdefghijk', -5)
> hashtext int4|hashtext int4|hashtext int4|hashtextextended int8
> -1477818771|595170538|-569563027|-1675843413250973071
