package dev.belfry.sql.types;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;

import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.OfType;
import dev.belfry.sql.spi.SqlCast;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.Types;

/** The casts of {@code oid}, which its aliases share, and of {@code name} and {@code "char"}. */
@SqlTraits(volatility = IMMUTABLE, quick = true)
final class IdentifierCasts {
  private IdentifierCasts() {}

  @SqlCast(SqlCast.Context.IMPLICIT)
  @OfType("oid")
  static long toOid(short value) {
    return Integer.toUnsignedLong(value);
  }

  @SqlCast(SqlCast.Context.IMPLICIT)
  @OfType("oid")
  static long toOid(int value) {
    return Integer.toUnsignedLong(value);
  }

  @SqlCast(SqlCast.Context.IMPLICIT)
  @OfType("oid")
  static long toOid(long value) {
    if (value >>> Integer.SIZE != 0) {
      throw SqlError.NUMBER_OUT_OF_RANGE.because(value + " is out of range for oid");
    }
    return value;
  }

  @SqlCast(SqlCast.Context.ASSIGNMENT)
  static int toInt4(@OfType("oid") long oid) {
    return (int) oid;
  }

  @SqlCast(SqlCast.Context.ASSIGNMENT)
  static long toInt8(@OfType("oid") long oid) {
    return oid;
  }

  @SqlCast(SqlCast.Context.IMPLICIT)
  @OfType("name")
  static Object toName(String text, CallContext context) {
    return Types.NAME.parse(text, context);
  }

  @SqlCast(SqlCast.Context.IMPLICIT)
  @OfType("name")
  static Object paddedToName(@OfType("bpchar") String text, CallContext context) {
    int end = text.length();
    while (end > 0 && text.charAt(end - 1) == ' ') {
      end--;
    }
    return toName(text.substring(0, end), context);
  }

  @SqlCast(SqlCast.Context.IMPLICIT)
  static String toText(@OfType("name") String name) {
    return name;
  }

  @SqlCast(SqlCast.Context.IMPLICIT)
  static String toText(byte letter, CallContext context) {
    return Types.CHAR.format(letter, context);
  }

  @SqlCast(SqlCast.Context.ASSIGNMENT)
  static byte toChar(String text, CallContext context) {
    return (Byte) Types.CHAR.parse(text, context);
  }

  @SqlCast
  static byte toChar(int value) {
    if (value != (byte) value) {
      throw SqlError.NUMBER_OUT_OF_RANGE.because(value + " is out of range for \"char\"");
    }
    return (byte) value;
  }

  @SqlCast
  static int toInt4(byte letter) {
    return letter;
  }
}
