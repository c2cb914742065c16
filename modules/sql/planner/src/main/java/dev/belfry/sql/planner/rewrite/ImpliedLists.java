package dev.belfry.sql.planner.rewrite;

import dev.belfry.sql.catalog.Comparer;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Comparing;
import dev.belfry.sql.planner.bound.BoundExpression.Comparison;
import dev.belfry.sql.planner.bound.BoundExpression.Construct;
import dev.belfry.sql.planner.bound.BoundExpression.Form;
import dev.belfry.sql.planner.bound.Comparisons;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Relation;
import dev.belfry.sql.spi.type.SqlType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the IN-lists that follow from an OR, which a scan can use. {@code (a, b) IN ((1, 2), (3,
 * 4))} implies {@code a IN (1, 3)} and {@code b IN (2, 4)}.
 */
final class ImpliedLists {
  /** What equalities must share to become one list. */
  private record Subject(BoundExpression tested, Comparer comparer, SqlType valueType) {}

  private ImpliedLists() {}

  /** None for a condition that is no OR. */
  static List<Comparison> of(BoundExpression condition) {
    if (!(condition instanceof Construct or) || or.form() != Form.OR) {
      return List.of();
    }
    Map<Subject, List<BoundExpression>> common = valuesIn(or.operands().get(0));
    for (int i = 1; i < or.operands().size() && !common.isEmpty(); i++) {
      Map<Subject, List<BoundExpression>> more = valuesIn(or.operands().get(i));
      common.keySet().retainAll(more.keySet());
      common.forEach((subject, values) -> values.addAll(more.getOrDefault(subject, List.of())));
    }
    List<Comparison> lists = new ArrayList<>();
    common.forEach((subject, values) -> subject
        .valueType
        .array()
        .ifPresent(arrayType -> lists.add(new Comparison(
            Comparing.ANY,
            Relation.EQUAL,
            subject.comparer,
            subject.tested,
            new Construct(Form.ARRAY, arrayType, values)))));
    return lists;
  }

  /** Whether an OR that implies a list says nothing more. */
  static boolean isOnlyList(BoundExpression or) {
    return or.operands().stream().allMatch(Comparison.class::isInstance);
  }

  private static Map<Subject, List<BoundExpression>> valuesIn(BoundExpression branch) {
    Map<Subject, List<BoundExpression>> found = new LinkedHashMap<>();
    for (BoundExpression conjunct : Expressions.conjunctsOf(branch)) {
      Comparisons.asEquality(conjunct)
          .filter(test ->
              Expressions.isFixed(test.right()) && test.right().type().element().isEmpty())
          .ifPresent(test -> found.putIfAbsent(
              new Subject(test.left(), test.comparer(), test.right().type()),
              new ArrayList<>(List.of(test.right()))));
    }
    return found;
  }
}
