package dev.belfry.engine.transaction;

import dev.belfry.api.Aggregate;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Column;
import dev.belfry.api.Group;
import dev.belfry.api.SqlState;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A group's values, found by the columns and aggregates that were asked for. */
final class GroupValues implements Group {
  private final List<Column<?>> by;
  private final List<Aggregate<?>> aggregates;
  private final List<@Nullable Object> values;

  private GroupValues(
      List<Column<?>> by, List<Aggregate<?>> aggregates, List<@Nullable Object> values) {
    this.by = by;
    this.aggregates = aggregates;
    this.values = values;
  }

  /**
   * Each of {@code groups} is unmodifiable, and has its values of {@code by}, and then those of its
   * aggregates.
   */
  static List<Group> of(
      List<? extends Column<?>> by,
      List<? extends Aggregate<?>> aggregates,
      List<List<@Nullable Object>> groups) {
    List<Column<?>> keys = List.copyOf(by);
    List<Aggregate<?>> totals = List.copyOf(aggregates);
    return groups.stream()
        .<Group>map(values -> new GroupValues(keys, totals, values))
        .toList();
  }

  @Override
  @SuppressWarnings("unchecked") // the column's type has been compared
  public <T> @Nullable T get(Column<T> column) {
    for (int i = 0; i < by.size(); i++) {
      if (isSame(by.get(i), column)) {
        return (T) values.get(i);
      }
    }
    throw new BelfryException(
        SqlState.UNKNOWN_COLUMN,
        "the rows were grouped by %s, not by column \"%s\" of type %s"
            .formatted(by, column.name(), column.type()));
  }

  @Override
  @SuppressWarnings("unchecked") // the function and its column's type decide the result's class
  public <R> @Nullable R get(Aggregate<R> aggregate) {
    for (int i = 0; i < aggregates.size(); i++) {
      if (isSame(aggregates.get(i), aggregate)) {
        return (R) values.get(by.size() + i);
      }
    }
    throw new BelfryException(
        SqlState.INVALID_PARAMETER,
        "%s was not computed, only %s".formatted(aggregate, aggregates));
  }

  @Override
  public List<@Nullable Object> values() {
    return values;
  }

  @Override
  public String toString() {
    return values.toString();
  }

  private static boolean isSame(Aggregate<?> one, Aggregate<?> other) {
    Optional<Column<?>> input = one.column();
    return one.function() == other.function()
        && (input.isPresent()
            ? other.column().filter(column -> isSame(column, input.get())).isPresent()
            : other.column().isEmpty());
  }

  /** As a table finds a column: its options do not count. */
  private static boolean isSame(Column<?> one, Column<?> other) {
    return one.name().equals(other.name()) && one.type() == other.type();
  }
}
