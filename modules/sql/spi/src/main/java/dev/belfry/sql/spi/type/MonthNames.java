package dev.belfry.sql.spi.type;

import com.google.common.base.Ascii;
import java.util.regex.Pattern;

/** The English names of months and weekdays that a date may have. */
final class MonthNames {
  static final String PATTERN =
      "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
          + "|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?";

  static final String WEEKDAYS =
      "(?:sun|mon|fri)(?:day)?|tue(?:s|sday)?|wed(?:s|nesday)?|thu(?:r|rs|rsday)?|sat(?:urday)?";

  private static final Pattern MONTH = Pattern.compile(PATTERN);
  private static final Pattern WEEKDAY = Pattern.compile(WEEKDAYS);

  private MonthNames() {}
  /** From 1; 0 if the word is no month. */
  static int month(String word) {
    return MONTH.matcher(word).matches()
        ? "jan feb mar apr may jun jul aug sep oct nov dec".indexOf(word.substring(0, 3)) / 4 + 1
        : 0;
  }

  static boolean isWeekday(String word) {
    return WEEKDAY.matcher(word).matches();
  }
  /** Such as {@code Jan} or {@code Mon}. */
  static String abbreviate(Enum<?> monthOrDay) {
    return monthOrDay.name().charAt(0) + Ascii.toLowerCase(monthOrDay.name().substring(1, 3));
  }
}
