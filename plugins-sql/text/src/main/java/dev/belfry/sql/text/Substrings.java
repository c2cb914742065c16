package dev.belfry.sql.text;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;
import static dev.belfry.sql.text.TextFunctions.length;

import com.google.common.primitives.Ints;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.Default;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlOperator;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.Types;
import java.util.BitSet;

/** Cuts and pads texts by their characters, which count from 1. */
@SqlTraits(volatility = IMMUTABLE, quick = true)
final class Substrings {
  private Substrings() {}

  @SqlFunction({"substring", "substr"})
  static String substring(String text, int start, CallContext context) {
    return between(text, start - 1L, Long.MAX_VALUE, context);
  }

  @SqlFunction({"substring", "substr"})
  static String substring(String text, int start, int count, CallContext context) {
    if (count < 0) {
      throw SqlError.BAD_SUBSTRING.because("a substring cannot have a negative length");
    }
    return between(text, start - 1L, start - 1L + count, context);
  }

  @SqlFunction
  static String left(String text, int count, CallContext context) {
    return between(text, 0, count < 0 ? length(text) + count : count, context);
  }

  @SqlFunction
  static String right(String text, int count, CallContext context) {
    return between(text, count < 0 ? -(long) count : length(text) - count, Long.MAX_VALUE, context);
  }

  @SqlFunction
  static String overlay(String text, String placing, int start, CallContext context) {
    return overlay(text, placing, start, length(placing), context);
  }

  @SqlFunction
  static String overlay(String text, String placing, int start, int count, CallContext context) {
    if (start <= 0) {
      throw SqlError.BAD_SUBSTRING.because("overlay starts at 1 or later, not at " + start);
    }
    if ((long) start + count > Integer.MAX_VALUE) {
      throw SqlError.NUMBER_OUT_OF_RANGE.because("the end of the overlay is out of range");
    }
    Lengths.reserveText(2L * text.length() + placing.length(), context);
    return left(text, start - 1, context) + placing + substring(text, start + count, context);
  }

  @SqlFunction
  static String lpad(String text, int length, @Default(" ") String fill, CallContext context) {
    return padding(length - (long) length(text), fill, context) + between(text, 0, length, context);
  }

  @SqlFunction
  static String rpad(String text, int length, @Default(" ") String fill, CallContext context) {
    return between(text, 0, length, context) + padding(length - (long) length(text), fill, context);
  }

  @SqlFunction
  static String btrim(String text, @Default(" ") String characters, CallContext context) {
    return ltrim(rtrim(text, characters, context), characters, context);
  }

  @SqlFunction
  static String ltrim(String text, @Default(" ") String characters, CallContext context) {
    BitSet trimmed = setOf(characters);
    int start = 0;
    while (start < text.length() && trimmed.get(text.codePointAt(start))) {
      start = text.offsetByCodePoints(start, 1);
    }
    return piece(text, start, text.length(), context);
  }

  @SqlFunction
  static String rtrim(String text, @Default(" ") String characters, CallContext context) {
    BitSet trimmed = setOf(characters);
    int end = text.length();
    while (end > 0 && trimmed.get(text.codePointBefore(end))) {
      end = text.offsetByCodePoints(end, -1);
    }
    return piece(text, 0, end, context);
  }

  @SqlFunction
  @SqlOperator("^@")
  static boolean startsWith(String text, String prefix) {
    return text.startsWith(prefix);
  }

  static String piece(String text, int start, int end, CallContext context) {
    context.reserve(Types.TEXT.heapBytesOfForm(end - start));
    return text.substring(start, end);
  }

  private static BitSet setOf(String characters) {
    BitSet set = new BitSet();
    characters.codePoints().forEach(set::set);
    return set;
  }

  private static String padding(long count, String fill, CallContext context) {
    if (count <= 0 || fill.isEmpty()) {
      return "";
    }
    Lengths.reserveText(count * fill.length() / length(fill), context);
    return fill.repeat((int) count / length(fill))
        + left(fill, (int) count % length(fill), context);
  }
  /** The characters from one to another, counted from 0, as far as the text has them. */
  private static String between(String text, long from, long to, CallContext context) {
    int length = length(text);
    int first = Ints.constrainToRange(Ints.saturatedCast(from), 0, length);
    int last = Ints.constrainToRange(Ints.saturatedCast(to), first, length);
    if (length == text.length()) {
      return piece(text, first, last, context);
    }
    int start = text.offsetByCodePoints(0, first);
    return piece(text, start, text.offsetByCodePoints(start, last - first), context);
  }
}
