package dev.belfry.sql.bits;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;

import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.OfType;
import dev.belfry.sql.spi.SqlCast;
import dev.belfry.sql.spi.SqlExtension;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlOperator;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import java.util.Arrays;
import java.util.List;
import org.osgi.service.component.annotations.Component;

/** Bit strings, with their casts, operators and functions. */
@Component(service = SqlExtension.class)
@SqlTraits(volatility = IMMUTABLE, quick = true)
public final class BitsExtension implements SqlExtension {
  @Override
  public String name() {
    return "bits";
  }

  @Override
  public List<SqlType> types() {
    return List.of(BitsType.FIXED, BitsType.VARYING);
  }

  @SqlCast
  static Bits fromInteger(int number) {
    return Bits.ofNumber(number);
  }

  @SqlCast
  static Bits fromBigint(long number) {
    return Bits.ofNumber(number);
  }

  @SqlCast
  static int toInteger(Bits bits) {
    return (int) bits.toNumber(Integer.SIZE);
  }

  @SqlCast
  static long toBigint(Bits bits) {
    return bits.toNumber(Long.SIZE);
  }

  @SqlOperator("&")
  static Bits and(Bits left, Bits right) {
    return left.combine(right, (a, b) -> a & b);
  }

  @SqlOperator("|")
  static Bits or(Bits left, Bits right) {
    return left.combine(right, (a, b) -> a | b);
  }

  @SqlOperator("#")
  static Bits xor(Bits left, Bits right) {
    return left.combine(right, (a, b) -> a ^ b);
  }

  @SqlOperator("~")
  static Bits not(Bits bits) {
    return bits.combine(bits, (a, b) -> 1 - a);
  }

  @SqlOperator("<<")
  static Bits left(Bits bits, int distance) {
    return bits.shifted(distance);
  }

  @SqlOperator(">>")
  static Bits right(Bits bits, int distance) {
    return bits.shifted(-(long) distance);
  }

  @SqlOperator("||")
  @OfType("varbit")
  static Bits join(Bits left, Bits right, CallContext context) {
    return joined(context, left.digits(), right.digits());
  }

  @SqlFunction({"length", "bit_length"})
  static int length(Bits bits) {
    return bits.length();
  }

  @SqlFunction
  static int octetLength(Bits bits) {
    return (bits.length() + 7) / Byte.SIZE;
  }

  @SqlFunction
  static long bitCount(Bits bits) {
    return bits.digits().chars().filter(digit -> digit == '1').count();
  }

  @SqlFunction
  static int getBit(Bits bits, int index) {
    return bits.digits().charAt(checked(index, bits)) - '0';
  }

  @SqlFunction
  static Bits setBit(Bits bits, int index, int value, CallContext context) {
    if (value != 0 && value != 1) {
      throw SqlError.BAD_PARAMETER.because("a bit is 0 or 1");
    }
    return overlay(bits, Bits.of(Integer.toString(value)), checked(index, bits) + 1, context);
  }

  @SqlFunction
  static Bits substring(Bits bits, int start) {
    return Bits.of(bits.between(start, Long.MAX_VALUE));
  }

  @SqlFunction
  static Bits substring(Bits bits, int start, int count) {
    if (count < 0) {
      throw SqlError.BAD_SUBSTRING.because("a substring's length cannot be negative");
    }
    return Bits.of(bits.between(start, (long) start + count));
  }

  @SqlFunction
  static Bits overlay(Bits bits, Bits part, int start, CallContext context) {
    return overlay(bits, part, start, part.length(), context);
  }

  @SqlFunction
  static Bits overlay(Bits bits, Bits part, int start, int count, CallContext context) {
    if (start < 1) {
      throw SqlError.BAD_SUBSTRING.because("positions start at 1");
    }
    return joined(
        context,
        bits.between(1, start),
        part.digits(),
        bits.between((long) start + count, Long.MAX_VALUE));
  }

  @SqlFunction
  @SqlTraits(volatility = IMMUTABLE)
  static int position(Bits bits, Bits part, CallContext context) {
    for (int at = 0; at < bits.length() && at + part.length() <= bits.length(); at++) {
      context.checkStatement();
      if (bits.digits().startsWith(part.digits(), at)) {
        return at + 1;
      }
    }
    return 0;
  }

  private static Bits joined(CallContext context, String... parts) {
    long length = Arrays.stream(parts).mapToLong(String::length).sum();
    Bits.checkLength(length);
    context.reserve(length);
    return Bits.of(String.join("", parts));
  }

  private static int checked(int index, Bits bits) {
    if (index < 0 || index >= bits.length()) {
      throw SqlError.BAD_SUBSCRIPT.because("there is no bit " + index + " among " + bits.length());
    }
    return index;
  }
}
