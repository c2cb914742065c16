package dev.belfry.sql.planner.plan;

import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.BoundStatement.MergeClause;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Returning;
import dev.belfry.sql.planner.bound.Source.TableSource;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Does for each row of a join what the first clause that suits it says.
 *
 * @param inSource NULL for a row that only the table has
 * @param on the join's condition, for a row that has changed meanwhile
 */
public record MergeRows(
    Plan input,
    TableSource table,
    Variable inSource,
    BoundExpression on,
    List<MergeClause> clauses,
    Returning returning)
    implements Plan.Writing {
  @Override
  public String command() {
    return "MERGE";
  }

  @Override
  public Plan map(UnaryOperator<Plan> inputs, UnaryOperator<BoundExpression> expressions) {
    var unused = expressions.apply(table.row());
    return new MergeRows(
        inputs.apply(input),
        table,
        (Variable) expressions.apply(inSource),
        expressions.apply(on),
        Expressions.map(clauses, clause -> clause.map(expressions)),
        returning.map(expressions));
  }
}
