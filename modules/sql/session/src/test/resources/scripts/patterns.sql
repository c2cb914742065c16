-- The whole match is the longest, unless the first quantifier is lazy.
SELECT regexp_match('abcd', 'a|ab|abc'), regexp_match('XY1234Z', 'Y*([0-9]{1,3})'), regexp_match('XY1234Z', 'Y*?([0-9]{1,3})'), regexp_match('abc01234xyz', '(.*?)(\d+)(.*)'), regexp_match('abc01234xyz', '(?:(.*?)(\d+)(.*)){1,1}')
> regexp_match _text|regexp_match _text|regexp_match _text|regexp_match _text|regexp_match _text
> {abc}|{123}|{1}|{abc,0,""}|{abc,01234,xyz}
SELECT regexp_match('weeknights', '(week|wee)(night|knights)'), regexp_match('bc', '(a*)*'), regexp_match('aaa', '(a*)+'), regexp_match('ab', '(a)|(b)'), regexp_match('abab', '(a|b)*')
> regexp_match _text|regexp_match _text|regexp_match _text|regexp_match _text|regexp_match _text
> {wee,knights}|{""}|{""}|{a,NULL}|{b}
SELECT 'abc abc' ~ '^(\w+) \1$', 'abc abd' ~ '^(\w+)( \1)+$', 'foobar' ~ 'foo(?=bar)', 'foobar' ~ '(?<!foo)bar', 'a b' ~ '\mb\M', 'ABC' ~* '[a-c]+$', 'a' !~ 'b', 'a.c' ~ '***=a.c', 'ab' ~ '(?x) a b # note', 'é' ~ '\w', '🔔' ~ '^.$', ']' ~ '[]a]', '-' ~ '[[:alpha:]-]'
> ?column? bool|?column? bool|?column? bool|?column? bool|?column? bool|?column? bool|?column? bool|?column? bool|?column? bool|?column? bool|?column? bool|?column? bool|?column? bool
> t|f|t|f|t|t|t|t|t|f|t|t|t
SELECT regexp_like(E'a\nb', '^b', 'n'), regexp_like(E'a\nb', 'a.b'), regexp_like(E'a\nb', 'a.b', 'p'), regexp_count('aaaa', 'a', 2), regexp_instr('a🔔cabc', 'c', 1, 2), regexp_substr('a1b22', '(\d)+', 1, 2, '', 1)
> regexp_like bool|regexp_like bool|regexp_like bool|regexp_count int4|regexp_instr int4|regexp_substr text
> t|t|f|3|6|2
SELECT regexp_replace('abc', '', '-', 'g'), regexp_replace('a b', '(\w) (\w)', '\2\\\1\&'), regexp_replace('aaaa', 'a', 'X', 2, 2), regexp_split_to_array('a, b,c', ',\s*'), regexp_split_to_array('abc', '')
> regexp_replace text|regexp_replace text|regexp_replace text|regexp_split_to_array _text|regexp_split_to_array _text
> -a-b-c-|b\aa b|aaXa|{a,b,c}|{a,b,c}
SELECT * FROM regexp_matches('a1b2', '(\w)(\d)', 'g')
> regexp_matches _text
> {a,1}
> {b,2}
SELECT 'abc' ~ similar_to_escape('%(b|d)_'), 'a.c' ~ similar_to_escape('a.'), substring('foobar', '%#"o_b#"%', '#'), substring('foobar', 'o(.)b')
> ?column? bool|?column? bool|substring text|substring text
> t|f|oob|o
-- This would take a backtracking engine for ever, and a recursive one its stack.
SELECT repeat('a', 50000) ~ '^(a|aa)*(a*)*b', length((regexp_match(repeat('ab', 20000), '^(a|b)*$'))::text)
> ?column? bool|length int4
> f|3
SELECT 'a' ~ '('
> ERROR 2201B
SELECT 'a' ~ 'a{2,1}'
> ERROR 2201B
SELECT 'a' ~ '[z-a]'
> ERROR 2201B
SELECT 'a' ~ '\1'
> ERROR 2201B
SELECT 'a' ~ 'a**'
> ERROR 2201B
SELECT 'a' ~ '\q'
> ERROR 2201B
SELECT regexp_like('a', 'a', 'g')
> ERROR 22023
