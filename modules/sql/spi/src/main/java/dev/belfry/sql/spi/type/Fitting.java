package dev.belfry.sql.spi.type;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Column;
import dev.belfry.api.SqlState;

/** Has the engine fit a value that is for no column, so that a refusal names none. */
final class Fitting {
  private Fitting() {}

  /** Only the type of {@code like} counts. */
  static <T> T to(Column<T> like, Object value) {
    try {
      return like.fit(value);
    } catch (BelfryException e) {
      throw switch (e.code()) {
        case SqlState.NUMBER_OUT_OF_RANGE, SqlState.DATETIME_OUT_OF_RANGE ->
          new BelfryException(
              e.code(), "%.60s is out of range for %s".formatted(value, like.typeName()));
        case SqlState.STRING_TOO_LONG ->
          new BelfryException(
              e.code(),
              "value too long for type character varying(%d)"
                  .formatted(like.maxLength().orElseThrow()));
        default -> e;
      };
    }
  }
}
