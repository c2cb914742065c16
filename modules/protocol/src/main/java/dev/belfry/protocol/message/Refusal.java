package dev.belfry.protocol.message;

import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import org.slf4j.LoggerFactory;

/** A failure that arises in the protocol, with PostgreSQL's SQLSTATE for it. */
public enum Refusal {
  PROTOCOL_VIOLATION("08P01"),
  NOT_SUPPORTED(SqlState.NOT_SUPPORTED),
  BAD_CHARACTER(SqlState.INVALID_CHARACTER),
  BAD_PARAMETER(SqlState.INVALID_PARAMETER),
  BAD_BINARY("22P03"),
  BAD_PATTERN("2201B"),
  FAILED_TRANSACTION("25P02"),
  UNKNOWN_STATEMENT("26000"),
  NOT_AUTHORIZED("28000"),
  WRONG_PASSWORD("28P01"),
  UNKNOWN_PORTAL("34000"),
  SYNTAX("42601"),
  DUPLICATE_PORTAL("42P03"),
  DUPLICATE_STATEMENT("42P05"),
  OUT_OF_MEMORY("53200"),
  TOO_MANY_CONNECTIONS("53300"),
  LIMIT_EXCEEDED(SqlState.LIMIT_EXCEEDED),
  WRONG_STATE(SqlState.WRONG_STATE),
  CANCELLED(SqlState.CANCELLED),
  SHUTDOWN("57P01"),
  CANNOT_CONNECT_NOW("57P03");

  private final String code;

  Refusal(String code) {
    this.code = code;
  }

  public BelfryException because(String message) {
    return new BelfryException(code, message);
  }

  /** What a client is told of any failure. One that is not Belfry's own is logged, too. */
  public static BelfryException of(Throwable failure) {
    if (failure instanceof BelfryException known) {
      return known;
    }
    LoggerFactory.getLogger("dev.belfry.protocol").error("a request failed", failure);
    return failure instanceof OutOfMemoryError
        ? OUT_OF_MEMORY.because("the server ran out of memory: " + failure.getMessage())
        : new BelfryException(SqlState.INTERNAL_ERROR, "internal error: " + failure, failure);
  }
}
