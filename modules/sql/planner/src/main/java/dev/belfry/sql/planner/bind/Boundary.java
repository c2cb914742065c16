package dev.belfry.sql.planner.bind;

import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.OuterValue;
import dev.belfry.sql.planner.bound.Correlation;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.VariableFactory;
import java.util.ArrayList;
import java.util.List;

/** The edge of a subquery, which notes each value that the subquery reads from outside. */
final class Boundary {
  final Scope outside;
  final boolean isLateral;
  private final VariableFactory variables;
  private final List<Correlation> correlations = new ArrayList<>(0);
  private int crossings;

  Boundary(Scope outside, boolean isLateral, VariableFactory variables) {
    this.outside = outside;
    this.isLateral = isLateral;
    this.variables = variables;
  }

  /**
   * What stands inside for a value of the outside. A lateral source gets only those of its
   * neighbours, since whatever comes from farther out is the same for both.
   */
  BoundExpression capture(BoundExpression argument) {
    crossings++;
    if (isLateral && !Expressions.readsRow(argument)) {
      return argument;
    }
    for (Correlation known : correlations) {
      if (known.argument().equals(argument)) {
        return known.value();
      }
    }
    OuterValue value = variables.outerValue(argument);
    correlations.add(new Correlation(value, argument));
    return value;
  }

  List<Correlation> correlations() {
    return List.copyOf(correlations);
  }

  /** How often anything has been read from outside. */
  int crossings() {
    return crossings;
  }

  int count() {
    return correlations.size();
  }

  /** Takes back all but the first values. */
  void keepFirst(int count) {
    correlations.subList(count, correlations.size()).clear();
  }
}
