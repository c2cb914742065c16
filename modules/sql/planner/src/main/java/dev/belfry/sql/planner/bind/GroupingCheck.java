package dev.belfry.sql.planner.bind;

import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.sql.planner.bound.AggregateCall;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.GroupingBits;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Select;
import dev.belfry.sql.planner.bound.Source;
import dev.belfry.sql.planner.bound.Source.TableSource;
import dev.belfry.sql.spi.error.SqlError;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks that expressions have one value for each group. */
final class GroupingCheck {
  private final @Nullable Source source;
  private final List<List<BoundExpression>> sets;
  private final List<BoundExpression> keys;

  /** Columns that a primary key among the keys decides. Adding them splits no group. */
  private final Set<BoundExpression> dependent = new LinkedHashSet<>();

  GroupingCheck(@Nullable Source source, List<List<BoundExpression>> sets) {
    this.source = source;
    this.sets = sets;
    this.keys = sets.stream().flatMap(List::stream).distinct().toList();
  }

  static boolean hasAggregate(BoundExpression expression) {
    return Expressions.contains(
        expression, part -> part instanceof AggregateCall || part instanceof GroupingBits);
  }

  Select.Grouping grouping(List<BoundExpression> perGroup, @Nullable BoundExpression having) {
    perGroup.forEach(this::check);
    List<BoundExpression> added = List.copyOf(dependent);
    return new Select.Grouping(
        Expressions.concat(keys, added),
        Expressions.map(sets, set -> Expressions.concat(set, added)),
        having);
  }

  private void check(BoundExpression expression) {
    if (keys.contains(expression)) {
      return;
    }
    if (expression instanceof AggregateCall aggregate) {
      aggregate.directArguments().forEach(this::check);
    } else if (expression instanceof GroupingBits && !keys.containsAll(expression.operands())) {
      throw SqlError.GROUPING.because("GROUPING takes only keys of GROUP BY");
    } else if (expression instanceof Variable column) {
      if (source == null || source.flatten().noneMatch(one -> decides(one, column))) {
        throw SqlError.GROUPING.because(
            "column " + quote(column.name()) + " must be in GROUP BY or in an aggregate");
      }
      dependent.add(column);
    } else {
      expression.operands().forEach(this::check);
    }
  }

  private boolean decides(Source one, Variable column) {
    return one instanceof TableSource table
        && table.positionOf(column) >= 0
        && !table.table().primaryKey().isEmpty()
        && table.table().primaryKey().stream()
            .allMatch(key -> sets.stream().allMatch(set -> set.contains(table.variableOf(key))));
  }
}
