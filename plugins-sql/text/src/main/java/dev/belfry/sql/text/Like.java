package dev.belfry.sql.text;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Ascii;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.OfType;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlOperator;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.error.SqlError;

/** LIKE and ILIKE. Matching backs up only to the last {@code %}, so it never goes exponential. */
@SqlTraits(volatility = IMMUTABLE)
final class Like {
  private static final char ESCAPE = '\\';

  /** Backing up can still be quadratic, so it is not quick, and a long match can be cancelled. */
  private static final int STEPS_PER_CHECK = 1 << 20;

  private Like() {}

  @SqlOperator(value = "~~", prefixFunction = "belfry_like_prefix")
  static boolean like(String text, String pattern, CallContext context) {
    return matches(text, pattern, false, context);
  }

  @SqlOperator("~~*")
  static boolean likeInAnyCase(String text, String pattern, CallContext context) {
    return matches(text, pattern, true, context);
  }

  @SqlOperator("!~~")
  static boolean notLike(String text, String pattern, CallContext context) {
    return !like(text, pattern, context);
  }

  @SqlOperator("!~~*")
  static boolean notLikeInAnyCase(String text, String pattern, CallContext context) {
    return !likeInAnyCase(text, pattern, context);
  }
  /** A pattern sees the padding, which a cast to text would drop. */
  @SqlOperator("~~")
  static boolean paddedLike(@OfType("bpchar") String text, String pattern, CallContext context) {
    return like(text, pattern, context);
  }

  @SqlOperator("~~*")
  static boolean paddedLikeInAnyCase(
      @OfType("bpchar") String text, String pattern, CallContext context) {
    return likeInAnyCase(text, pattern, context);
  }

  @SqlOperator("!~~")
  static boolean paddedNotLike(@OfType("bpchar") String text, String pattern, CallContext context) {
    return notLike(text, pattern, context);
  }

  @SqlOperator("!~~*")
  static boolean paddedNotLikeInAnyCase(
      @OfType("bpchar") String text, String pattern, CallContext context) {
    return notLikeInAnyCase(text, pattern, context);
  }

  @SqlOperator("~~")
  static boolean like(byte[] bytes, byte[] pattern, CallContext context) {
    return like(ByteStrings.asText(bytes, context), ByteStrings.asText(pattern, context), context);
  }

  @SqlOperator("!~~")
  static boolean notLike(byte[] bytes, byte[] pattern, CallContext context) {
    return !like(bytes, pattern, context);
  }

  @SqlFunction
  static byte[] likeEscape(byte[] pattern, byte[] escape, CallContext context) {
    return likeEscape(
            ByteStrings.asText(pattern, context), ByteStrings.asText(escape, context), context)
        .getBytes(ISO_8859_1);
  }

  /** The same pattern with a backslash as its escape. */
  @SqlFunction
  static String likeEscape(String pattern, String escape, CallContext context) {
    if (TextFunctions.length(escape) > 1) {
      throw SqlError.BAD_ESCAPE.because("the escape of LIKE is at most one character");
    }
    context.reserve(4L * pattern.length());
    StringBuilder out = new StringBuilder();
    boolean escaped = false;
    for (int at = 0; at < pattern.length(); at = pattern.offsetByCodePoints(at, 1)) {
      int point = pattern.codePointAt(at);
      boolean escapes = !escaped && !escape.isEmpty() && point == escape.codePointAt(0);
      if (point == ESCAPE && !escaped && !escapes) {
        out.append(ESCAPE);
      }
      out.appendCodePoint(escapes ? ESCAPE : point);
      escaped = escapes;
    }
    return out.toString();
  }

  /** What every matching text starts with. */
  @SqlFunction
  static String belfryLikePrefix(String pattern) {
    StringBuilder prefix = new StringBuilder();
    for (int at = 0; at < pattern.length() && "%_".indexOf(pattern.charAt(at)) < 0; at++) {
      at = literalAt(pattern, at);
      prefix.append(pattern.charAt(at));
    }
    return prefix.toString();
  }

  /** Literal characters are compared one UTF-16 unit at a time, and wildcards take whole ones. */
  private static boolean matches(
      String text, String pattern, boolean anyCase, CallContext context) {
    int at = 0;
    int part = 0;
    int afterLastRun = -1;
    int runEnd = 0;
    for (long step = 1; at < text.length(); step++) {
      boolean more = part < pattern.length();
      if (more && pattern.charAt(part) == '%') {
        afterLastRun = ++part;
        runEnd = nextStart(text, at, pattern, part, anyCase);
        at = runEnd;
      } else if (more && pattern.charAt(part) == '_') {
        part++;
        at = text.offsetByCodePoints(at, 1);
      } else if (more
          && equal(pattern.charAt(literalAt(pattern, part)), text.charAt(at), anyCase)) {
        part = literalAt(pattern, part) + 1;
        at++;
      } else if (afterLastRun < 0) {
        return false;
      } else {
        part = afterLastRun;
        runEnd = nextStart(
            text, runEnd + Character.charCount(text.codePointAt(runEnd)), pattern, part, anyCase);
        at = runEnd;
      }
      if (step % STEPS_PER_CHECK == 0) {
        context.checkStatement();
      }
    }
    while (part < pattern.length() && pattern.charAt(part) == '%') {
      part++;
    }
    return part == pattern.length();
  }

  /**
   * The first place from {@code at} where what follows a {@code %} may begin; else the text's end.
   */
  private static int nextStart(String text, int at, String pattern, int part, boolean anyCase) {
    if (part == pattern.length()) {
      return text.length();
    }
    char first = pattern.charAt(part);
    int found =
        anyCase || first == '%' || first == '_' || first == ESCAPE ? at : text.indexOf(first, at);
    return found < 0 ? text.length() : found;
  }

  /** Where the character is that this place of the pattern stands for. */
  private static int literalAt(String pattern, int at) {
    if (pattern.charAt(at) != ESCAPE) {
      return at;
    }
    if (at + 1 == pattern.length()) {
      throw SqlError.BAD_ESCAPE.because("a LIKE pattern cannot end with its escape character");
    }
    return at + 1;
  }

  private static boolean equal(char first, char second, boolean anyCase) {
    return first == second || (anyCase && Ascii.toLowerCase(first) == Ascii.toLowerCase(second));
  }
}
