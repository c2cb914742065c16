package dev.belfry.sql.patterns;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;

import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.Default;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.error.SqlError;
import org.jspecify.annotations.Nullable;

/**
 * Translates the standard's patterns to regular expressions. SIMILAR TO is {@code ~} on the result.
 */
@SqlTraits(volatility = IMMUTABLE)
final class SimilarTo {
  private SimilarTo() {}

  @SqlFunction
  static @Nullable String substring(
      String string, String pattern, String escape, CallContext context) {
    return RegexSearch.substring(string, similarToEscape(pattern, escape, context), context);
  }
  /** Escaped double quotes mark off the one group; what is before it takes as little as it can. */
  @SqlFunction
  static String similarToEscape(String pattern, @Default("\\") String escape, CallContext context) {
    if (escape.codePointCount(0, escape.length()) > 1) {
      throw SqlError.BAD_ESCAPE.because("the escape of SIMILAR TO is at most one character");
    }
    context.reserve(12L * pattern.length());
    PatternText in = new PatternText(pattern);
    StringBuilder out = new StringBuilder("^(?:");
    int marks = 0;
    while (!in.atEnd()) {
      if (!escape.isEmpty() && in.accept(escape)) {
        if (in.accept("\"")) {
          if (++marks > 2) {
            throw SqlError.BAD_ESCAPE_USE.because(
                "a pattern has at most two escaped double quotes");
          }
          out.append(marks == 1 ? "){1,1}?(" : "){1,1}(?:");
        } else if (!in.atEnd()) {
          out.append('\\').appendCodePoint(in.next());
        }
      } else if (in.accept("[")) {
        copyBrackets(in, escape, out.append('['));
      } else {
        int next = in.next();
        out.append(
            switch (next) {
              case '%' -> ".*";
              case '_' -> ".";
              case '(' -> "(?:";
              case '\\', '.', '^', '$' -> "\\" + (char) next;
              default -> Character.toString(next);
            });
      }
    }
    return out.append(")$").toString();
  }

  private static void copyBrackets(PatternText in, String escape, StringBuilder out) {
    out.append(in.accept("^") ? "^" : "").append(in.accept("]") ? "]" : "");
    for (int depth = 1; depth > 0 && !in.atEnd(); ) {
      boolean escaped = !escape.isEmpty() && in.accept(escape) && !in.atEnd();
      int next = in.next();
      depth += escaped ? 0 : next == '[' ? 1 : next == ']' ? -1 : 0;
      out.append(escaped || next == '\\' ? "\\" : "").appendCodePoint(next);
    }
  }
}
