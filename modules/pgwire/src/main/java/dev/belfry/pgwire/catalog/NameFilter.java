package dev.belfry.pgwire.catalog;

import dev.belfry.pgwire.message.Refusal;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** The regular expression by which psql narrows a list to the names that a user asked for. */
final class NameFilter {
  /** Far more than a sane pattern reads of a name, and a few milliseconds' work. */
  private static final int MAX_STEPS = 1_000_000;

  private NameFilter() {}

  /** The condition that {@code sql} puts on a column; true of all names if there is none. */
  static Predicate<String> of(String sql, String column) {
    Matcher condition = Pattern.compile(
            Pattern.quote(column + " OPERATOR(pg_catalog.~) ") + "(E?)'((?:[^']++|'')*+)'")
        .matcher(sql);
    if (!condition.find()) {
      return name -> true;
    }
    String text = condition.group(2).replace("''", "'");
    try {
      Pattern pattern =
          Pattern.compile(condition.group(1).isEmpty() ? text : text.replace("\\\\", "\\"));
      return name -> pattern.matcher(new Metered(name)).find();
    } catch (PatternSyntaxException e) {
      throw Refusal.BAD_PATTERN.because("invalid regular expression: " + e.getDescription());
    }
  }

  /** A name that can be read only so often, which ends a match that backtracks without end. */
  private static final class Metered implements CharSequence {
    private final String name;
    private int steps;

    Metered(String name) {
      this.name = name;
    }

    @Override
    public char charAt(int index) {
      if (++steps > MAX_STEPS) {
        throw Refusal.BAD_PATTERN.because("the regular expression is too complex");
      }
      return name.charAt(index);
    }

    @Override
    public int length() {
      return name.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return name.subSequence(start, end);
    }

    @Override
    public String toString() {
      return name;
    }
  }
}
