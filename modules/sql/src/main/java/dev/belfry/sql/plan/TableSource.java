package dev.belfry.sql.plan;

import dev.belfry.api.Column;
import dev.belfry.api.Index;
import dev.belfry.api.LockWait;
import dev.belfry.api.Row;
import dev.belfry.api.Table;
import dev.belfry.sql.expression.Comparisons;
import dev.belfry.sql.expression.Expr;
import dev.belfry.sql.expression.Frame;
import dev.belfry.sql.expression.TableScope;
import dev.belfry.sql.syntax.Statement.From;
import dev.belfry.sql.syntax.Term;
import dev.belfry.sql.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table's rows: by a look-up where WHERE gives the primary key, and otherwise by a scan. */
final class TableSource implements Source {
  final Table table;
  final List<Index> indexes;
  final WhereClause where;
  private final TableScope scope;

  /** The primary key's values; none unless WHERE gives them all, in types that it can hold. */
  private final List<Expr> key;

  TableSource(Planner planner, From from, @Nullable Term condition, boolean writes) {
    indexes = planner.use(from.name(), writes);
    table = indexes.get(0).table();
    scope = new TableScope(from.alias(), table.columns());
    where = new WhereClause(planner.binder, scope, condition);
    key = pinnedKey();
  }

  @Override
  public TableScope scope() {
    return scope;
  }

  @Override
  public boolean isSingleRow() {
    return !key.isEmpty();
  }

  @Override
  public Access access(Frame frame, Wish wish) {
    return isSingleRow() ? new Lookup(frame) : IndexChoice.best(this, frame, wish);
  }

  /** Locks a row and returns its newest state, unless that is gone or no longer passes WHERE. */
  @Nullable
  TableRow lockIfStillMatching(TableRow seen, LockWait wait, Frame frame) {
    TableRow newest = frame
        .environment
        .transaction()
        .lock(seen.row(), wait)
        .map(TableRow::new)
        .orElse(null);
    return newest == null || newest.equals(seen) || where.whole.isTrue(frame.at(newest))
        ? newest
        : null;
  }

  private List<Expr> pinnedKey() {
    List<Expr> values = new ArrayList<>();
    for (Column<?> column : table.primaryKey()) {
      Expr value = where.pinned(column);
      SqlType type = SqlType.of(column);
      // A look-up would round a value to the column's scale or length, where a scan compares it.
      if (value == null
          || column.maxLength().isPresent()
          || column.precision().isPresent()
          || Comparisons.comparedAs(value.type()) != Comparisons.comparedAs(type)) {
        return List.of();
      }
      values.add(value);
    }
    return values;
  }

  private final class Lookup implements Access {
    private final Frame frame;

    Lookup(Frame frame) {
      this.frame = frame;
    }

    @Override
    public boolean isOrdered() {
      return true;
    }

    @Override
    public Rows open() {
      Object[] values = new Object[key.size()];
      for (int i = 0; i < values.length; i++) {
        Object value = key.get(i).evaluate(frame);
        if (value == null) {
          return Rows.NONE;
        }
        values[i] = value;
      }
      Row row = frame.environment.transaction().get(table, values).orElse(null);
      if (row == null) {
        return Rows.NONE;
      }
      TableRow found = new TableRow(row);
      boolean onlyTheKey = where.rest == null && where.restrictions.size() == key.size();
      return onlyTheKey || where.whole.isTrue(frame.at(found))
          ? Rows.of(List.of(found))
          : Rows.NONE;
    }

    @Override
    public List<String> explain(boolean analyze) {
      return List.of("Key Lookup using " + table.primaryIndex().name() + " on " + table.name());
    }
  }
}
