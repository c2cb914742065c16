package dev.belfry.sql.spi;

import dev.belfry.api.BelfryException;

/**
 * A message for the client that is no failure.
 *
 * @param report its SQLSTATE, text and further fields
 */
public record Notice(Level level, BelfryException report) {
  /** From the least important. {@code client_min_messages} hides some, but never {@code INFO}. */
  public enum Level {
    DEBUG,
    LOG,
    NOTICE,
    WARNING,
    INFO
  }

  /** A plain notice. */
  public static Notice of(String message) {
    return new Notice(Level.NOTICE, new BelfryException("00000", message));
  }

  /** A plain warning. */
  public static Notice warning(String message) {
    return new Notice(Level.WARNING, new BelfryException("01000", message));
  }
}
