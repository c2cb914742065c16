package dev.belfry.sql.aggregates;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;

import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.Extreme;
import dev.belfry.sql.spi.SqlAggregate;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** The aggregates whose result has the type of their values. */
@SqlTraits(volatility = IMMUTABLE, quick = true)
final class Folds {
  private Folds() {}

  @SqlAggregate(
      value = {"bool_and", "every"},
      forEach = "bool")
  static Fold boolAnd() {
    return new Fold((first, second) -> (Boolean) first && (Boolean) second);
  }

  @SqlAggregate(forEach = "bool")
  static Fold boolOr() {
    return new Fold((first, second) -> (Boolean) first || (Boolean) second);
  }

  @SqlAggregate(forEach = {"int2", "int4", "int8"})
  static Fold bitAnd() {
    return bitwise((first, second) -> first & second);
  }

  @SqlAggregate(forEach = {"int2", "int4", "int8"})
  static Fold bitOr() {
    return bitwise((first, second) -> first | second);
  }

  @SqlAggregate(forEach = {"int2", "int4", "int8"})
  static Fold bitXor() {
    return bitwise((first, second) -> first ^ second);
  }

  @SqlAggregate(forEach = "float4")
  static Fold sum() {
    return new Fold((first, second) -> plus((Float) first, (Float) second));
  }

  @SqlAggregate
  static AnyValue anyValue(SqlType type) {
    return new AnyValue(type);
  }

  @SqlAggregate(forEach = {"float4", "bpchar"})
  static Extreme min(SqlType type) {
    return Extreme.smallest(type);
  }

  @SqlAggregate(forEach = {"float4", "bpchar"})
  static Extreme max(SqlType type) {
    return Extreme.largest(type);
  }

  private static float plus(float first, float second) {
    if (Float.isInfinite(first + second) && Float.isFinite(first) && Float.isFinite(second)) {
      throw SqlError.NUMBER_OUT_OF_RANGE.because("the sum is out of range for type real");
    }
    return first + second;
  }

  private static Fold bitwise(LongBinaryOperator operation) {
    return new Fold((first, second) -> {
      long bits =
          operation.applyAsLong(((Number) first).longValue(), ((Number) second).longValue());
      if (first instanceof Short) {
        return (short) bits;
      }
      return first instanceof Integer ? (Object) (int) bits : (Object) bits;
    });
  }

  /** Keeps the first value. */
  static final class AnyValue {
    private final SqlType type;
    private @Nullable Object first;

    AnyValue(SqlType type) {
      this.type = type;
    }

    public void add(Object value, CallContext context) {
      if (first == null) {
        context.reserve(type.heapBytes(value));
        first = value;
      }
    }

    public void merge(AnyValue other, CallContext context) {
      if (other.first != null) {
        add(other.first, context);
      }
    }

    public @Nullable Object result() {
      return first;
    }
  }
}
