package dev.belfry.sql.spi.type;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static dev.belfry.sql.spi.type.Types.DATE;

import com.google.common.base.Ascii;
import dev.belfry.api.BelfryException;
import dev.belfry.sql.spi.error.SqlError;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;

/** Reads a date or time that is spelled year first: day, then time, zone and era, all optional. */
final class TimeParser {
  private static final int MAX_OFFSET_HOURS = 15;
  private static final long MICROS_PER_DAY = 86_400_000_000L;

  /** In a time these are offsets in hours, though some also name a zone that has summer time. */
  private static final Map<String, Integer> ABBREVIATIONS =
      Map.of("Z", 0, "WET", 0, "WEST", 1, "CET", 1, "CEST", 2, "MET", 1, "EET", 2, "EEST", 3);

  private final SqlType type;
  private final String text;
  private int at;
  private int year;
  private int month;
  private int day;
  private long microOfDay;
  private ZoneId zone;
  private boolean hasZone;
  private boolean hasEra;

  private TimeParser(SqlType type, String text, ZoneId zone) {
    this.type = type;
    this.text = text;
    this.zone = zone;
  }

  static Object parse(SqlType type, String text, TextContext context) {
    String trimmed = StoredType.SPACES.trimFrom(text);
    if (trimmed.isEmpty() || !isDigit(trimmed.charAt(0))) {
      return parseWord(type, trimmed, context);
    }
    return new TimeParser(type, trimmed, context.zone()).read();
  }

  private static Object parseWord(SqlType type, String word, TextContext context) {
    Instant instant = switch (Ascii.toLowerCase(word)) {
      case "infinity", "+infinity" -> Instant.MAX;
      case "-infinity" -> Instant.MIN;
      case "epoch" -> Instant.EPOCH;
      case "now" -> context.now();
      default -> throw invalid(type, word);
    };
    ZoneId shownIn = instant.equals(Instant.EPOCH) ? ZoneOffset.UTC : context.zone();
    return Times.convert(instant, type, shownIn);
  }

  private Object read() {
    readDay();
    if (accept('T') || accept('t') || (skipSpaces() && atDigit())) {
      readTime();
    }
    while (at < text.length()) {
      skipSpaces();
      readSuffix();
    }
    LocalDate date;
    try {
      date = LocalDate.of(year, month, day);
    } catch (DateTimeException e) {
      throw outOfRange();
    }
    if (type == DATE) {
      return Times.checked(date);
    }
    LocalDateTime time = date.atStartOfDay().plusNanos(microOfDay * 1000);
    return Times.convert(time, type, zone);
  }

  private void readDay() {
    year = readNumber(8);
    int yearDigits = at;
    if (yearDigits == 8 && !text.startsWith("-", at)) {
      month = year / 100 % 100;
      day = year % 100;
      year /= 10_000;
    } else {
      char separator = at < text.length() ? text.charAt(at++) : ' ';
      if (yearDigits < 3 || "-/.".indexOf(separator) < 0) {
        throw invalid(type, text);
      }
      month = readNumber(2);
      expect(separator);
      day = readNumber(2);
    }
    if (year == 0) {
      throw outOfRange();
    }
  }

  private void readTime() {
    int hour = readNumber(2);
    expect(':');
    int minute = readNumber(2);
    boolean hasSeconds = accept(':');
    int second = hasSeconds ? readNumber(2) : 0;
    if (!hasSeconds && text.startsWith(".", at)) { // only seconds can have a fraction
      second = minute;
      minute = hour;
      hour = 0;
    }
    microOfDay = (hour * 3600L + minute * 60L + second) * 1_000_000;
    if (accept('.')) {
      int start = at;
      while (atDigit()) {
        at++;
      }
      microOfDay += (long) Math.rint(Double.parseDouble("0." + text.substring(start, at)) * 1e6);
    }
    if (minute > 59 || second > 60 || microOfDay > MICROS_PER_DAY) {
      throw outOfRange();
    }
  }

  private void readSuffix() {
    if (accept('+') || accept('-')) {
      hasZone = once(hasZone);
      readOffset(text.charAt(at - 1) == '-' ? -1 : 1);
      return;
    }
    int end = text.indexOf(' ', at);
    String word = text.substring(at, end < 0 ? text.length() : end);
    at += word.length();
    boolean beforeChrist = Ascii.equalsIgnoreCase(word, "BC");
    if (beforeChrist || Ascii.equalsIgnoreCase(word, "AD")) {
      hasEra = once(hasEra);
      year = beforeChrist ? 1 - year : year;
    } else {
      hasZone = once(hasZone);
      zone = zoneNamed(word);
    }
  }

  private ZoneId zoneNamed(String word) {
    Integer hours = ABBREVIATIONS.get(Ascii.toUpperCase(word));
    return hours != null
        ? ZoneOffset.ofHours(hours)
        : Times.findZone(word)
            .orElseThrow(() -> word.contains("/")
                ? SqlError.BAD_PARAMETER.because("there is no time zone " + quote(word))
                : invalid(type, text));
  }

  private boolean once(boolean alreadyGiven) {
    if (alreadyGiven) {
      throw invalid(type, text);
    }
    return true;
  }

  private void readOffset(int sign) {
    int start = at;
    int hours = readNumber(4);
    int minutes = 0;
    int seconds = 0;
    if (at - start > 2) {
      minutes = hours % 100;
      hours /= 100;
    } else if (accept(':')) {
      minutes = readNumber(2);
      seconds = accept(':') ? readNumber(2) : 0;
    }
    if (hours > MAX_OFFSET_HOURS || minutes > 59 || seconds > 59) {
      throw SqlError.BAD_ZONE_OFFSET.because("the offset in " + quote(text) + " is out of range");
    }
    zone = ZoneOffset.ofTotalSeconds(sign * (hours * 3600 + minutes * 60 + seconds));
  }

  private int readNumber(int maxDigits) {
    int start = at;
    int value = 0;
    while (atDigit()) {
      if (at - start == maxDigits) {
        throw outOfRange();
      }
      value = value * 10 + text.charAt(at++) - '0';
    }
    if (at == start) {
      throw invalid(type, text);
    }
    return value;
  }

  private boolean skipSpaces() {
    int start = at;
    while (at < text.length() && text.charAt(at) == ' ') {
      at++;
    }
    return at > start;
  }

  private boolean accept(char wanted) {
    boolean found = at < text.length() && text.charAt(at) == wanted;
    at += found ? 1 : 0;
    return found;
  }

  private void expect(char wanted) {
    if (!accept(wanted)) {
      throw invalid(type, text);
    }
  }

  private boolean atDigit() {
    return at < text.length() && isDigit(text.charAt(at));
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  private BelfryException outOfRange() {
    return SqlError.DATETIME_OUT_OF_RANGE.because("a field of " + quote(text) + " is out of range");
  }

  private static BelfryException invalid(SqlType type, String text) {
    return SqlError.BAD_DATETIME.because(
        quote(text) + " is not a valid " + type + "; spell it like 2024-02-29 13:45:00");
  }
}
