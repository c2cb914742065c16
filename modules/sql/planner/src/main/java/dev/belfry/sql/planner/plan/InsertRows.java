package dev.belfry.sql.planner.plan;

import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.BoundStatement.OnConflict;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Returning;
import dev.belfry.sql.planner.bound.Source.TableSource;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Inserts all of {@code rows} for each row of its input.
 *
 * @param mayLoad whether nothing else calls the transaction meanwhile, as a bulk load requires
 */
public record InsertRows(
    Plan input,
    TableSource table,
    List<Variable> columns,
    List<List<BoundExpression>> rows,
    @Nullable OnConflict onConflict,
    Returning returning,
    boolean mayLoad)
    implements Plan.Writing {
  @Override
  public String command() {
    return "INSERT 0";
  }

  @Override
  public Plan map(UnaryOperator<Plan> inputs, UnaryOperator<BoundExpression> expressions) {
    return new InsertRows(
        inputs.apply(input),
        table,
        columns,
        Expressions.map(rows, row -> Expressions.map(row, expressions)),
        onConflict == null ? null : onConflict.map(expressions),
        returning.map(expressions),
        mayLoad);
  }
}
