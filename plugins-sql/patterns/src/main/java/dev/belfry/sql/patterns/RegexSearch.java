package dev.belfry.sql.patterns;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;

import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.OfType;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlOperator;
import dev.belfry.sql.spi.SqlTableFunction;
import dev.belfry.sql.spi.SqlTraits;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tests a text against a regular expression, and takes it apart by one. */
@SqlTraits(volatility = IMMUTABLE)
final class RegexSearch {
  private RegexSearch() {}

  @SqlOperator("~")
  @SqlFunction
  static boolean regexpLike(String string, String pattern, CallContext context) {
    return regexpLike(string, pattern, "", context);
  }

  @SqlFunction
  static boolean regexpLike(String string, String pattern, String flags, CallContext context) {
    return Regex.of(pattern, flags, context).isIn(string, context);
  }

  @SqlOperator("!~")
  static boolean differs(String text, String pattern, CallContext context) {
    return !regexpLike(text, pattern, context);
  }

  @SqlOperator("~*")
  static boolean matchesInAnyCase(String text, String pattern, CallContext context) {
    return regexpLike(text, pattern, "i", context);
  }

  @SqlOperator("!~*")
  static boolean differsInAnyCase(String text, String pattern, CallContext context) {
    return !matchesInAnyCase(text, pattern, context);
  }

  // A pattern sees the padding of a character(n), which a cast to text would drop.

  @SqlOperator("~")
  static boolean paddedMatches(@OfType("bpchar") String text, String pattern, CallContext context) {
    return regexpLike(text, pattern, context);
  }

  @SqlOperator("!~")
  static boolean paddedDiffers(@OfType("bpchar") String text, String pattern, CallContext context) {
    return differs(text, pattern, context);
  }

  @SqlOperator("~*")
  static boolean paddedMatchesInAnyCase(
      @OfType("bpchar") String text, String pattern, CallContext context) {
    return matchesInAnyCase(text, pattern, context);
  }

  @SqlOperator("!~*")
  static boolean paddedDiffersInAnyCase(
      @OfType("bpchar") String text, String pattern, CallContext context) {
    return differsInAnyCase(text, pattern, context);
  }
  /** What the first group has matched, or without one the whole. */
  @SqlFunction
  static @Nullable String substring(String string, String pattern, CallContext context) {
    Iterator<Match> matches = Regex.of(pattern, "", context).matches(string, 0, context);
    return matches.hasNext() ? matches.next().captures(context).get(0) : null;
  }

  @SqlFunction
  static @Nullable List<@Nullable String> regexpMatch(
      String string, String pattern, CallContext context) {
    return regexpMatch(string, pattern, "", context);
  }

  @SqlFunction
  static @Nullable List<@Nullable String> regexpMatch(
      String string, String pattern, String flags, CallContext context) {
    Iterator<Match> matches = Regex.of(pattern, flags, context).matches(string, 0, context);
    return matches.hasNext() ? matches.next().captures(context) : null;
  }

  @SqlTableFunction
  static Iterator<List<@Nullable String>> regexpMatches(
      String string, String pattern, CallContext context) {
    return regexpMatches(string, pattern, "", context);
  }

  @SqlTableFunction
  static Iterator<List<@Nullable String>> regexpMatches(
      String string, String pattern, String flags, CallContext context) {
    Iterator<Match> matches =
        Regex.of(pattern, flags.replace("g", ""), context).matches(string, 0, context);
    List<List<@Nullable String>> rows = new ArrayList<>();
    while ((rows.isEmpty() || flags.contains("g")) && matches.hasNext()) {
      rows.add(matches.next().captures(context));
    }
    return rows.iterator();
  }

  @SqlFunction
  static List<String> regexpSplitToArray(String string, String pattern, CallContext context) {
    return regexpSplitToArray(string, pattern, "", context);
  }
  /** An empty match does not split at either end of the text, nor right after another match. */
  @SqlFunction
  static List<String> regexpSplitToArray(
      String string, String pattern, String flags, CallContext context) {
    List<String> pieces = new ArrayList<>();
    int start = 0;
    for (Iterator<Match> matches = Regex.of(pattern, flags, context).matches(string, 0, context);
        matches.hasNext(); ) {
      Match match = matches.next();
      if (match.start(0) < string.length() && match.end(0) > start) {
        pieces.add(Match.piece(string, start, match.start(0), context));
        start = match.end(0);
      }
    }
    pieces.add(Match.piece(string, start, string.length(), context));
    return pieces;
  }

  @SqlTableFunction
  static Iterator<String> regexpSplitToTable(String string, String pattern, CallContext context) {
    return regexpSplitToTable(string, pattern, "", context);
  }

  @SqlTableFunction
  static Iterator<String> regexpSplitToTable(
      String string, String pattern, String flags, CallContext context) {
    return regexpSplitToArray(string, pattern, flags, context).iterator();
  }
}
