package dev.belfry.sql.time;

import com.google.common.base.CharMatcher;
import com.google.common.math.IntMath;
import dev.belfry.sql.spi.type.TextContext;
import dev.belfry.sql.spi.type.Zones;
import dev.belfry.sql.time.TimeTemplate.Field;
import dev.belfry.sql.time.TimeTemplate.Item;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.Month;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes the fields of a template from a text. Unless FX says otherwise, spaces around fields are
 * skipped, and a separator stands for any one or for none.
 */
final class TemplateReader {
  private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');
  private static final CharMatcher LETTER =
      CharMatcher.inRange('a', 'z').or(CharMatcher.inRange('A', 'Z'));
  private static final CharMatcher SEPARATOR =
      CharMatcher.inRange('!', '~').and(DIGIT.or(LETTER).negate());
  private static final CharMatcher SPACE = CharMatcher.anyOf(" \t\n\r\f\u000b");

  private final String text;
  private final TemplateFields fields;
  private final TextContext context;
  private int at;
  private boolean exact;

  /** How many more characters were skipped since the last field than the template had. */
  private int surplus;

  private TemplateReader(String text, TextContext context) {
    this.text = text;
    this.context = context;
    this.fields = new TemplateFields(text);
  }

  static TemplateFields read(String text, TimeTemplate template, TextContext context) {
    TemplateReader reader = new TemplateReader(text, context);
    List<Item> items = template.items();
    for (int i = 0; i < items.size() && reader.at < text.length(); i++) {
      reader.read(items.get(i), i + 1 < items.size() ? items.get(i + 1) : null, i == 0);
    }
    return reader.fields;
  }

  private void read(Item item, @Nullable Item next, boolean isFirst) {
    Field field = item.field();
    if (field == Field.FX) {
      exact = true;
      return;
    }
    if (field != null || isFirst) {
      skipSpaces();
    }
    if (field == null) {
      skipLiteral(item);
      return;
    }
    if (field.isNumber()) {
      readNumber(field, item, next);
    } else {
      readWord(field, next);
    }
    at = Math.min(text.length(), at + item.ordinal().length());
    surplus = 0;
    skipSpaces();
  }

  private void skipLiteral(Item item) {
    CharMatcher between = SEPARATOR.or(SPACE);
    if (!exact && !item.quoted() && between.matches(item.text().charAt(0))) {
      if (isAt(between)) {
        at++;
      } else {
        surplus--;
      }
    } else if (!exact && surplus > 0) {
      surplus--;
    } else if (at < text.length()) {
      at = text.offsetByCodePoints(at, 1);
    }
  }

  private void readWord(Field field, @Nullable Item next) {
    switch (field) {
      case ERA -> fields.set(Field.ERA, choose(List.of("AD", "BC")));
      case ERA_WITH_POINTS -> fields.set(Field.ERA, choose(List.of("A.D.", "B.C.")));
      case MERIDIEM -> fields.set(Field.MERIDIEM, choose(List.of("AM", "PM")));
      case MERIDIEM_WITH_POINTS -> fields.set(Field.MERIDIEM, choose(List.of("A.M.", "P.M.")));
      case MONTH, MON ->
        fields.set(Field.MM, 1 + choose(names(Month.values(), field == Field.MON)));
      case DAY, DY ->
        fields.set(Field.ID, 1 + choose(names(DayOfWeek.values(), field == Field.DY)));
      case RM -> fields.set(Field.MM, 1 + choose(TemplateWriter.ROMAN_MONTHS));
      default -> readZone(field, next);
    }
  }

  private void readZone(Field field, @Nullable Item next) {
    if (field == Field.TZ && isAt(LETTER)) {
      for (int end = Math.min(text.length(), at + "CETDST".length()); end > at; end--) {
        String word = text.substring(at, end);
        if (Zones.abbreviated(word, context.zone(), Instant.now()).isPresent()) {
          fields.abbreviation = word;
          at = end;
          return;
        }
      }
      throw fields.invalid("no zone's abbreviation is where the template has one");
    }
    // A minus may have been skipped for a separator.
    boolean signed = isAt(CharMatcher.anyOf("+- "));
    fields.west = signed ? text.charAt(at++) == '-' : surplus > 0 && text.charAt(at - 1) == '-';
    fields.set(Field.TZH, integer(2, startsWithDigit(next)));
    if (field != Field.TZH && isAt(CharMatcher.is(':'))) {
      at++;
      fields.set(Field.TZM, integer(2, false));
    }
  }
  /** A number ends with its digits, unless the template has more digits right after it. */
  private void readNumber(Field field, Item item, @Nullable Item next) {
    boolean fixed = !item.trimmed() && item.ordinal().isEmpty() && startsWithDigit(next);
    int start = at;
    int width = widthOf(field);
    int value = integer(width, fixed && field != Field.Y_YYY);
    int length = at - start;
    switch (field) {
      case Q -> {}
      case Y_YYY -> {
        if (!isAt(CharMatcher.is(','))) {
          throw fields.invalid("the year lacks its comma");
        }
        at++;
        fields.setYear(field, value * 1000L + integer(3, true), 4);
      }
      case YYYY, IYYY -> fields.setYear(field, value, 4);
      case YYY, IYY, YY, IY, Y, I ->
        fields.setYear(field, length < 4 ? nearestYear(value) : value, width);
      case MS, US, FF1, FF2, FF3, FF4, FF5, FF6 -> {
        int places = field == Field.MS ? 3 : 6;
        fields.set(
            field == Field.MS ? field : Field.US,
            (long) value * IntMath.pow(10, Math.max(0, places - length)));
        fields.precision = field == Field.MS || field == Field.US ? fields.precision : width;
      }
      default -> fields.setNumber(field, value);
    }
  }

  private static int widthOf(Field field) {
    return switch (field) {
      case FF1, FF2, FF3, FF4, FF5, FF6 -> field.name().charAt(2) - '0';
      case US -> 6;
      case MS, IDDD -> 3;
      case HH24, HH12, TZM -> 2;
      case ID -> 1;
      default -> field.name().length();
    };
  }
  /** A year of fewer than four digits is the one that is nearest to 2020. */
  private static int nearestYear(int year) {
    return year
        + (year < 70 ? 2000 : year < 100 ? 1900 : year < 520 ? 2000 : year < 1000 ? 1000 : 0);
  }

  private int integer(int width, boolean fixed) {
    while (isAt(SPACE)) {
      at++;
    }
    int start = at;
    at += isAt(CharMatcher.anyOf("+-")) ? 1 : 0;
    int firstDigit = at;
    while (isAt(DIGIT) && (!fixed || at - start < width)) {
      at++;
    }
    if (at == firstDigit || (fixed && at - start < width)) {
      throw fields.invalid("digits are missing for a field");
    }
    try {
      return Integer.parseInt(text, start, at, 10);
    } catch (NumberFormatException tooLong) {
      throw fields.outOfRange();
    }
  }

  private static boolean startsWithDigit(@Nullable Item item) {
    return item != null
        && (item.field() == null
            ? DIGIT.matches(item.text().charAt(0))
            : item.field().isNumber());
  }
  /** Takes the longest of the words that comes next, and returns its place among them. */
  private int choose(List<String> words) {
    int best = -1;
    for (int i = 0; i < words.size(); i++) {
      String word = words.get(i);
      if (text.regionMatches(true, at, word, 0, word.length())
          && (best < 0 || word.length() > words.get(best).length())) {
        best = i;
      }
    }
    if (best < 0) {
      throw fields.invalid("one of " + words + " is missing");
    }
    at += words.get(best).length();
    return best;
  }

  private static List<String> names(Enum<?>[] values, boolean abbreviated) {
    return Arrays.stream(values)
        .map(one -> abbreviated ? one.name().substring(0, 3) : one.name())
        .toList();
  }

  private void skipSpaces() {
    while (!exact && isAt(SPACE)) {
      at++;
      surplus++;
    }
  }

  private boolean isAt(CharMatcher kind) {
    return at < text.length() && kind.matches(text.charAt(at));
  }
}
