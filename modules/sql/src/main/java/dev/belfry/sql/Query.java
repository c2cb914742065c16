package dev.belfry.sql;

import dev.belfry.sql.plan.Plan;
import dev.belfry.sql.plan.Planner;
import dev.belfry.sql.type.ResultColumn;
import dev.belfry.sql.type.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A prepared statement, for the session that prepared it. It is planned again when its table's
 * definition changes, and fails with {@code 0A000} if that changes the types of its result. For its
 * session's thread.
 */
public final class Query {
  /** A plan, and what it rests on. */
  record Planned(Planner planner, Plan plan) {}

  final SqlStatement statement;
  private final List<SqlType> parameters;
  private final List<ResultColumn> columns;
  private final boolean returnsRows;

  /** Null unless the statement reads or writes rows. */
  @Nullable
  Planned planned;

  Query(
      SqlStatement statement,
      List<SqlType> parameters,
      List<ResultColumn> columns,
      @Nullable Planned planned) {
    this.statement = statement;
    this.parameters = parameters;
    this.columns = List.copyOf(columns);
    this.returnsRows = planned == null ? !columns.isEmpty() : planned.plan().returnsRows();
    this.planned = planned;
  }

  /** The types of {@code $1}, {@code $2} and so on. */
  public List<SqlType> parameters() {
    return parameters;
  }

  /** The columns of its result. */
  public List<ResultColumn> columns() {
    return columns;
  }

  /** Whether it has a result. One may have no columns. */
  public boolean returnsRows() {
    return returnsRows;
  }
}
