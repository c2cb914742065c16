package dev.belfry.shell.csv;

import dev.belfry.api.Type;
import dev.belfry.shell.text.Values;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Dates as a spreadsheet keeps them: a count of days, with the time of day as its fraction. */
final class SerialDates {
  /** Day 0 of the usual system, for every date after February 1900. */
  private static final LocalDate EPOCH = LocalDate.of(1899, 12, 30);

  private static final int SECONDS_PER_DAY = 86_400;

  /** Five digits span 1927 to 2173, and cannot be a year or a date written without marks. */
  private static final Pattern SERIAL = Pattern.compile("([1-9]\\d{4})(?:[.,](\\d{1,20}))?");

  private static final Pattern DATE_NAME = Pattern.compile(
      "(?iu)(?:^|[^\\p{L}])(?:day|time|when|due|dob|dt|born|data|fecha|created|updated|modified|start|end)(?:$|[^\\p{L}])"
          + "|(?<!up|candi|vali|man)date|datum|timestamp|birthday|deadline|expir|ed_(?:on|at)$");

  private SerialDates() {}

  static boolean isSuggestedBy(String columnName) {
    return DATE_NAME.matcher(columnName).find();
  }

  /** Whether a text would be a day from 1927 to 2064. */
  static boolean isLikely(String text) {
    return SERIAL.matcher(text).matches() && text.charAt(0) < '6';
  }

  /**
   * A date or timestamp, to the second. Null if the text is no serial, or a date would lose its
   * time.
   */
  static @Nullable Object parse(Type type, String text) {
    Matcher serial = SERIAL.matcher(Values.strip(text));
    if (!serial.matches()) {
      return null;
    }
    double fraction = serial.group(2) == null ? 0 : Double.parseDouble("0." + serial.group(2));
    LocalDateTime time = EPOCH
        .plusDays(Long.parseLong(serial.group(1)))
        .atStartOfDay()
        .plusSeconds(Math.round(fraction * SECONDS_PER_DAY));
    if (type == Type.DATE) {
      return fraction == 0 ? time.toLocalDate() : null;
    }
    return time;
  }
}
