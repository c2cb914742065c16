package dev.belfry.sql.json;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Numeric;
import dev.belfry.sql.json.JsonValue.Kind;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.Types;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** The arithmetic of JSON paths, and their methods that convert one scalar. */
final class PathMethods {
  static final ImmutableSet<String> NAMES = ImmutableSet.of(
      "type",
      "size",
      "keyvalue",
      "abs",
      "floor",
      "ceiling",
      "double",
      "number",
      "decimal",
      "integer",
      "bigint",
      "boolean",
      "string");

  static final ImmutableSet<String> OF_TIMES =
      ImmutableSet.of("datetime", "date", "time", "time_tz", "timestamp", "timestamp_tz");

  private PathMethods() {}

  static Jsonb decimal(BigDecimal value) {
    return new Jsonb.Decimal(Numeric.of(value));
  }

  static BigDecimal number(Jsonb item, PathError otherwise, String user) {
    if (item instanceof Jsonb.Decimal number) {
      return number.value().toBigDecimal();
    }
    throw otherwise.because(user + " needs a number, not a JSON " + item.kind());
  }

  static Jsonb compute(PathNode.Operator operator, BigDecimal left, BigDecimal right) {
    if (right.signum() == 0
        && (operator == PathNode.Operator.DIVIDE || operator == PathNode.Operator.MODULO)) {
      throw SqlError.DIVISION_BY_ZERO.because("division by zero");
    }
    return decimal(
        switch (operator) {
          case PLUS -> left.add(right);
          case MINUS -> left.subtract(right);
          case TIMES -> left.multiply(right);
          case DIVIDE -> Numeric.of(left).dividedBy(Numeric.of(right)).toBigDecimal();
          default -> left.subtract(left.divide(right, 0, RoundingMode.DOWN).multiply(right));
        });
  }

  static Jsonb convert(PathStep.Method method, Jsonb item, CallContext context) {
    String user = method.toString();
    if (!item.kind().isScalar() || item.kind() == Kind.NULL) {
      throw PathError.NOT_NUMERIC.because(user + " does not take a JSON " + item.kind());
    }
    return switch (method.name()) {
      case "abs" -> decimal(number(item, PathError.NOT_NUMERIC, user).abs());
      case "floor" ->
        decimal(number(item, PathError.NOT_NUMERIC, user).setScale(0, RoundingMode.FLOOR));
      case "ceiling" ->
        decimal(number(item, PathError.NOT_NUMERIC, user).setScale(0, RoundingMode.CEILING));
      case "string" -> new Jsonb.Text(requireNonNull(item.unquoted()));
      default -> {
        try {
          yield read(method, item, context);
        } catch (BelfryException | ArithmeticException | NumberFormatException e) {
          throw PathError.NOT_NUMERIC.because(user + " cannot convert " + quote(item.text()));
        }
      }
    };
  }

  private static Jsonb read(PathStep.Method method, Jsonb item, CallContext context) {
    String text = requireNonNull(item.unquoted());
    boolean isNumber = item.kind() == Kind.NUMBER;
    return switch (method.name()) {
      case "boolean" ->
        Jsonb.Literal.of(
            isNumber
                ? (Integer) Types.INT4.parse(text, context) != 0
                : (Boolean) Types.BOOL.parse(text, context));
      case "double" -> {
        BigDecimal value =
            new BigDecimal((Double) Types.FLOAT8.parse(text, context), new MathContext(15));
        yield isNumber ? item : decimal(value.stripTrailingZeros());
      }
      case "integer", "bigint" -> {
        String whole =
            isNumber ? new BigDecimal(text).setScale(0, RoundingMode.HALF_UP).toString() : text;
        yield decimal(BigDecimal.valueOf(((Number)
                (method.name().equals("integer") ? Types.INT4 : Types.INT8).parse(whole, context))
            .longValue()));
      }
      default -> {
        Object value = Types.NUMERIC.parse(text, context);
        yield decimal(((Numeric)
                (method.arguments().isEmpty()
                    ? value
                    : Types.NUMERIC.fit(value, Types.NUMERIC.modifier(method.arguments()))))
            .toBigDecimal());
      }
    };
  }
}
