package dev.belfry.sql.numbers;

import static dev.belfry.sql.numbers.NumberCasts.toInt4;
import static dev.belfry.sql.numbers.NumberErrors.outOfRange;
import static dev.belfry.sql.spi.Volatility.IMMUTABLE;

import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlOperator;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.type.Types;
import java.math.BigInteger;

/** The bits and divisors of integers. */
@SqlTraits(volatility = IMMUTABLE, quick = true)
final class IntegerFunctions {
  private IntegerFunctions() {}

  @SqlOperator("&")
  static short and(short left, short right) {
    return (short) (left & right);
  }

  @SqlOperator("&")
  static int and(int left, int right) {
    return left & right;
  }

  @SqlOperator("&")
  static long and(long left, long right) {
    return left & right;
  }

  @SqlOperator("|")
  static short or(short left, short right) {
    return (short) (left | right);
  }

  @SqlOperator("|")
  static int or(int left, int right) {
    return left | right;
  }

  @SqlOperator("|")
  static long or(long left, long right) {
    return left | right;
  }

  @SqlOperator("#")
  static short xor(short left, short right) {
    return (short) (left ^ right);
  }

  @SqlOperator("#")
  static int xor(int left, int right) {
    return left ^ right;
  }

  @SqlOperator("#")
  static long xor(long left, long right) {
    return left ^ right;
  }

  @SqlOperator("~")
  static short not(short value) {
    return (short) ~value;
  }

  @SqlOperator("~")
  static int not(int value) {
    return ~value;
  }

  @SqlOperator("~")
  static long not(long value) {
    return ~value;
  }

  @SqlOperator("<<")
  static short shiftLeft(short value, int bits) {
    return (short) (value << bits);
  }

  @SqlOperator("<<")
  static int shiftLeft(int value, int bits) {
    return value << bits;
  }

  @SqlOperator("<<")
  static long shiftLeft(long value, int bits) {
    return value << bits;
  }

  @SqlOperator(">>")
  static short shiftRight(short value, int bits) {
    return (short) (value >> bits);
  }

  @SqlOperator(">>")
  static int shiftRight(int value, int bits) {
    return value >> bits;
  }

  @SqlOperator(">>")
  static long shiftRight(long value, int bits) {
    return value >> bits;
  }

  @SqlFunction
  static int gcd(int first, int second) {
    return toInt4(gcd((long) first, (long) second));
  }

  @SqlFunction
  static long gcd(long first, long second) {
    return exact(BigInteger.valueOf(first).gcd(BigInteger.valueOf(second)));
  }

  @SqlFunction
  static int lcm(int first, int second) {
    return toInt4(lcm((long) first, (long) second));
  }

  @SqlFunction
  static long lcm(long first, long second) {
    return exact(lcm(BigInteger.valueOf(first), BigInteger.valueOf(second)));
  }

  static BigInteger lcm(BigInteger first, BigInteger second) {
    return first.signum() == 0
        ? first
        : first.divide(first.gcd(second)).multiply(second).abs();
  }

  @SqlFunction
  static String toHex(int value) {
    return Integer.toHexString(value);
  }

  @SqlFunction
  static String toHex(long value) {
    return Long.toHexString(value);
  }

  @SqlFunction
  static String toOct(int value) {
    return Integer.toOctalString(value);
  }

  @SqlFunction
  static String toOct(long value) {
    return Long.toOctalString(value);
  }

  @SqlFunction
  static String toBin(int value) {
    return Integer.toBinaryString(value);
  }

  @SqlFunction
  static String toBin(long value) {
    return Long.toBinaryString(value);
  }

  private static long exact(BigInteger value) {
    if (value.bitLength() >= Long.SIZE) {
      throw outOfRange(Types.INT8);
    }
    return value.longValue();
  }
}
