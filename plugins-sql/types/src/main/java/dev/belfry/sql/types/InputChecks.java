package dev.belfry.sql.types;

import static dev.belfry.sql.spi.Volatility.STABLE;

import dev.belfry.api.BelfryException;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTableFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.type.ObjectNames;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells whether a text is a value of a type, without failing if it is not. */
@SqlTraits(volatility = STABLE)
final class InputChecks {
  /** As much as any type makes of one character. */
  private static final long BYTES_PER_CHAR = 64;

  record Problem(
      @Nullable String message,
      @Nullable String detail,
      @Nullable String hint,
      @Nullable String sqlErrorCode) {}

  private InputChecks() {}

  @SqlFunction
  static boolean pgInputIsValid(String value, String type, CallContext context) {
    return pgInputErrorInfo(value, type, context).next().sqlErrorCode() == null;
  }
  /** An unknown type is still an error, as is a cancel or a lack of memory. */
  @SqlTableFunction
  static Iterator<Problem> pgInputErrorInfo(String value, String type, CallContext context) {
    context.reserve(BYTES_PER_CHAR * value.length());
    context.names().oidOf(ObjectNames.Kind.TYPE, type);
    try {
      context.names().read(value, type);
      return List.of(new Problem(null, null, null, null)).iterator();
    } catch (BelfryException e) {
      if (!e.code().matches("(22|42|3F)...")) {
        throw e;
      }
      return List.of(new Problem(
              e.getMessage(),
              e.field(BelfryException.Field.DETAIL).orElse(null),
              e.field(BelfryException.Field.HINT).orElse(null),
              e.code()))
          .iterator();
    }
  }
}
