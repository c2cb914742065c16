package dev.belfry.api;

import java.util.EnumMap;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * Any failure that Belfry reports. Branch on {@link #code()}, never on the message. Any thread may
 * read it.
 */
public final class BelfryException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** What a failure may tell besides its message, as in PostgreSQL. Later releases may add more. */
  public enum Field {
    DETAIL,
    HINT,
    /** The calls that were in progress, innermost first and one to a line. */
    CONTEXT,
    SCHEMA,
    TABLE,
    COLUMN,
    DATA_TYPE,
    CONSTRAINT
  }

  private final String code;
  private final EnumMap<Field, String> fields = new EnumMap<>(Field.class);
  private final int position;

  /** A failure with one of the codes in {@link SqlState}. */
  public BelfryException(String code, String message) {
    this(code, message, null, 0);
  }

  /** A failure that keeps its underlying cause. */
  public BelfryException(String code, String message, @Nullable Throwable cause) {
    this(code, message, cause, 0);
  }

  private BelfryException(String code, String message, @Nullable Throwable cause, int position) {
    super(message, cause);
    this.code = code;
    this.position = position;
  }

  /** A failure that names the unique index that was violated. */
  public static BelfryException uniqueViolation(String index, String message) {
    return new BelfryException(SqlState.UNIQUE_VIOLATION, message).with(Field.CONSTRAINT, index);
  }

  /** A failure at a character of a statement's text, counted from 1. */
  public static BelfryException at(int position, String code, String message) {
    return new BelfryException(code, message, null, position);
  }

  /** A copy that also tells this. */
  public BelfryException with(Field field, String value) {
    BelfryException copy = new BelfryException(code, getMessage(), getCause(), position);
    copy.setStackTrace(getStackTrace());
    copy.fields.putAll(fields);
    copy.fields.put(field, value);
    return copy;
  }

  /**
   * The same failure, with a further line in its {@link Field#CONTEXT}, for the next caller out.
   */
  public BelfryException within(String place) {
    return with(Field.CONTEXT, field(Field.CONTEXT).map(inner -> inner + "\n").orElse("") + place);
  }

  /** What it tells of this, if anything. */
  public Optional<String> field(Field field) {
    return Optional.ofNullable(fields.get(field));
  }

  /** The five-character SQLSTATE, which stays the same in every release. */
  public String code() {
    return code;
  }

  /** The index whose constraint was violated, if that is the cause. */
  public Optional<String> constraint() {
    return field(Field.CONSTRAINT);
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
