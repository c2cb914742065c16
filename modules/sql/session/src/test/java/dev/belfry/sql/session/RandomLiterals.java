package dev.belfry.sql.session;

import java.util.SplittableRandom;

/**
 * StatementRunner of one interval, time or number, put together from likely and unlikely pieces.
 */
final class RandomLiterals {
  private final SplittableRandom random;

  RandomLiterals(long seed) {
    random = new SplittableRandom(seed);
  }

  String query() {
    return "SELECT "
        + switch (random.nextInt(8)) {
          case 0, 1, 2 -> "interval '%s' %s".formatted(interval(), fields());
          case 3 -> "interval '%s'".formatted(isoInterval());
          case 4 ->
            "interval '%s' %s %s".formatted(interval(), pick("*,/"), pick("3,7,0.3,49,-1.5,0"));
          case 5 -> "'%s'::%s".formatted(number(), pick("int2,int8,numeric,float8,bool"));
          default ->
            "%s '%s' %s"
                .formatted(
                    pick("date,timestamp,timestamptz,timestamptz"),
                    time(),
                    pick(",,,+ interval '1 mon 1 day',- interval '1 day 1:00'"));
        };
  }

  private String interval() {
    StringBuilder text = new StringBuilder(pick(",,,,@ "));
    for (int parts = random.nextInt(1, 4); parts > 0; parts--) {
      text.append(pick(",,,,-,+,- "))
          .append(
              random.nextInt(3) == 0
                  ? pick(
                      "1-2,1-12,0-11,3:04,3:04:05,3:04.5,25:60,1:2:60,0:0:0.0000005,4:5:6.789,1:")
                  : quantity()
                      + pick(" , , ,")
                      + pick(",,day,days,d,h,hour,min,m,s,sec,ms,us,week,mon,"
                          + "year,y,decade,century,millenniums,microseconds,quarter"))
          .append(pick(" , , , ,"));
    }
    return text + pick(",,,,, ago");
  }

  private String isoInterval() {
    StringBuilder text = new StringBuilder("P");
    for (int parts = random.nextInt(5); parts > 0; parts--) {
      text.append(
          random.nextInt(3) == 0
              ? pick("T,T,T,0001-02-03,00010203,T04:05:06,T040506.5,1-2,T4:5.5")
              : pick(",,-") + quantity() + pick("Y,M,W,D,H,M,S,"));
    }
    return text.toString();
  }

  private String quantity() {
    return pick("0,1,2,3,15,100,1.5,.25,2.,0.0000015,33.333,2147483647,9223372036854775807");
  }

  private String fields() {
    return pick(",,,,,year,month,day,hour,minute,second,second(1),year to month,day to hour,"
        + "day to minute,day to second(3),hour to minute,hour to second,minute to second");
  }

  private String time() {
    return pick("2024-03-10,2024-11-03,2024-02-10,2024-07-01,20240701,2024/7/1,2024.07.01,"
            + "0099-01-01,999-1-2,2024-13-01,1883-11-18,2024-366,12345-06-07")
        + pick(
            ",, 02:30, 01:30:00,T12:30:15.1234565, 12:30.5, 24:00, 23:59:60, 1:2:3, 12, 12:30:15.")
        + pick(",,,Z,+02, -0330,+5:30,+123, UTC, GMT+3, CET, EET, MET, WET, EST, CEST, Etc/GMT+3,"
            + " Europe/Paris, EST5EDT, Japan, UTC-2:30, +16, PM")
        + pick(",,,,,,, BC, AD, +01");
  }

  private String number() {
    return pick(",,, ,-,+,\t")
        + pick("0,1,007,32768,1.5,.5,5.,1e3,1E-400,1_000,0x1F,0b11,1d,1f,NaN,inf,t,of,1 2")
        + pick(",,,, ,\u0001");
  }

  private String pick(String choices) {
    String[] all = choices.split(",", -1);
    return all[random.nextInt(all.length)];
  }
}
