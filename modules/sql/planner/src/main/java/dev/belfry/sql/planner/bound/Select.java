package dev.belfry.sql.planner.bound;

import dev.belfry.api.LockStrength;
import dev.belfry.api.LockWait;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Source.TableSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query. VALUES and set operations are the sources of one that selects all their columns.
 *
 * @param distinctOn null without DISTINCT; for a plain one, all that is selected
 * @param grouping with one, the outputs and the later clauses read only its keys and aggregates
 */
public record Select(
    List<Cte> with,
    List<Output> outputs,
    @Nullable List<BoundExpression> distinctOn,
    @Nullable Source from,
    @Nullable BoundExpression where,
    @Nullable Grouping grouping,
    List<OrderKey> orderBy,
    Slice slice,
    List<TableLock> locks)
    implements BoundStatement, Subquery.Body {

  /** Each of the sets has some of the keys. */
  public record Grouping(
      List<BoundExpression> keys,
      List<List<BoundExpression>> sets,
      @Nullable BoundExpression having) {}

  /** LIMIT and OFFSET. */
  public record Slice(
      @Nullable BoundExpression limit, @Nullable BoundExpression offset, boolean withTies) {
    public boolean isAll() {
      return limit == null && offset == null;
    }
  }

  /** Locks the rows of a table, or of the tables of a subquery. */
  public record TableLock(
      Source named, List<TableSource> tables, LockStrength strength, LockWait lockWait) {}

  @Override
  public List<Variable> columns() {
    return Output.variablesOf(outputs);
  }

  public Select withOutputs(List<Output> others) {
    return new Select(with, others, distinctOn, from, where, grouping, orderBy, slice, locks);
  }

  public Select withCtes(List<Cte> ctes) {
    return new Select(ctes, outputs, distinctOn, from, where, grouping, orderBy, slice, locks);
  }

  public Select withoutLocks() {
    return new Select(with, outputs, distinctOn, from, where, grouping, orderBy, slice, List.of());
  }
}
