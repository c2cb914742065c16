package dev.belfry.sql.text;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;

import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.error.SqlError;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** Finds, replaces and splits at one text in another. */
@SqlTraits(volatility = IMMUTABLE, quick = true)
final class Searching {
  private Searching() {}

  @SqlFunction({"strpos", "position"})
  static int strpos(String text, String sought, CallContext context) {
    int at = new Finder(sought, context).in(text, 0);
    return at < 0 ? 0 : text.codePointCount(0, at) + 1;
  }

  @SqlFunction
  static String replace(String text, String from, String to, CallContext context) {
    if (from.isEmpty()) {
      return text;
    }
    Finder finder = new Finder(from, context);
    long length = text.length();
    for (int at = finder.in(text, 0); at >= 0; at = finder.in(text, at + from.length())) {
      length += to.length() - from.length();
    }
    Lengths.reserveText(length, context);
    StringBuilder out = new StringBuilder((int) length);
    int copied = 0;
    for (int at = finder.in(text, 0); at >= 0; at = finder.in(text, copied)) {
      out.append(text, copied, at).append(to);
      copied = at + from.length();
    }
    return out.append(text, copied, text.length()).toString();
  }

  @SqlFunction
  static String translate(String text, String from, String to, CallContext context) {
    context.reserve(4L * text.length() + 64L * from.length());
    Map<Integer, Integer> replacements = new HashMap<>();
    Iterator<Integer> targets = to.codePoints().iterator();
    from.codePoints()
        .forEach(point -> replacements.putIfAbsent(point, targets.hasNext() ? targets.next() : -1));
    StringBuilder out = new StringBuilder(text.length());
    text.codePoints()
        .map(point -> replacements.getOrDefault(point, point))
        .filter(point -> point >= 0)
        .forEach(out::appendCodePoint);
    return out.toString();
  }
  /** A negative position counts from the end. */
  @SqlFunction
  static String splitPart(String text, String delimiter, int n, CallContext context) {
    if (n == 0) {
      throw SqlError.BAD_PARAMETER.because("the fields of split_part count from 1 or -1");
    }
    List<String> fields = split(text, delimiter, context);
    int index = n > 0 ? n - 1 : fields.size() + n;
    return index >= 0 && index < fields.size() ? fields.get(index) : "";
  }

  private static List<String> split(String text, String delimiter, CallContext context) {
    Finder finder = new Finder(delimiter, context);
    List<String> fields = new ArrayList<>();
    int start = 0;
    for (int at;
        !delimiter.isEmpty() && (at = finder.in(text, start)) >= 0;
        start = at + delimiter.length()) {
      fields.add(Substrings.piece(text, start, at, context));
    }
    fields.add(Substrings.piece(text, start, text.length(), context));
    return fields;
  }
}
