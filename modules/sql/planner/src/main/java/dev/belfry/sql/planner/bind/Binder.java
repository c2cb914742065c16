package dev.belfry.sql.planner.bind;

import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.api.Column;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundStatement;
import dev.belfry.sql.planner.bound.BoundStatement.CopyTo;
import dev.belfry.sql.planner.bound.BoundStatement.Explain;
import dev.belfry.sql.planner.bound.BoundStatement.TableSource;
import dev.belfry.sql.planner.bound.VariableFactory;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.StoredType;
import dev.belfry.sql.spi.type.TextContext;
import dev.belfry.sql.spi.type.Types;
import dev.belfry.sql.syntax.Expression;
import dev.belfry.sql.syntax.Statement;
import dev.belfry.sql.syntax.TypeName;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Binds one statement. */
public final class Binder {
  final StatementCatalog catalog;
  final VariableFactory variables = new VariableFactory();
  final ParameterTypes parameters;
  final Coercer coercer;
  final ExpressionBinder expressions;

  /**
   * A binder that has seen no parameter yet.
   *
   * @param declared the parameters' types; those that are unknown or missing are inferred
   * @param context that of the literals
   * @param reserve is told of the heap that their values take
   */
  public Binder(
      StatementCatalog catalog, List<SqlType> declared, TextContext context, LongConsumer reserve) {
    this.catalog = catalog;
    this.parameters = new ParameterTypes(declared);
    this.coercer = new Coercer(catalog, parameters, context, reserve);
    this.expressions = new ExpressionBinder(catalog, parameters, coercer);
  }

  public BoundStatement bind(Statement.Data statement) {
    if (statement instanceof Statement.Select select) {
      return new SelectBinder(this).bind(select, List.of());
    } else if (statement instanceof Statement.Insert insert) {
      return new WriteBinder(this).insert(insert);
    } else if (statement instanceof Statement.Update update) {
      return new WriteBinder(this).update(update);
    } else if (statement instanceof Statement.Delete delete) {
      return new WriteBinder(this).delete(delete);
    } else if (statement instanceof Statement.Explain explain) {
      return new Explain(bind(explain.statement()), explain.analyze(), explain.verbose());
    } else if (statement instanceof Statement.CopyFrom copy) {
      return new WriteBinder(this).copy(copy);
    }
    Statement.CopyTo copy = (Statement.CopyTo) statement;
    return new CopyTo(bind(copy.query()), copy.options());
  }

  /** A column of a type as it is written. Fails if no column can have that. */
  public Column<?> column(String name, TypeName written) {
    SqlType type = coercer.resolve(written);
    if (type instanceof StoredType stored) {
      return stored.column(name, Coercer.modifierOf(written, type));
    }
    throw SqlError.NOT_SUPPORTED.because("a column of type " + type + " is not supported");
  }

  /** An expression that names no column, as a value for this one. */
  public BoundExpression valueFor(Column<?> column, Expression value) {
    return coercer.assign(
        expressions.bind(value, Scope.EMPTY), Types.of(column), "column " + quote(column.name()));
  }

  /** The parameters' types, once the whole statement is bound. */
  public List<SqlType> parameterTypes() {
    return parameters.all();
  }

  /** For the later stages, which make variables of their own. */
  public VariableFactory variables() {
    return variables;
  }

  TableSource table(Statement.TableName table, boolean writes) {
    return variables.table(table.alias(), catalog.table(table.name(), writes));
  }

  @Nullable
  BoundExpression condition(@Nullable Expression condition, Scope scope, String clause) {
    return condition == null ? null : coercer.condition(expressions.bind(condition, scope), clause);
  }
}
