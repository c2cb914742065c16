package dev.belfry.sql.json;

import dev.belfry.api.BelfryException;
import dev.belfry.sql.spi.error.SqlError;

/** The ways in which a JSON path does not fit its value, with the standard's SQLSTATEs. */
enum PathError {
  BAD_TIME("22031"),
  BAD_SUBSCRIPT("22033"),
  NOT_NUMERIC("22036"),
  NOT_SINGLE("22038"),
  NO_ARRAY("22039"),
  NO_MEMBER("2203A"),
  NO_NUMBER("2203B"),
  NO_OBJECT("2203C");

  private final String code;

  PathError(String code) {
    this.code = code;
  }

  BelfryException because(String message) {
    return new BelfryException(code, "in the jsonpath, " + message);
  }
  /**
   * Whether a condition takes a failure for unknown, and a silent call hides it: it is one of the
   * data.
   */
  static boolean isSuppressible(BelfryException failure) {
    return failure.code().startsWith("22") && !failure.code().equals(SqlError.BAD_REGEX.code());
  }
}
