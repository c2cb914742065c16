package dev.belfry.sql.executor.definition;

import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.api.Column;
import dev.belfry.api.Index;
import dev.belfry.api.Table;
import dev.belfry.api.Type;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.Expression;
import dev.belfry.sql.syntax.Statement.ColumnSpec;
import dev.belfry.sql.syntax.Statement.KeySpec;
import dev.belfry.sql.syntax.TableElements;
import java.util.List;
import java.util.Set;

/** Gives a table the defaults and constraints of its elements. */
final class TableRules {
  private final DefinitionContext context;

  TableRules(DefinitionContext context) {
    this.context = context;
  }

  /** Gives a table that is about to be created its primary key, if it has one. */
  void declareKey(Table.Builder builder, TableElements elements) {
    Table keyless = builder.build();
    List<KeySpec> primary = elements.keys().stream().filter(KeySpec::primary).toList();
    if (primary.size() > 1) {
      throw SqlError.BAD_DEFINITION.because(
          "table " + quote(keyless.name()) + " has two primary keys");
    }
    primary.forEach(key -> builder.primaryKey(DefinitionContext.columnsOf(keyless, key.columns())));
  }

  /** Follows the creation of a table with these elements' columns and primary key. */
  void created(Table table, TableElements elements) {
    elements.keys().stream().filter(key -> !key.primary()).forEach(key -> addUnique(table, key));
  }

  /** Follows the addition of these elements' columns to a table. */
  void added(Table altered, TableElements elements) {
    Table table = altered;
    for (KeySpec key : elements.keys()) {
      if (key.primary()) {
        table = context
            .transaction()
            .addPrimaryKey(table, DefinitionContext.columnsOf(table, key.columns()));
      } else {
        addUnique(table, key);
      }
    }
  }

  /** The column as the engine is to keep it. */
  Column<?> column(ColumnSpec spec) {
    Column<?> column = context.types().column(spec.name(), spec.type());
    Expression written = spec.defaultValue();
    if (spec.serial()) {
      column = column.serial();
    } else if (written != null) {
      column = withDefault(column, written);
    }
    return spec.notNull() ? column.notNull() : column;
  }

  private <T> Column<T> withDefault(Column<T> column, Expression written) {
    if (written instanceof Expression.Call call && isCurrentTime(call, column)) {
      return column.withDefaultNow();
    }
    BoundExpression value = context.binder().valueFor(column, written);
    if (!Expressions.isConstant(value)) {
      throw SqlError.NOT_SUPPORTED.because(
          "a default other than a constant or now() is not supported");
    }
    Object constant = ExpressionCompiler.WITHOUT_ROW.compile(value).evaluate(context.frame());
    Object stored = value.type().toStored(constant, column);
    return stored == null ? column : column.withDefault(column.fit(stored));
  }

  /** A column gets the current time in its own type, which a coarser function would not give. */
  private static boolean isCurrentTime(Expression.Call call, Column<?> column) {
    Set<Type> served = switch (call.function()) {
      case "now", "current_timestamp", "transaction_timestamp" ->
        Set.of(Type.DATE, Type.TIMESTAMP, Type.TIMESTAMPTZ);
      case "localtimestamp" -> Set.of(Type.DATE, Type.TIMESTAMP);
      case "current_date" -> Set.of(Type.DATE);
      default -> Set.of();
    };
    return served.contains(column.type()) && call.parts().isEmpty();
  }

  private void addUnique(Table table, KeySpec key) {
    String name = key.name();
    Index.Builder index = Index.builder(
            name == null ? context.freeName(table, key.columns(), "key") : name, table)
        .unique();
    DefinitionContext.columnsOf(table, key.columns()).forEach(column -> index.key(column.asc()));
    context.transaction().create(index.build());
  }
}
