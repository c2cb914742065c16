-- Fields give a bare number its unit, and cut off what is below them.
SELECT interval '3' day, interval '3' year, interval '1-2' year to month, interval '90' minute
> interval interval|interval interval|interval interval|interval interval
> 3 days|3 years|1 year 2 mons|01:30:00
SELECT interval '1 2:03:04.5678' day to second(3), interval '1 2:03:04' day to hour
> interval interval|interval interval
> 1 day 02:03:04.568|1 day 02:00:00
SELECT interval '2:03' minute to second, interval '2:03' hour to minute, interval(1) '1.25'
> interval interval|interval interval|interval interval
> 00:02:03|02:03:00|00:00:01.3
SELECT '3'::interval day, '1.6'::interval second(0), CAST('14 mons 3 days' AS interval year)
> interval interval|interval interval|interval interval
> 3 days|00:00:02|1 year
SELECT '3'::text::interval day, (interval '1 day 01:02:03')::interval hour
> interval interval|interval interval
> 00:00:00|1 day 01:00:00
SELECT interval '1' day to year
> ERROR 42601
SELECT interval '1' week
> week interval
> 00:00:01
-- The standard's forms
SELECT '2 03:00:00'::interval, '1-2'::interval, '-1-2 +3 -4:05:06'::interval, '1:2.5'::interval
> interval interval|interval interval|interval interval|interval interval
> 2 days 03:00:00|1 year 2 mons|-1 years -2 mons +3 days -04:05:06|00:01:02.5
SELECT '1-12'::interval
> ERROR 22015
SELECT '1:60'::interval
> ERROR 22015
-- Units, fractions and ago
SELECT interval '@ 1 decade 1.5 mons 2 weeks ago', interval '1h30m', interval '1.75 years'
> interval interval|interval interval|interval interval
> -10 years -1 mons -29 days|01:30:00|1 year 9 mons
SELECT interval '0.5 millenniums 2 centuries', interval '1.5 ms 1 us', interval '3 4 hours'
> interval interval|interval interval|interval interval
> 700 years|00:00:00.001501|3 days 04:00:00
SELECT interval '1 day 1 day'
> ERROR 22007
SELECT interval '1 hour 01:00'
> ERROR 22007
SELECT interval '1 2'
> ERROR 22007
SELECT interval '1 day ago 2 hours'
> ERROR 22007
SELECT interval 'day'
> ERROR 22007
SELECT interval '2147483648 days'
> ERROR 22015
SELECT interval '178956971 years'
> ERROR 22008
SELECT interval '-9223372036854775808 us'
> interval interval
> -2562047788:00:54.775808
-- ISO 8601
SELECT interval 'P1Y2M3DT4H5M6.5S', interval 'P0.5W', interval 'PT-90M'
> interval interval|interval interval|interval interval
> 1 year 2 mons 3 days 04:05:06.5|3 days 12:00:00|-01:30:00
SELECT interval 'P0001-02-03T04:05:06', interval 'P00010203T040506'
> interval interval|interval interval
> 1 year 2 mons 3 days 04:05:06|1 year 2 mons 3 days 04:05:06
SELECT interval 'P1H'
> ERROR 22007
-- Arithmetic
SELECT interval '49 mons' / 49, interval '1 mon 1 day' * 0.3, -interval '9007199254740993 us'
> ?column? interval|?column? interval|?column? interval
> 1 mon|9 days 07:12:00|-2501999:47:34.740993
SELECT interval '1 day' / 0
> ERROR 22012
