package dev.belfry.sql.live.step;

import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.spill.RowKeys;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values that rows are joined or grouped by. Equal as SQL groups them, NULLs included. */
final class Key implements Comparable<Key> {

  /** Computes the keys of rows of one layout. */
  static final class Reader {

    final List<BoundExpression> expressions;

    private final Evaluator[] evaluators;
    private final RowKeys rules;

    Reader(List<BoundExpression> expressions, List<Variable> layout) {
      this.expressions = List.copyOf(expressions);
      this.evaluators = new ExpressionCompiler(layout).compileAll(expressions);
      this.rules = new RowKeys(Expressions.typesOf(expressions));
    }

    Key of(@Nullable Object[] row, Pass pass) {
      return new Key(Evaluator.evaluateAll(evaluators, pass.at(row)), rules);
    }
  }

  final @Nullable Object[] values;

  private final RowKeys rules;
  private final int hash;

  private Key(@Nullable Object[] values, RowKeys rules) {
    this.values = values;
    this.rules = rules;
    this.hash = rules.hash(values);
  }

  boolean hasNull() {
    return rules.hasNull(values);
  }

  /** Keeps a hash map quick for a type whose hashes tell few values apart. */
  @Override
  public int compareTo(Key other) {
    return rules.compare(values, other.values);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Key that && hash == that.hash && rules.equal(values, that.values);
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
