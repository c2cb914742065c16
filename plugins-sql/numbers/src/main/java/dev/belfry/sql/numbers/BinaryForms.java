package dev.belfry.sql.numbers;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;

import dev.belfry.api.Numeric;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.type.Types;

/** The bytes in which a client gets a number. */
@SqlTraits(volatility = IMMUTABLE, quick = true)
final class BinaryForms {
  private BinaryForms() {}

  @SqlFunction
  static byte[] int2send(short value) {
    return Types.INT2.encode(value);
  }

  @SqlFunction
  static byte[] int4send(int value) {
    return Types.INT4.encode(value);
  }

  @SqlFunction
  static byte[] int8send(long value) {
    return Types.INT8.encode(value);
  }

  @SqlFunction
  static byte[] float4send(float value) {
    return Types.FLOAT4.encode(value);
  }

  @SqlFunction
  static byte[] float8send(double value) {
    return Types.FLOAT8.encode(value);
  }

  @SqlFunction
  static byte[] numericSend(Numeric value) {
    return Types.NUMERIC.encode(value);
  }
}
