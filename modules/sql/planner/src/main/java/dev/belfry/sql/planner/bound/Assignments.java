package dev.belfry.sql.planner.bound;

import dev.belfry.api.LockStrength;
import dev.belfry.sql.planner.bound.BoundExpression.OuterValue;
import dev.belfry.sql.planner.bound.Source.TableSource;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A SET list.
 *
 * @param values each gives a column of the table a value, which may be a {@link RowQuery}'s result
 */
public record Assignments(List<Output> values, List<RowQuery> queries) {
  public static final Assignments NONE = new Assignments(List.of(), List.of());

  /** A subquery that is run once for several columns. */
  public record RowQuery(Subquery query, List<OuterValue> results) {}

  /**
   * The lock that a row needs for this change. Without assignments it is deleted. Programs often
   * assign a unique column the value that it has, so the engine strengthens the lock if need be.
   */
  public LockStrength strengthOn(TableSource table) {
    boolean keepsKeys = !values.isEmpty()
        && table.table().primaryKey().stream()
            .noneMatch(key -> Output.variablesOf(values).contains(table.variableOf(key)));
    return keepsKeys ? LockStrength.NO_KEY_UPDATE : LockStrength.UPDATE;
  }

  public Assignments map(UnaryOperator<BoundExpression> change) {
    return new Assignments(
        Output.mapAll(values, change),
        Expressions.map(
            queries, one -> new RowQuery((Subquery) change.apply(one.query), one.results)));
  }
}
