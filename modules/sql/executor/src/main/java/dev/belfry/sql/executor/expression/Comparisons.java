package dev.belfry.sql.executor.expression;

import dev.belfry.sql.catalog.Comparer;
import dev.belfry.sql.catalog.JavaMethod;
import dev.belfry.sql.catalog.Routine;
import dev.belfry.sql.planner.bound.BoundExpression.Comparison;
import dev.belfry.sql.planner.bound.BoundExpression.QuantifiedCall;
import dev.belfry.sql.planner.bound.BoundExpression.RowComparison;
import dev.belfry.sql.planner.bound.Relation;
import java.util.List;

/** Compiles the comparisons, in three-valued logic. */
final class Comparisons {
  private Comparisons() {}

  static Evaluator of(Comparison comparison, Evaluator left, Evaluator right) {
    Comparer comparer = comparison.comparer();
    Relation relation = comparison.relation();
    return switch (comparison.form()) {
      case PLAIN ->
        frame -> {
          Object a = Evaluator.valueOf(left, frame);
          Object b = Evaluator.valueOf(right, frame);
          return (a == null || b == null) ? null : relation.holdsFor(comparer.compare(a, b, frame));
        };
      case IS_DISTINCT ->
        frame -> {
          Object a = left.evaluate(frame);
          Object b = right.evaluate(frame);
          return (a == null || b == null)
              ? (a == null) != (b == null)
              : comparer.compare(a, b, frame) != 0;
        };
      case NULLIF ->
        frame -> {
          Object a = left.evaluate(frame);
          Object b = right.evaluate(frame);
          return a != null && b != null && comparer.compare(a, b, frame) == 0 ? null : a;
        };
      case ANY, ALL -> new QuantifiedComparison(comparison, left, right);
    };
  }

  static Evaluator ofEach(QuantifiedCall test, Evaluator tested, Evaluator array) {
    JavaMethod method = ((Routine.Scalar) test.routine().body()).method();
    boolean skipsNull = !test.routine().traits().acceptsNull();
    return frame -> {
      Object value = tested.evaluate(frame);
      if (!(array.evaluate(frame) instanceof List<?> elements)) {
        return null;
      }
      boolean unknown = false;
      for (Object element : elements) {
        frame.checkStatement();
        Object holds = skipsNull && (value == null || element == null)
            ? null
            : method.call(frame, value, element);
        if (holds != null && (Boolean) holds != test.all()) {
          return holds;
        }
        unknown |= holds == null;
      }
      return unknown ? null : test.all();
    };
  }

  /** The first unequal pair decides, unless a NULL comes before it. */
  static Evaluator ofRows(RowComparison rows, Evaluator[] left, Evaluator[] right) {
    return frame -> {
      int sign = 0;
      for (int i = 0; i < left.length && sign == 0; i++) {
        Object a = left[i].evaluate(frame);
        Object b = right[i].evaluate(frame);
        if (a == null || b == null) {
          return null;
        }
        sign = rows.comparers().get(i).compare(a, b, frame);
      }
      return rows.relation().holdsFor(sign);
    };
  }
}
