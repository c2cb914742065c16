package dev.belfry.sql.planner.bind;

import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Select;
import dev.belfry.sql.planner.bound.Source.TableSource;
import dev.belfry.sql.syntax.Query;
import java.util.List;

/** Binds a cursor's query. The stored rows that WHERE CURRENT OF may change follow its results. */
record CursorBinder(Binder binder) {
  Select bind(Query query) {
    Select select = new QueryBinder(binder).statement(query);
    return select.withOutputs(Expressions.concat(
        select.outputs(),
        Expressions.map(changeable(select), table -> binder.variables.output("", table.row()))));
  }

  private static List<TableSource> changeable(Select select) {
    if (!select.locks().isEmpty()) {
      return select.locks().stream()
          .map(Select.TableLock::named)
          .filter(TableSource.class::isInstance)
          .map(TableSource.class::cast)
          .toList();
    }
    boolean keepsRows = select.grouping() == null && select.distinctOn() == null;
    return keepsRows && select.from() instanceof TableSource table ? List.of(table) : List.of();
  }
}
