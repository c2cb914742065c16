package dev.belfry.sql.time;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.collect.ImmutableList;
import com.google.common.math.IntMath;
import dev.belfry.api.BelfryException;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.TimePrinter;
import dev.belfry.sql.time.TimeTemplate.Field;
import dev.belfry.sql.time.TimeTemplate.Item;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.JulianFields;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Fills a template with the fields of a timestamp or of an interval.
 *
 * @param date null for an interval, which has no place in the calendar
 */
record TemplateWriter(
    @Nullable LocalDate date,
    int year,
    int month,
    int day,
    long micros,
    int offset,
    Supplier<String> zoneName) {
  static final ImmutableList<String> ROMAN_MONTHS =
      ImmutableList.of("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII");

  static TemplateWriter of(LocalDateTime time, int offset, Supplier<String> zoneName) {
    return new TemplateWriter(
        time.toLocalDate(),
        time.get(ChronoField.YEAR_OF_ERA),
        time.getMonthValue(),
        time.getDayOfMonth(),
        TimeOfDay.of(time).micros(),
        offset,
        zoneName);
  }

  static TemplateWriter of(Interval span) {
    return new TemplateWriter(
        null, span.months() / 12, span.months() % 12, span.days(), span.micros(), 0, () -> "");
  }

  String write(TimeTemplate template) {
    StringBuilder out = new StringBuilder();
    for (Item item : template.items()) {
      Field field = item.field();
      out.append(
          field == null ? item.text() : field.isNumber() ? number(field, item) : word(field, item));
    }
    return out.toString();
  }

  private String word(Field field, Item item) {
    String word = switch (field) {
      case ERA -> calendar().getYear() > 0 ? "AD" : "BC";
      case ERA_WITH_POINTS -> calendar().getYear() > 0 ? "A.D." : "B.C.";
      case MERIDIEM -> hours() % 24 < 12 ? "AM" : "PM";
      case MERIDIEM_WITH_POINTS -> hours() % 24 < 12 ? "A.M." : "P.M.";
      case DAY -> padded(calendar().getDayOfWeek().name(), 9, item);
      case DY -> calendar().getDayOfWeek().name().substring(0, 3);
      case MONTH -> padded(calendar().getMonth().name(), 9, item);
      case MON -> calendar().getMonth().name().substring(0, 3);
      case RM ->
        month == 0 && year == 0
            ? ""
            : padded(
                ROMAN_MONTHS.get(
                    month == 0 ? (year < 0 ? 0 : 11) : month < 0 ? 12 + month : month - 1),
                4,
                item);
      case TZ -> zoned(zoneName.get());
      case TZH -> zoned(TimePrinter.offset(offset).substring(0, 3));
      case OF ->
        zoned(TimePrinter.offset(offset / 60 * 60))
            .replaceFirst(item.trimmed() ? "(?<=[-+])0" : "^", "");
      default -> "";
    };
    if (Ascii.isLowerCase(item.text().charAt(0))) {
      return Ascii.toLowerCase(word);
    }
    return Ascii.isLowerCase(item.text().charAt(1))
        ? word.charAt(0) + Ascii.toLowerCase(word.substring(1))
        : word;
  }

  private String number(Field field, Item item) {
    long fraction = micros % Interval.MICROS_PER_SECOND;
    String digits = switch (field) {
      case HH24 -> digits(hours(), 2, item);
      case HH12 -> digits(hours() % 12 == 0 ? 12 : hours() % 12, 2, item);
      case MI -> digits(micros / Interval.MICROS_PER_MINUTE % 60, 2, item);
      case SS -> digits(micros / Interval.MICROS_PER_SECOND % 60, 2, item);
      case SSSS -> Long.toString(micros / Interval.MICROS_PER_SECOND);
      case MS -> fraction(fraction, 3);
      case US -> fraction(fraction, 6);
      case FF1, FF2, FF3, FF4, FF5, FF6 -> fraction(fraction, field.name().charAt(2) - '0');
      case TZM -> zoned(Strings.padStart(Integer.toString(Math.abs(offset) / 60 % 60), 2, '0'));
      case MM -> digits(month, 2, item);
      case DD -> day < 0 ? Integer.toString(day) : digits(day, 2, item);
      case DDD -> digits(dayOfYear(), 3, item);
      case IDDD -> digits((isoWeek() - 1) * 7L + calendar().getDayOfWeek().getValue(), 3, item);
      case D -> Integer.toString(calendar().getDayOfWeek().getValue() % 7 + 1);
      case ID -> Integer.toString(calendar().getDayOfWeek().getValue());
      case WW -> digits((dayOfYear() - 1) / 7 + 1, 2, item);
      case IW -> digits(isoWeek(), 2, item);
      case W -> Integer.toString((day - 1) / 7 + 1);
      case Q -> month == 0 ? "" : Integer.toString((month - 1) / 3 + 1);
      case CC ->
        digits(date == null ? year / 100 : Extraction.ofDate(TimeField.CENTURY, date), 2, item);
      case J -> Long.toString(calendar().getLong(JulianFields.JULIAN_DAY));
      case Y_YYY -> year / 1000 + "," + Strings.padStart(Integer.toString(year % 1000), 3, '0');
      case IYYY, IYY, IY, I ->
        lastDigits(Math.abs(Extraction.ofDate(TimeField.ISOYEAR, calendar())), field, item);
      default -> lastDigits(year, field, item);
    };
    return item.ordinal().isEmpty() || digits.isEmpty()
        ? digits
        : digits + ordinalSuffix(digits, item.ordinal());
  }

  private static String ordinalSuffix(String digits, String spelled) {
    int last = digits.matches(".*1\\d") ? 0 : digits.charAt(digits.length() - 1) - '0';
    String suffix = last == 1 ? "st" : last == 2 ? "nd" : last == 3 ? "rd" : "th";
    return spelled.equals("TH") ? Ascii.toUpperCase(suffix) : suffix;
  }

  private static String lastDigits(long value, Field field, Item item) {
    int width = field.name().length();
    return digits(width == 4 ? value : value % IntMath.pow(10, width), width, item);
  }

  private static String digits(long value, int width, Item item) {
    return (value < 0 ? "-" : "")
        + Strings.padStart(Long.toString(Math.abs(value)), item.trimmed() ? 0 : width, '0');
  }

  private static String fraction(long micros, int width) {
    long value = micros / IntMath.pow(10, 6 - width);
    return (value < 0 ? "-" : "")
        + Strings.padStart(Long.toString(Math.abs(value)), value < 0 ? width - 1 : width, '0');
  }

  private static String padded(String name, int width, Item item) {
    return item.trimmed() ? name : Strings.padEnd(name, width, ' ');
  }

  private long hours() {
    return micros / Interval.MICROS_PER_HOUR;
  }

  private long dayOfYear() {
    return date == null
        ? (year * 12L + month) * Interval.DAYS_PER_MONTH + day
        : date.getDayOfYear();
  }

  private int isoWeek() {
    return calendar().get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
  }

  private LocalDate calendar() {
    if (date == null) {
      throw lackedByIntervals();
    }
    return date;
  }

  private String zoned(String field) {
    if (date == null) {
      throw lackedByIntervals();
    }
    return field;
  }

  private static BelfryException lackedByIntervals() {
    return SqlError.BAD_DATETIME.because("the template has a field that an interval lacks");
  }
}
