package dev.belfry.sql.text;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import com.google.common.primitives.Shorts;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.SqlCast;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import java.math.BigInteger;

/** The functions of byte strings. Most are those of texts, with each byte as one character. */
@SqlTraits(volatility = IMMUTABLE, quick = true)
final class ByteStrings {
  private ByteStrings() {}

  @SqlFunction({"substring", "substr"})
  static byte[] substring(byte[] bytes, int start, CallContext context) {
    return asBytes(Substrings.substring(asText(bytes, context), start, context));
  }

  @SqlFunction({"substring", "substr"})
  static byte[] substring(byte[] bytes, int start, int count, CallContext context) {
    return asBytes(Substrings.substring(asText(bytes, context), start, count, context));
  }

  @SqlFunction
  static byte[] overlay(byte[] bytes, byte[] placing, int start, CallContext context) {
    return overlay(bytes, placing, start, placing.length, context);
  }

  @SqlFunction
  static byte[] overlay(byte[] bytes, byte[] placing, int start, int count, CallContext context) {
    return asBytes(Substrings.overlay(
        asText(bytes, context), asText(placing, context), start, count, context));
  }

  @SqlFunction
  static int position(byte[] bytes, byte[] sought, CallContext context) {
    return Searching.strpos(asText(bytes, context), asText(sought, context), context);
  }

  @SqlFunction
  static byte[] btrim(byte[] bytes, byte[] trimmed, CallContext context) {
    return ltrim(rtrim(bytes, trimmed, context), trimmed, context);
  }

  @SqlFunction
  static byte[] ltrim(byte[] bytes, byte[] trimmed, CallContext context) {
    return asBytes(Substrings.ltrim(asText(bytes, context), asText(trimmed, context), context));
  }

  @SqlFunction
  static byte[] rtrim(byte[] bytes, byte[] trimmed, CallContext context) {
    return asBytes(Substrings.rtrim(asText(bytes, context), asText(trimmed, context), context));
  }

  @SqlFunction
  static byte[] reverse(byte[] bytes, CallContext context) {
    byte[] copy = copy(bytes, context);
    Bytes.reverse(copy);
    return copy;
  }

  @SqlFunction
  static long bitCount(byte[] bytes) {
    long count = 0;
    for (byte one : bytes) {
      count += Integer.bitCount(one & 0xff);
    }
    return count;
  }

  @SqlFunction
  static int getByte(byte[] bytes, int index) {
    return bytes[byteAt(bytes, index, 1)] & 0xff;
  }

  @SqlFunction
  static int getBit(byte[] bytes, long index) {
    return (bytes[byteAt(bytes, index, Byte.SIZE)] >> (int) (index % Byte.SIZE)) & 1;
  }

  @SqlFunction
  static byte[] setByte(byte[] bytes, int index, int value, CallContext context) {
    byte[] copy = copy(bytes, context);
    copy[byteAt(bytes, index, 1)] = (byte) value;
    return copy;
  }

  @SqlFunction
  static byte[] setBit(byte[] bytes, long index, int value, CallContext context) {
    int at = byteAt(bytes, index, Byte.SIZE);
    if (value != 0 && value != 1) {
      throw SqlError.BAD_PARAMETER.because("a bit is 0 or 1, not " + value);
    }
    int bit = (int) (index % Byte.SIZE);
    return setByte(bytes, at, (bytes[at] & ~(1 << bit)) | (value << bit), context);
  }

  @SqlCast
  static byte[] toBytes(short value) {
    return Shorts.toByteArray(value);
  }

  @SqlCast
  static byte[] toBytes(int value) {
    return Ints.toByteArray(value);
  }

  @SqlCast
  static byte[] toBytes(long value) {
    return Longs.toByteArray(value);
  }

  @SqlCast
  static short toInt2(byte[] bytes) {
    return (short) toInteger(bytes, Types.INT2);
  }

  @SqlCast
  static int toInt4(byte[] bytes) {
    return (int) toInteger(bytes, Types.INT4);
  }

  @SqlCast
  static long toInt8(byte[] bytes) {
    return toInteger(bytes, Types.INT8);
  }

  static String asText(byte[] bytes, CallContext context) {
    context.reserve(bytes.length);
    return new String(bytes, ISO_8859_1);
  }

  private static byte[] asBytes(String text) {
    return text.getBytes(ISO_8859_1);
  }

  private static byte[] copy(byte[] bytes, CallContext context) {
    context.reserve(bytes.length);
    return bytes.clone();
  }

  private static long toInteger(byte[] bytes, SqlType target) {
    if (bytes.length > target.size()) {
      throw SqlError.NUMBER_OUT_OF_RANGE.because(
          bytes.length + " bytes are too many for type " + target);
    }
    return new BigInteger(1, bytes).longValue();
  }

  private static int byteAt(byte[] bytes, long index, int perByte) {
    if (index < 0 || index / perByte >= bytes.length) {
      throw SqlError.BAD_SUBSCRIPT.because(
          "index " + index + " is not from 0 to " + ((long) bytes.length * perByte - 1));
    }
    return (int) (index / perByte);
  }
}
