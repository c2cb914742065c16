package dev.belfry.shell.csv;

import dev.belfry.api.Type;
import dev.belfry.shell.text.Notation;
import dev.belfry.shell.text.Notation.DateOrder;
import dev.belfry.shell.text.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Narrows down how one column can be read: each value strikes out the formats that it fails. */
final class ColumnSurvey {
  /** Narrowest first. A float8 is never guessed, because a numeric holds every digit. */
  private static final List<Type> GUESSES = List.of(
      Type.BOOL,
      Type.INT4,
      Type.INT8,
      Type.NUMERIC,
      Type.DATE,
      Type.TIMESTAMP,
      Type.TIMESTAMPTZ,
      Type.UUID,
      Type.BYTEA);

  private static final Pattern SHORT_DATE =
      Pattern.compile("\\d\\d?([-/. ])(\\d\\d?|[A-Za-z]{3})\\1\\d\\d( .*)?");
  private static final Pattern YEAR_LAST = Pattern.compile("\\s*\\d\\d?([-/.])\\d\\d?\\1\\d\\d.*");

  /** After this many values of no type, a column is text by nature and not for a few of them. */
  private static final int MAX_UNTYPED = 100;

  /** A value and where it stands. */
  record SampleValue(long line, String text) {
    @Override
    public String toString() {
      return Values.quote(text) + " on line " + line;
    }
  }

  private final boolean guessing;
  private final List<ValueFormat> formats = new ArrayList<>();
  private long values;
  private boolean sawComma;
  private boolean mayBeSerialDates;
  private @Nullable SampleValue first;
  private @Nullable SampleValue spaced;

  /** The first value that two conventions may read differently. */
  private @Nullable SampleValue telling;

  /** The value that struck out the last formats, and the best of those. */
  private @Nullable SampleValue misfit;

  private ValueFormat lastStanding = ValueFormat.TEXT;

  // If the very first value struck out every format, what the values after it are like.
  private final List<ValueFormat> candidates;
  private int narrowestForTyped;
  private long typed;
  private long untyped;

  /** With a known type, only its conventions are in question. */
  ColumnSurvey(@Nullable Type known, ImportOptions options) {
    guessing = known == null;
    for (Type type : known == null ? GUESSES : List.of(known)) {
      ValueFormat plain = new ValueFormat(type, new Notation('.', null, guessing));
      if (plain.isNumber()) {
        String marks =
            options.decimalMark() == null ? ".," : options.decimalMark().toString();
        marks
            .chars()
            .forEach(mark ->
                formats.add(new ValueFormat(type, new Notation((char) mark, null, guessing))));
      } else if (plain.isTime() && options.dateOrder() != null) {
        formats.add(new ValueFormat(type, new Notation('.', options.dateOrder(), guessing)));
      } else if (plain.isTime()) {
        formats.add(new ValueFormat(type, new Notation('.', DateOrder.DMY, guessing)));
        formats.add(new ValueFormat(type, new Notation('.', DateOrder.MDY, guessing)));
      } else {
        formats.add(plain);
      }
    }
    if (guessing && options.dateOrder() != null) {
      // With the order given, two-digit years can be read too.
      formats.add(new ValueFormat(Type.DATE, new Notation('.', options.dateOrder(), false)));
      formats.add(new ValueFormat(Type.TIMESTAMP, new Notation('.', options.dateOrder(), false)));
    }
    candidates = List.copyOf(formats);
  }

  /**
   * Also tries spreadsheet serials. Only the user can ask for that, since they are just numbers.
   */
  void allowSerialDates(Type type) {
    if (type == Type.DATE || type == Type.TIMESTAMP) {
      formats.add(new ValueFormat(type, Notation.PLAIN, true));
    }
  }

  /** From now on, notes whether every value could be a spreadsheet's date. */
  void suspectSerialDates() {
    mayBeSerialDates = true;
  }

  /** The first value, if all could be spreadsheet dates. */
  Optional<SampleValue> serialDate() {
    return Optional.ofNullable(mayBeSerialDates ? first : null);
  }

  /** Whether a format's convention makes a difference to a text. */
  static boolean dependsOnConvention(ValueFormat format, String text) {
    if (format.isNumber()) {
      return text.indexOf('.') >= 0 || text.indexOf(',') >= 0;
    }
    return format.isTime()
        && text.length() > 4
        && !(text.charAt(4) == '-'
            && Character.isDigit(text.charAt(1))
            && Character.isDigit(text.charAt(2)))
        && YEAR_LAST.matcher(text).matches();
  }

  void see(String text, boolean markedAsText, long line) {
    String stripped = Values.strip(text);
    if (stripped.isEmpty()) {
      return;
    }
    mayBeSerialDates = mayBeSerialDates && SerialDates.isLikely(stripped);
    if (values++ == 0) {
      first = new SampleValue(line, text);
    }
    if (spaced == null && !markedAsText && stripped.length() < text.length()) {
      spaced = new SampleValue(line, text);
    }
    if (formats.isEmpty()) {
      if (guessing && misfit != null && misfit.equals(first) && untyped < MAX_UNTYPED) {
        tally(text, markedAsText);
      }
      return;
    }
    ValueFormat best = formats.get(0);
    if (values > 1 && !markedAsText && isImplied(best, text)) {
      return;
    }
    formats.removeIf(format -> (guessing && markedAsText) || format.parse(text) == null);
    if (formats.isEmpty()) {
      misfit = new SampleValue(line, text);
      lastStanding = best;
    } else if (dependsOnConvention(formats.get(0), text)) {
      sawComma |= text.indexOf(',') >= 0;
      if (telling == null || (!readDifferently(telling.text()) && readDifferently(text))) {
        telling = new SampleValue(line, text);
      }
    }
  }

  boolean isEmpty() {
    return values == 0;
  }

  /** Whether some value so far depends on the convention. */
  boolean hasConvention() {
    return telling != null && !formats.isEmpty();
  }

  /** The convention that the values leave no doubt about, if they have one. */
  Optional<ValueFormat> evidence() {
    return hasConvention() && doubt().isEmpty() && !isOnlyPointGroups()
        ? Optional.of(formats.get(0))
        : Optional.empty();
  }

  /** A value that the remaining conventions read differently. */
  Optional<SampleValue> doubt() {
    return Optional.ofNullable(telling).filter(value -> readDifferently(value.text()));
  }

  /** Whether the values are like 192.168.100.200, which only a decimal comma makes numbers. */
  boolean isOnlyPointGroups() {
    return guessing
        && hasConvention()
        && !sawComma
        && formats.stream().allMatch(r -> r.convention().equals(","));
  }

  boolean sawComma() {
    return sawComma;
  }

  /** The narrowest format that every value passes, in this convention if there is one. */
  ValueFormat best(@Nullable String convention) {
    if (guessing && (values == 0 || formats.isEmpty())) {
      return ValueFormat.TEXT;
    }
    if (formats.isEmpty()) {
      return lastStanding; // the load will report the value that does not fit
    }
    ValueFormat best = formats.get(0);
    return formats.stream()
        .filter(format -> format.rivals(best) && format.convention().equals(convention))
        .findFirst()
        .orElse(best);
  }

  /** Whether a header looks like one more of this column's values. */
  boolean takes(String header) {
    return formats.stream().anyMatch(format -> format.parse(header) != null);
  }

  /** What is worth knowing about a column that is read as text. */
  String remarkOnText() {
    if (first == null) {
      return guessing ? "no values" : "";
    }
    if (guessing && misfit != null) {
      if (SHORT_DATE.matcher(misfit.text()).matches()) {
        return "if " + misfit + " is a date, give --date-order";
      }
      if (misfit.line() != first.line()) {
        return "%s is not %s (--null, --type)".formatted(misfit, lastStanding.type());
      }
      if (misfit.text().matches(".{0,12}\\p{Nd}.{0,12}")
          && misfit.text().codePoints().filter(Character::isLetter).count() < 4) {
        return "kept as written, like " + misfit;
      }
      if (typed > 0 && 2 * typed >= untyped) {
        return "%s is not %s (--null, --type)"
            .formatted(misfit, candidates.get(narrowestForTyped).type());
      }
    }
    return spaced == null ? "" : "spaces kept around " + spaced + " (--trim)";
  }

  /** More of the first misfit, as of "n/a" in a sparse column, says nothing about the rest. */
  private void tally(String text, boolean markedAsText) {
    if (typed >= MAX_UNTYPED || (misfit != null && text.equals(misfit.text()))) {
      return;
    }
    for (int i = 0; i < candidates.size() && !markedAsText; i++) {
      if (candidates.get(i).parse(text) != null) {
        narrowestForTyped = Math.max(narrowestForTyped, i);
        typed++;
        return;
      }
    }
    untyped++;
  }

  /** A short cut: every wider kind of number takes an int4 that is written without marks. */
  private boolean isImplied(ValueFormat best, String text) {
    return (best.type() == Type.INT4 || best.type() == Type.TEXT)
        && !dependsOnConvention(best, text)
        && formats.stream().allMatch(format -> format.type() == Type.TEXT || format.isNumber())
        && best.parse(text) != null;
  }

  private boolean readDifferently(String text) {
    if (formats.isEmpty()) {
      return false;
    }
    ValueFormat best = formats.get(0);
    return formats.stream()
        .filter(other -> other.rivals(best) && !other.convention().equals(best.convention()))
        .findFirst()
        .filter(other -> !printed(other, text).equals(printed(best, text)))
        .isPresent();
  }

  private static String printed(ValueFormat format, String text) {
    return String.valueOf(format.parse(text));
  }
}
