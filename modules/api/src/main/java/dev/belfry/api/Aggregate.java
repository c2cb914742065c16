package dev.belfry.api;

import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A value computed over a scan's rows, inside its workers. NULLs are passed over, and every result
 * but a count is null when no value is left. Result types are PostgreSQL's. Immutable. Making one
 * never fails; the transaction refuses one that does not suit its column.
 *
 * @param <R> the class of the result
 */
@SuppressWarnings("UnusedTypeParameter") // it types the result of ReadTransaction.aggregate
public final class Aggregate<R> {
  /** What is computed. Immutable. Later releases may add functions. */
  public enum Function {
    COUNT,
    SUM,
    MIN,
    MAX,
    AVG
  }

  private final Function function;
  private final @Nullable Column<?> column;

  private Aggregate(Function function, @Nullable Column<?> column) {
    this.function = function;
    this.column = column;
  }

  /** The number of rows. */
  public static Aggregate<Long> count() {
    return new Aggregate<>(Function.COUNT, null);
  }

  /** The number of values that are not NULL. */
  public static Aggregate<Long> count(Column<?> column) {
    return new Aggregate<>(Function.COUNT, column);
  }

  /** A {@code Long} for int2 and int4, a {@code Double} for float8, otherwise a {@link Numeric}. */
  public static Aggregate<Number> sum(Column<?> column) {
    return new Aggregate<>(Function.SUM, column);
  }

  /** A {@code Double} for float8, otherwise a {@link Numeric}. */
  public static Aggregate<Number> avg(Column<?> column) {
    return new Aggregate<>(Function.AVG, column);
  }

  /** The smallest value. */
  public static <T> Aggregate<T> min(Column<T> column) {
    return new Aggregate<>(Function.MIN, column);
  }

  /** The largest value. */
  public static <T> Aggregate<T> max(Column<T> column) {
    return new Aggregate<>(Function.MAX, column);
  }

  /** What is computed. */
  public Function function() {
    return function;
  }

  /** The column that it reads; none for a count of rows. */
  public Optional<Column<?>> column() {
    return Optional.ofNullable(column);
  }

  /** As SQL spells it, such as {@code sum(cents)}. */
  @Override
  public String toString() {
    return function.name().toLowerCase(Locale.ROOT) + "(" + (column == null ? "*" : column.name())
        + ")";
  }
}
