SELECT 'January 8, 1999'::date, '1/8/1999'::date, '08-Jan-99'::date, '19990108'::date, '1999.008'::date, 'J2451187'::date, 'January 8, 99 BC'::date, '990108'::date
> date date|date date|date date|date date|date date|date date|date date|date date
> 1999-01-08|1999-01-08|1999-01-08|1999-01-08|1999-01-08|1999-01-08|0099-01-08 BC|1999-01-08
SELECT '1/18/99 4:05 PM'::timestamp, 'Mon Feb 10 17:32:01 1997 PST'::timestamptz, '20011227T040506.789-08'::timestamptz, 'J2452271.5+08'::timestamptz, '2001-12-27 04:05:06 America/New_York'::timestamptz, '2001-12-27T04:05:06Z'::timestamptz, '1997-02-10 17:32:01 GMT+8'::timestamptz
> timestamp timestamp|timestamptz timestamptz|timestamptz timestamptz|timestamptz timestamptz|timestamptz timestamptz|timestamptz timestamptz|timestamptz timestamptz
> 1999-01-18 16:05:00|1997-02-11 01:32:01+00|2001-12-27 12:05:06.789+00|2001-12-27 04:00:00+00|2001-12-27 09:05:06+00|2001-12-27 04:05:06+00|1997-02-11 01:32:01+00
SELECT '12/27/2001 04:05:06.789-08'::timestamptz, '2001.12.27 04:05'::timestamp, 'J2452271T040506-08'::timestamptz, 'J2452271 04:05:06+08'::timestamptz, '20011227 040506+08'::timestamptz, 'J2452271-08'::timestamptz,'2001-12-27 24:00'::timestamp, '2001-12-27 23:59:60'::timestamp
> timestamptz timestamptz|timestamp timestamp|timestamptz timestamptz|timestamptz timestamptz|timestamptz timestamptz|timestamptz timestamptz|timestamp timestamp|timestamp timestamp
> 2001-12-27 12:05:06.789+00|2001-12-27 04:05:00|2001-12-27 12:05:06+00|2001-12-26 20:05:06+00|2001-12-26 20:05:06+00|2001-12-27 08:00:00+00|2001-12-28 00:00:00|2001-12-28 00:00:00
SELECT 'Thu, 21 Dec 2000 16:01:07 +0200'::timestamptz, '2000-01-01 12:00 MET DST'::timestamptz, '2011-03-27 03:00 MSK'::timestamptz, '2012-06-01 03:00 MSK'::timestamptz, '2000-06-01 12:00 CET'::timestamptz, '2000-06-01 12:00 PST8PDT'::timestamptz
> timestamptz timestamptz|timestamptz timestamptz|timestamptz timestamptz|timestamptz timestamptz|timestamptz timestamptz|timestamptz timestamptz
> 2000-12-21 14:01:07+00|2000-01-01 10:00:00+00|2011-03-26 23:00:00+00|2012-05-31 23:00:00+00|2000-06-01 11:00:00+00|2000-06-01 19:00:00+00
SELECT 'Thu 2000-12-21'::date
> ERROR 22007
SELECT '2000-12-21 Thu'::date
> date date
> 2000-12-21
SELECT '12:00 2000-12-21'::timestamp
> ERROR 22007
SELECT '18/1/1999'::date
> ERROR 22008
SELECT '1999-02-29'::date
> ERROR 22008
SELECT '1999-01-08 13:00 PM'::timestamp
> ERROR 22008
SELECT '1999-01-08 04:05 +16'::timestamptz
> ERROR 22009
SELECT '1999-01-08 04:05 Mars/Phobos'::timestamptz
> ERROR 22023
SELECT '1999-01-08 04:05 xyz'::timestamptz
> ERROR 22007
SELECT '1995-08-06 epoch'::timestamp
> ERROR 22007
SELECT 'Y2001M12D27H04MM05S06.789+08'::timestamptz
> ERROR 22007
SELECT 'today'::date = current_date, 'tomorrow 10:00'::timestamp = current_date + 1 + time '10:00', 'epoch'::timestamptz, '-infinity'::date
> ?column? bool|?column? bool|timestamptz timestamptz|date date
> t|t|1970-01-01 00:00:00+00|-infinity
SELECT '04:05:06.789'::time, '040506'::time, '4:05 PM'::time, '24:00'::time, 'allballs'::time, '04:05:06-08'::timetz, '040506-0830'::timetz, '2003-04-12 04:05:06 America/New_York'::timetz, 'T0405'::time, '23:59:59.9999999'::time, '04:05 PST'::timetz, '12:34:56.789'::time(1)
> time time|time time|time time|time time|time time|timetz timetz|timetz timetz|timetz timetz|time time|time time|timetz timetz|time time
> 04:05:06.789|04:05:06|16:05:00|24:00:00|00:00:00|04:05:06-08|04:05:06-08:30|04:05:06-04|04:05:00|24:00:00|04:05:00-08|12:34:56.8
SELECT '04:05 America/New_York'::timetz
> ERROR 22007
SELECT '25:00'::time
> ERROR 22008
SELECT time '23:00' + interval '2 hours', time '01:00' - time '03:00', date '2001-01-01' + timetz '04:00+02', timetz '01:00+02' < timetz '00:00+00', interval '-1 hour'::time, timezone('JST', timetz '23:00+00')
> ?column? time|?column? interval|?column? timestamptz|?column? bool|time time|timezone timetz
> 01:00:00|-02:00:00|2001-01-01 02:00:00+00|t|23:00:00|08:00:00+09
SELECT '2000-01-01 00:00:00.55'::timestamp(1), '1999-12-31 23:59:59.5'::timestamptz(0), '2020-02-02 02:02:02.123456'::timestamp(3)
> timestamp timestamp|timestamptz timestamptz|timestamp timestamp
> 2000-01-01 00:00:00.6|1999-12-31 23:59:59+00|2020-02-02 02:02:02.123
SET TimeZone = 'America/New_York'
SELECT '2024-03-10 02:30'::timestamptz, '2024-11-03 01:30'::timestamptz, date_trunc('hour', '2024-11-03 01:30-04'::timestamptz), date_trunc('day', '2024-11-03 23:30'::timestamptz), '2024-03-09 02:30'::timestamptz + '1 day', '1800-01-01'::timestamptz, '2024-03-10 02:30'::timetz, '1800-01-01 LMT'::timestamptz
> timestamptz timestamptz|timestamptz timestamptz|date_trunc timestamptz|date_trunc timestamptz|?column? timestamptz|timestamptz timestamptz|timetz timetz|timestamptz timestamptz
> 2024-03-10 03:30:00-04|2024-11-03 01:30:00-05|2024-11-03 01:00:00-04|2024-11-03 00:00:00-04|2024-03-10 03:30:00-04|1800-01-01 00:00:00-04:56:02|02:30:00-05|1800-01-01 00:00:00-04:56:02
SELECT timezone('Europe/Berlin', timestamp '2024-10-27 02:30'), timezone('UTC+3', timestamptz '2024-01-01 00:00Z'), timezone('-03:30', timestamptz '2024-01-01 00:00Z'), timezone(interval '-8:00', timestamp '2024-01-01'), date_add('2021-10-31 00:00+02', '1 day', 'Europe/Warsaw'), date_trunc('day', timestamptz '2001-02-16 20:38:40+00', 'Australia/Sydney')
> timezone timestamptz|timezone timestamp|timezone timestamp|timezone timestamptz|date_add timestamptz|date_trunc timestamptz
> 2024-10-26 21:30:00-04|2023-12-31 21:00:00|2024-01-01 03:30:00|2024-01-01 03:00:00-05|2021-10-31 19:00:00-04|2001-02-16 08:00:00-05
-- The recording driver needs DateStyle ISO between its statements.
SELECT set_config('DateStyle', 'Postgres', true), set_config('TimeZone', 'America/New_York', true), timestamptz '2024-07-04 12:00:01.5Z'::text, timestamp '0044-03-15 12:00 BC'::text, concat('04/07/2024')::date::text
> set_config text|set_config text|text text|text text|concat text
> Postgres, MDY|America/New_York|Thu Jul 04 08:00:01.5 2024 EDT|Fri Mar 15 12:00:00 0044 BC|04-07-2024
SELECT set_config('DateStyle', 'SQL, DMY', true), set_config('TimeZone', 'Asia/Kathmandu', true), timestamptz '2024-07-04 12:00:01.5Z'::text, timestamp '0044-03-15 12:00 BC'::text, concat('04/07/2024')::date::text
> set_config text|set_config text|text text|text text|concat text
> SQL, DMY|Asia/Kathmandu|04/07/2024 17:45:01.5 +0545|15/03/0044 12:00:00 BC|04/07/2024
SELECT set_config('DateStyle', 'German', true), set_config('TimeZone', 'Europe/London', true), timestamptz '2024-07-04 12:00:01.5Z'::text, timestamp '0044-03-15 12:00 BC'::text, concat('04/07/2024')::date::text
> set_config text|set_config text|text text|text text|concat text
> German, DMY|Europe/London|04.07.2024 13:00:01.5 BST|15.03.0044 12:00:00 BC|04.07.2024
SELECT set_config('DateStyle', 'SQL', true), set_config('TimeZone', '-7.5', true), timestamptz '2024-07-04 12:00:01.5Z'::text, timestamp '0044-03-15 12:00 BC'::text, concat('04/07/2024')::date::text
> set_config text|set_config text|text text|text text|concat text
> SQL, MDY|<-07:30>+07:30|07/04/2024 04:30:01.5 -07:30|03/15/0044 12:00:00 BC|04/07/2024
SET TimeZone = 'UTC'
SET IntervalStyle = sql_standard
SELECT interval '1-2', interval '-1 2:03:04', interval '1 year -1 day 1 sec', interval '0', interval '-0.5 sec'
> interval interval|interval interval|interval interval|interval interval|interval interval
> 1-2|-1 2:03:04|+1-0 -1 +0:00:01|0|-0:00:00.5
SET IntervalStyle = iso_8601
SELECT interval '1 year 2 mons -3 days 4:05:06.5', interval '0'
> interval interval|interval interval
> P1Y2M-3DT4H5M6.5S|PT0S
SET IntervalStyle = postgres_verbose
SELECT interval '-1 year 2 mons -3 days 4:05:06.5', interval '1 sec', interval '0', interval '1 min -61 sec', interval '1 day -1 sec'
> interval interval|interval interval|interval interval|interval interval|interval interval
> @ 10 mons 3 days -4 hours -5 mins -6.5 secs ago|@ 1 sec|@ 0|@ 1 sec ago|@ 1 day -1 sec
RESET IntervalStyle
SET bytea_output = escape
SELECT '\x005c41ff'::bytea
> bytea bytea
> \000\\A\377
RESET bytea_output
SET extra_float_digits = 0
SELECT 0.1::float8 + 0.2, 1.1::real * 1.1::real, 1e15::float8
> ?column? float8|?column? float4|float8 float8
> 0.3|1.21|1e+15
RESET extra_float_digits
SELECT interval 'infinity' * -2, interval '1 day' * 'inf'::float8, timestamp '2000-01-01' + interval '-infinity', timestamp 'infinity' - timestamp '2000-01-01', isfinite(interval 'infinity'), -interval 'infinity', date_part('day', interval 'infinity'), date_part('month', interval 'infinity')
> ?column? interval|?column? interval|?column? timestamp|?column? interval|isfinite bool|?column? interval|date_part float8|date_part float8
> -infinity|infinity|-infinity|infinity|f|-infinity|Infinity|null
SELECT interval 'infinity' - interval 'infinity'
> ERROR 22008
SELECT justify_interval('1 mon -1 hour'), justify_days('-35 days'), justify_hours('1 day -25 hours'), age(timestamp '2001-04-10', timestamp '1957-06-13'), age(timestamp '2000-01-31', timestamp '2000-03-01 00:00:01')
> justify_interval interval|justify_days interval|justify_hours interval|age interval|age interval
> 29 days 23:00:00|-1 mons -5 days|-01:00:00|43 years 9 mons 27 days|-1 mons -1 days -00:00:01
SELECT date_part('epoch', interval '1 year 1 mon 1 day 1.5 sec'), date_part('quarter', interval '-5 mons'), date_part('week', interval '20 days'), date_part('timezone_hour', timetz '01:00-04:30'), date_part('julian', timestamp '2000-01-01 18:00'), date_part('century', date '0001-01-01 BC'), date_part('isoyear', date '2005-01-01')
> date_part float8|date_part float8|date_part float8|date_part float8|date_part float8|date_part float8|date_part float8
> 34236001.5|-2|2|-4|2451545.75|-1|2004
SELECT date_part('fortnight', now())
> ERROR 22023
SELECT date_part('day', time '01:00')
> ERROR 0A000
SELECT date_trunc('week', timestamp '2024-02-29 13:00'), date_trunc('century', timestamp '0055-08-10 BC'), date_trunc('decade', timestamp '0002-12-31 BC'), date_trunc('hour', interval '1 day 2:03'), date_bin('15 min', timestamp '2020-02-11 15:44:17', '2021-01-01 00:02')
> date_trunc timestamp|date_trunc timestamp|date_trunc timestamp|date_trunc interval|date_bin timestamp
> 2024-02-26 00:00:00|0100-01-01 00:00:00 BC|0011-01-01 00:00:00 BC|1 day 02:00:00|2020-02-11 15:32:00
SELECT make_date(-44, 3, 15), make_time(8, 15, 23.5), make_timestamptz(2013, 7, 15, 8, 15, 23.5, '+2'), make_timestamptz(2013, 7, 15, 8, 15, 23.5, 'EST'), make_interval(1, 2, 3, 4, 5, 6, 7.5), to_timestamp(1284352323.5)
> make_date date|make_time time|make_timestamptz timestamptz|make_timestamptz timestamptz|make_interval interval|to_timestamp timestamptz
> 0044-03-15 BC|08:15:23.5|2013-07-15 06:15:23.5+00|2013-07-15 13:15:23.5+00|1 year 2 mons 25 days 05:06:07.5|2010-09-13 04:32:03.5+00
SELECT * FROM generate_series(timestamp '2024-01-31', '2024-04-30', '1 month')
> generate_series timestamp
> 2024-01-31 00:00:00
> 2024-02-29 00:00:00
> 2024-03-29 00:00:00
> 2024-04-29 00:00:00
SELECT to_char(timestamptz '2024-02-03 16:05:06.789', 'FMDay, DDth Mon YYYY HH12:MI:SS.MS am TZ OF "Q"Q IYYY-IW-ID DDD J CC RM Y,YYY FF2 Month|')
> to_char text
> Saturday, 03rd Feb 2024 04:05:06.789 pm UTC +00 Q1 2024-05-6 034 2460344 21 II   2,024 78 February |
SELECT to_char(interval '1 year 2 mons 3 days 100:05:06', 'YYYY MM DD HH24 HH MI SS'), to_char(time '13:14', 'HH12 PM'), to_char(date '2024-01-02', 'YY/mm/dd')
> to_char text|to_char text|to_char text
> 0001 02 03 100 04 05 06|01 PM|24/01/02
SELECT to_timestamp('05 Dec 2000', 'DD Mon YYYY'), to_timestamp('2000+   JUN', 'YYYY  MON'), to_timestamp('20000102 3:04 pm', 'YYYYMMDD HH:MI am'), to_timestamp('2011-12-18 11:38 -05:20', 'YYYY-MM-DD HH12:MI TZH:TZM'), to_timestamp('2011-12-18 11:38 EST', 'YYYY-MM-DD HH24:MI TZ'), to_timestamp('12.3', 'SS.MS'), to_timestamp('2018-11-02 12:34:56.1299', 'YYYY-MM-DD HH24:MI:SS.FF2')
> to_timestamp timestamptz|to_timestamp timestamptz|to_timestamp timestamptz|to_timestamp timestamptz|to_timestamp timestamptz|to_timestamp timestamptz|to_timestamp timestamptz
> 2000-12-05 00:00:00+00|2000-06-01 00:00:00+00|2000-01-02 15:04:00+00|2011-12-18 16:58:00+00|2011-12-18 16:38:00+00|0001-01-01 00:00:12.3+00 BC|2018-11-02 12:34:56.13+00
SELECT to_date('2006-42-4', 'IYYY-IW-ID'), to_date('2005 364', 'YYYY DDD'), to_date('95', 'YY'), to_date('44-02-01 BC', 'YYYY-MM-DD BC'), to_date('3 4 21 01', 'W MM CC YY'), to_date('2458872', 'J'), to_date('1,582nd VIII 21', 'Y,YYYth FMRM DD'), to_date('-44-02-01', 'YYYY-MM-DD'), to_date('0000-02-01','YYYY-MM-DD')
> to_date date|to_date date|to_date date|to_date date|to_date date|to_date date|to_date date|to_date date|to_date date
> 2006-10-19|2005-12-30|1995-01-01|0044-02-01 BC|2001-04-15|2020-01-23|1582-08-21|0044-02-01 BC|0001-02-01 BC
SELECT to_timestamp('15 "text between quote marks" 98 54 45', E'HH24 "\\"text between quote marks\\"" YY MI SS'), to_timestamp('My birthday-> Year: 1976, Month: May, Day: 16', '"My birthday-> Year:" YYYY, "Month:" FMMonth, "Day:" DD'), to_timestamp('2000 -10', 'YYYY TZH'), to_timestamp('1997 BC 11 16', 'YYYY BC MM DD'), to_timestamp('2000January09Sunday', 'YYYYFMMonthDDFMDay')
> to_timestamp timestamptz|to_timestamp timestamptz|to_timestamp timestamptz|to_timestamp timestamptz|to_timestamp timestamptz
> 1998-01-01 15:54:45+00|1976-05-16 00:00:00+00|2000-01-01 10:00:00+00|1997-11-16 00:00:00+00 BC|2000-01-09 00:00:00+00
SELECT to_date('2016-02-30', 'YYYY-MM-DD')
> ERROR 22008
SELECT to_timestamp('19971', 'YYYYMMDD')
> ERROR 22007
SELECT to_timestamp('199711xy', 'YYYYMMDD')
> ERROR 22007
SELECT to_timestamp('2005527', 'YYYYIWID')
> ERROR 22007
SELECT to_timestamp('2016-06-13 25:00:00', 'YYYY-MM-DD HH24:MI:SS')
> ERROR 22008
SELECT to_timestamp('97/Feb/16', 'YYMonDD')
> ERROR 22007
SELECT to_timestamp('2000 JUN', 'FXYYYY  MON')
> ERROR 22007
