package dev.belfry.sql.text;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;
import static dev.belfry.sql.spi.Volatility.STABLE;

import com.google.common.primitives.Bytes;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.OfType;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlOperator;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.type.SqlType;

/** Makes longer texts and byte strings, up to a limit and within the memory budget. */
@SqlTraits(volatility = IMMUTABLE, quick = true)
final class Concatenation {

  private Concatenation() {}

  @SqlOperator("||")
  static String concat(String left, String right, CallContext context) {
    Lengths.reserveText((long) left.length() + right.length(), context);
    return left.concat(right);
  }

  @SqlOperator("||")
  static byte[] concat(byte[] left, byte[] right, CallContext context) {
    Lengths.reserveBytes((long) left.length + right.length, context);
    return Bytes.concat(left, right);
  }

  @SqlOperator("||")
  @SqlTraits(volatility = STABLE, quick = true)
  static String append(
      String left, @OfType("anynonarray") Object right, SqlType type, CallContext context) {
    return concat(left, asText(right, type, context), context);
  }

  @SqlOperator("||")
  @SqlTraits(volatility = STABLE, quick = true)
  static String prepend(
      @OfType("anynonarray") Object left, String right, SqlType type, CallContext context) {
    return concat(asText(left, type, context), right, context);
  }

  @SqlFunction
  @SqlTraits(volatility = IMMUTABLE)
  static String repeat(String text, int times, CallContext context) {
    Lengths.reserveText((long) text.length() * Math.max(0, times), context);
    return text.repeat(Math.max(0, times));
  }

  static String asText(Object value, SqlType type, CallContext context) {
    if (value instanceof Boolean truth) {
      return TextFunctions.toText(truth);
    }
    context.reserve(2 * type.heapBytes(value));
    return type.format(value, context);
  }
}
