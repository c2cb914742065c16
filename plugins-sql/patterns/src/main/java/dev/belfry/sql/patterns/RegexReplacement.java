package dev.belfry.sql.patterns;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;

import com.google.common.collect.Iterators;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.Default;
import dev.belfry.sql.spi.Named;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.error.SqlError;
import java.util.Iterator;

/**
 * {@code regexp_replace}. In the replacement, {@code \1} is a group and {@code \&} the whole match.
 */
@SqlTraits(volatility = IMMUTABLE)
final class RegexReplacement {
  private static final int MAX_LENGTH = 64 << 20;

  private RegexReplacement() {}

  @SqlFunction
  static String regexpReplace(
      @Named("string") String string,
      @Named("pattern") String pattern,
      @Named("replacement") String replacement,
      @Named("flags") @Default("") String flags,
      CallContext context) {
    return regexpReplace(
        string, pattern, replacement, 1, flags.contains("g") ? 0 : 1, flags, context);
  }

  @SqlFunction
  static String regexpReplace(
      @Named("string") String string,
      @Named("pattern") String pattern,
      @Named("replacement") String replacement,
      @Named("start") int start,
      CallContext context) {
    return regexpReplace(string, pattern, replacement, start, 1, "", context);
  }
  /** Replaces the n-th match; with 0, all. */
  @SqlFunction
  static String regexpReplace(
      @Named("string") String string,
      @Named("pattern") String pattern,
      @Named("replacement") String replacement,
      @Named("start") int start,
      @Named("n") int n,
      @Named("flags") @Default("") String flags,
      CallContext context) {
    RegexPositions.require(n >= 0, "n", n);
    Iterator<Match> matches =
        RegexPositions.matches(string, pattern, start, flags.replace("g", ""), context);
    Iterators.advance(matches, Math.max(0, n - 1));
    StringBuilder out = new StringBuilder();
    int copied = 0;
    for (boolean more = true; more && matches.hasNext(); more = n == 0) {
      Match match = matches.next();
      append(out, string, copied, match.start(0), context);
      expand(out, replacement, string, match, context);
      copied = match.end(0);
    }
    append(out, string, copied, string.length(), context);
    return out.toString();
  }

  private static void expand(
      StringBuilder out, String replacement, String text, Match match, CallContext context) {
    int copied = 0;
    for (int at = replacement.indexOf('\\');
        at >= 0 && at + 1 < replacement.length();
        at = replacement.indexOf('\\', at + 2)) {
      char next = replacement.charAt(at + 1);
      int group = "&123456789".indexOf(next);
      if (group >= 0 || next == '\\') {
        append(out, replacement, copied, group < 0 ? at + 1 : at, context);
        copied = at + 2;
      }
      if (group >= 0 && match.start(group) >= 0) {
        append(out, text, match.start(group), match.end(group), context);
      }
    }
    append(out, replacement, copied, replacement.length(), context);
  }

  private static void append(
      StringBuilder out, String source, int start, int end, CallContext context) {
    if (out.length() + (long) end - start > MAX_LENGTH) {
      throw SqlError.LIMIT_EXCEEDED.because(
          "the result would be longer than the limit of " + MAX_LENGTH);
    }
    context.reserve(2L * Character.BYTES * (end - start));
    out.append(source, start, end);
  }
}
