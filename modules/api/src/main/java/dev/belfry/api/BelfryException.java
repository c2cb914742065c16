package dev.belfry.api;

import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * Any failure that Belfry reports. Branch on {@link #code()}, never on the message. Any thread may
 * read it.
 */
public final class BelfryException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String code;
  private final @Nullable String constraint;
  private final int position;

  /** A failure with one of the codes in {@link SqlState}. */
  public BelfryException(String code, String message) {
    this(code, message, null, null, 0);
  }

  /** A failure that keeps its underlying cause. */
  public BelfryException(String code, String message, @Nullable Throwable cause) {
    this(code, message, cause, null, 0);
  }

  private BelfryException(
      String code,
      String message,
      @Nullable Throwable cause,
      @Nullable String constraint,
      int position) {
    super(message, cause);
    this.code = code;
    this.constraint = constraint;
    this.position = position;
  }

  /** A failure that names the unique index that was violated. */
  public static BelfryException uniqueViolation(String index, String message) {
    return new BelfryException(SqlState.UNIQUE_VIOLATION, message, null, index, 0);
  }

  /** A failure at a character of a statement's text, counted from 1. */
  public static BelfryException at(int position, String code, String message) {
    return new BelfryException(code, message, null, null, position);
  }

  /** The five-character SQLSTATE, which stays the same in every release. */
  public String code() {
    return code;
  }

  /** The index whose constraint was violated, if that is the cause. */
  public Optional<String> constraint() {
    return Optional.ofNullable(constraint);
  }

  /** The character of a statement's text, counted from 1, at which the fault lies. */
  public OptionalInt position() {
    return position > 0 ? OptionalInt.of(position) : OptionalInt.empty();
  }

  /** Whether the transaction certainly did not commit, and running it again may succeed. */
  public boolean isRetryable() {
    return code.equals(SqlState.SERIALIZATION_FAILURE)
        || code.equals(SqlState.DEADLOCK)
        || code.equals(SqlState.PLUGIN_UNAVAILABLE);
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }

  @Override
  public String toString() {
    return getClass().getName() + ": " + code + ": " + getMessage();
  }
}
