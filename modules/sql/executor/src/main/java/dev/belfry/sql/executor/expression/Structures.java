package dev.belfry.sql.executor.expression;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.belfry.sql.planner.bound.BoundExpression.Construct;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.RowValue;
import dev.belfry.sql.spi.type.SqlArray;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Compiles the forms that make rows and arrays, and that pick their parts. */
final class Structures {
  private Structures() {}

  static Evaluator array(Construct construct, Evaluator[] items) {
    boolean nests =
        construct.operands().stream().anyMatch(item -> item.type().element().isPresent());
    return frame -> {
      frame.reserve((long) Long.BYTES * items.length);
      List<@Nullable Object> values = Arrays.asList(Evaluator.evaluateAll(items, frame));
      return nests ? stacked(values, frame) : values;
    };
  }

  /** A NULL among the arrays counts as an empty one. */
  private static List<?> stacked(List<@Nullable Object> arrays, Frame frame) {
    List<List<?>> items =
        Lists.transform(arrays, item -> item == null ? List.of() : (List<?>) item);
    frame.reserve(Long.BYTES * items.stream().mapToLong(List::size).sum());
    return SqlArray.stacking(items);
  }

  /** Parts may be shared, so each level of nesting can multiply what printing a row takes. */
  static Evaluator row(RowType type, Evaluator[] fields) {
    boolean nests = type.fields().stream()
        .anyMatch(
            field -> field.type() instanceof RowType || field.type().element().isPresent());
    return frame -> {
      RowValue row = type.valueOf(Evaluator.evaluateAll(fields, frame));
      frame.reserve(nests ? type.heapBytes(row) : 0);
      return row;
    };
  }

  static Evaluator field(Evaluator row, Evaluator position) {
    return frame -> row.evaluate(frame) instanceof RowValue value
        ? value.get((Integer) requireNonNull(position.evaluate(frame)))
        : null;
  }

  /** Whether a row's fields are all NULL, or else whether none is. A NULL row's all are. */
  static Evaluator nullTest(Evaluator row, boolean all) {
    return frame -> row.evaluate(frame) instanceof RowValue value
        ? value.values().stream().allMatch(field -> (field == null) == all)
        : all;
  }

  /** NULL for a subscript that is NULL or out of bounds, or for too few or too many of them. */
  static Evaluator element(Evaluator[] operands) {
    return frame -> {
      if (!(operands[0].evaluate(frame) instanceof List<?> list)) {
        return null;
      }
      SqlArray array = SqlArray.of(list);
      boolean inside = array.dimensions() == operands.length - 1;
      int offset = 0;
      for (int dimension = 0; dimension < operands.length - 1; dimension++) {
        if (!(operands[dimension + 1].evaluate(frame) instanceof Integer at)) {
          return null;
        }
        inside = inside && at >= array.lowerBound(dimension) && at <= array.upperBound(dimension);
        offset = inside ? offset * array.length(dimension) + at - array.lowerBound(dimension) : 0;
      }
      return inside ? array.get(offset) : null;
    };
  }

  /** What lies within both the bounds and the array, with subscripts from 1. */
  static Evaluator slice(Evaluator[] operands) {
    return frame -> {
      @Nullable Object[] values = Evaluator.evaluateAll(operands, frame);
      if (Arrays.asList(values).contains(null)) {
        return null;
      }
      SqlArray array = SqlArray.of((List<?>) requireNonNull(values[0]));
      if (array.dimensions() < values.length / 2) {
        return List.of();
      }
      int[] starts = array.lowerBounds();
      int[] lengths = array.lengths();
      for (int i = 0; i < values.length / 2; i++) {
        int lower =
            values[2 * i + 1] instanceof Integer given ? Math.max(given, starts[i]) : starts[i];
        int upper = Math.min(
            values[2 * i + 2] instanceof Integer given ? given : Integer.MAX_VALUE,
            array.upperBound(i));
        if (lower > upper) {
          return List.of();
        }
        starts[i] = lower;
        lengths[i] = upper - lower + 1;
      }
      int[] ones = new int[starts.length];
      Arrays.fill(ones, 1);
      frame.reserve((long) Long.BYTES * SqlArray.countOf(lengths, ones));
      return SqlArray.of(
          array.offsetsOf(starts, lengths).mapToObj(array::get).toList(), lengths, ones);
    };
  }
}
