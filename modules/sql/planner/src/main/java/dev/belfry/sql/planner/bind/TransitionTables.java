package dev.belfry.sql.planner.bind;

import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Source.CteSource;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.syntax.FromItem;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The names under which a trigger's function reads the rows that its statement has changed. */
public record TransitionTables(
    @Nullable String oldName, @Nullable String newName, RowType rowType) {
  /** Null unless it is one of the names. */
  @Nullable
  CteSource use(String name, FromItem.Alias alias, Binder binder) {
    if (!name.equals(oldName) && !name.equals(newName)) {
      return null;
    }
    List<RowType.Field> fields = ((RowType) binder.catalog.present(rowType)).fields();
    List<Variable> columns = Expressions.map(
        fields, field -> new Variable(0, "", field.name(), field.type(), field.modifier()));
    List<String> names =
        Range.renamed(Expressions.map(columns, Variable::name), alias.columns(), alias.name());
    return new CteSource(
        alias.name(),
        name.equals(newName) ? CteSource.NEW_TABLE : CteSource.OLD_TABLE,
        false,
        binder.variables.copies(alias.name(), names, columns));
  }
}
