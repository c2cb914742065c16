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
import org.jspecify.annotations.Nullable;

/** Counts the matches from some character on, or finds the n-th of them. */
@SqlTraits(volatility = IMMUTABLE)
final class RegexPositions {
  private RegexPositions() {}

  @SqlFunction
  static int regexpCount(
      @Named("string") String string,
      @Named("pattern") String pattern,
      @Named("start") @Default("1") int start,
      @Named("flags") @Default("") String flags,
      CallContext context) {
    return Iterators.size(matches(string, pattern, start, flags, context));
  }

  @SqlFunction
  static int regexpInstr(
      @Named("string") String string,
      @Named("pattern") String pattern,
      @Named("start") @Default("1") int start,
      @Named("n") @Default("1") int n,
      @Named("endoption") @Default("0") int endoption,
      @Named("flags") @Default("") String flags,
      @Named("subexpr") @Default("0") int subexpr,
      CallContext context) {
    require(endoption == 0 || endoption == 1, "endoption", endoption);
    require(subexpr >= 0, "subexpr", subexpr);
    Match match = nth(matches(string, pattern, start, flags, context), n);
    if (match == null) {
      return 0;
    }
    int group = groupOf(match, subexpr);
    int at = endoption == 0 ? match.start(group) : match.end(group);
    return at < 0 ? 0 : string.codePointCount(0, at) + 1;
  }

  @SqlFunction
  static @Nullable String regexpSubstr(
      @Named("string") String string,
      @Named("pattern") String pattern,
      @Named("start") @Default("1") int start,
      @Named("n") @Default("1") int n,
      @Named("flags") @Default("") String flags,
      @Named("subexpr") @Default("0") int subexpr,
      CallContext context) {
    require(subexpr >= 0, "subexpr", subexpr);
    Match match = nth(matches(string, pattern, start, flags, context), n);
    return match == null ? null : match.group(groupOf(match, subexpr), context);
  }
  /** The matches from a character on, counted from 1. */
  static Iterator<Match> matches(
      String text, String pattern, int start, String flags, CallContext context) {
    require(start > 0, "start", start);
    int from = start - 1 > text.codePointCount(0, text.length())
        ? text.length() + 1
        : text.offsetByCodePoints(0, start - 1);
    return Regex.of(pattern, flags, context).matches(text, from, context);
  }

  static void require(boolean valid, String parameter, int value) {
    if (!valid) {
      throw SqlError.BAD_PARAMETER.because("the argument " + parameter + " cannot be " + value);
    }
  }
  /** In an expression without groups, the whole counts as the first. */
  private static int groupOf(Match match, int wanted) {
    return wanted == 1 && match.groups() == 0 ? 0 : wanted;
  }

  private static @Nullable Match nth(Iterator<Match> matches, int n) {
    require(n > 0, "n", n);
    return Iterators.get(matches, n - 1, null);
  }
}
