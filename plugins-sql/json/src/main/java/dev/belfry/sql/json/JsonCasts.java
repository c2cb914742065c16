package dev.belfry.sql.json;

import static dev.belfry.sql.spi.SqlCast.Context.ASSIGNMENT;
import static dev.belfry.sql.spi.Volatility.IMMUTABLE;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Numeric;
import dev.belfry.sql.json.JsonValue.Kind;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.SqlCast;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Casts between json and jsonb, and from a jsonb scalar, whose null is NULL. */
@SqlTraits(volatility = IMMUTABLE, quick = true)
final class JsonCasts {
  private JsonCasts() {}

  @SqlCast(ASSIGNMENT)
  static Json toJson(Jsonb value, CallContext context) {
    context.reserve(value.heapBytes());
    return new Json(value.text());
  }

  @SqlCast(ASSIGNMENT)
  static Jsonb toJsonb(Json value, CallContext context) {
    context.reserve(JsonbType.JSONB.heapBytesOfForm(value.text().length()));
    return JsonReader.tree(value.text());
  }

  @SqlCast
  static @Nullable Boolean toBoolean(Jsonb value) {
    if (value == Jsonb.Literal.NULL) {
      return null;
    }
    value.require(Kind.BOOLEAN, "a cast to boolean");
    return value == Jsonb.Literal.TRUE;
  }

  @SqlCast
  static @Nullable Numeric toNumeric(Jsonb value) {
    if (value == Jsonb.Literal.NULL) {
      return null;
    }
    value.require(Kind.NUMBER, "a cast to a number");
    return ((Jsonb.Decimal) value).value();
  }

  @SqlCast
  static @Nullable Short toInt2(Jsonb value, CallContext context) {
    return (Short) toNumber(value, Types.INT2, true, context);
  }

  @SqlCast
  static @Nullable Integer toInt4(Jsonb value, CallContext context) {
    return (Integer) toNumber(value, Types.INT4, true, context);
  }

  @SqlCast
  static @Nullable Long toInt8(Jsonb value, CallContext context) {
    return (Long) toNumber(value, Types.INT8, true, context);
  }

  @SqlCast
  static @Nullable Float toFloat4(Jsonb value, CallContext context) {
    return (Float) toNumber(value, Types.FLOAT4, false, context);
  }

  @SqlCast
  static @Nullable Double toFloat8(Jsonb value, CallContext context) {
    return (Double) toNumber(value, Types.FLOAT8, false, context);
  }
  /** {@code IS JSON}, with the kind that it asks for: value, scalar, array or object. */
  @SqlFunction
  static boolean belfryIsJson(String text, String kind, boolean uniqueKeys, CallContext context) {
    context.reserve((uniqueKeys ? 16L : 2L) * text.length());
    try {
      Kind found = JsonReader.validated(text).kind();
      return (kind.equals("value") || kind.equals(found.isScalar() ? "scalar" : found.toString()))
          && (!uniqueKeys || JsonReader.hasUniqueKeys(text));
    } catch (BelfryException e) {
      if (!e.code().equals(SqlError.BAD_TEXT.code())) {
        throw e;
      }
      return false;
    }
  }

  @SqlFunction
  static boolean belfryIsJson(Json value, String kind, boolean uniqueKeys, CallContext context) {
    return belfryIsJson(value.text(), kind, uniqueKeys, context);
  }

  @SqlFunction
  static boolean belfryIsJson(Jsonb value, String kind, boolean uniqueKeys, CallContext context) {
    return belfryIsJson(toJson(value, context), kind, uniqueKeys, context);
  }

  @SqlFunction
  static boolean belfryIsJson(byte[] utf8, String kind, boolean uniqueKeys, CallContext context) {
    return belfryIsJson(JsonType.remainingText(ByteBuffer.wrap(utf8)), kind, uniqueKeys, context);
  }

  private static @Nullable Object toNumber(
      Jsonb value, SqlType type, boolean whole, CallContext context) {
    Numeric number = toNumeric(value);
    return number == null
        ? null
        : type.parse(
            (whole
                    ? number.toBigDecimal().setScale(0, RoundingMode.HALF_UP)
                    : number.toBigDecimal())
                .toString(),
            context);
  }
}
