package dev.belfry.sql.executor.expression;

import com.google.common.collect.Lists;
import dev.belfry.sql.catalog.Conversion;
import dev.belfry.sql.catalog.JavaMethod;
import dev.belfry.sql.catalog.Routine;
import dev.belfry.sql.planner.bound.BoundExpression.Cast;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.RowValue;
import dev.belfry.sql.spi.type.SqlArray;
import dev.belfry.sql.spi.type.SqlType;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Compiles casts. */
final class Casts {
  /** Converts a value that is not NULL. */
  private interface Converter {
    @Nullable
    Object convert(Object value, Frame frame);
  }

  private Casts() {}

  static Evaluator of(Cast cast, Evaluator operand) {
    Evaluator converted = cast.conversion() instanceof Conversion.Relabel
        ? operand
        : applying(converter(cast.conversion(), cast.operand().type()), operand);
    return cast.modifier() == SqlType.NO_MODIFIER
        ? converted
        : applying((value, frame) -> cast.type().fit(value, cast.modifier()), converted);
  }

  private static Evaluator applying(Converter converter, Evaluator operand) {
    return frame -> {
      Object value = operand.evaluate(frame);
      return value == null ? null : converter.convert(value, frame);
    };
  }

  private static Converter converter(Conversion conversion, SqlType from) {
    if (conversion instanceof Conversion.ByRoutine by) {
      JavaMethod method = ((Routine.Scalar) by.routine().body()).method();
      return (value, frame) -> method.call(frame, value, null);
    } else if (conversion instanceof Conversion.ByText by) {
      return (value, frame) -> byText(by, value, frame);
    } else if (conversion instanceof Conversion.OfElements elements) {
      Converter each = converter(elements.each(), from.element().orElseThrow());
      return (array, frame) -> {
        frame.reserve(from.heapBytes(array));
        return SqlArray.of((List<?>) array).map(item -> each.convert(item, frame));
      };
    } else if (conversion instanceof Conversion.OfFields fields) {
      return ofFields(fields, (RowType) from);
    } else if (conversion instanceof Conversion.OfRecord record) {
      return (row, frame) -> retyped((RowValue) row, record.to());
    }
    return (value, frame) -> value;
  }

  private static Converter ofFields(Conversion.OfFields conversion, RowType from) {
    List<RowType.Field> fields = conversion.to().fields();
    List<Converter> each = IntStream.range(0, fields.size())
        .mapToObj(i -> converter(conversion.each().get(i), from.fields().get(i).type()))
        .toList();
    return (row, frame) -> {
      @Nullable Object[] values = ((RowValue) row).values().toArray();
      for (int i = 0; i < values.length; i++) {
        RowType.Field field = fields.get(i);
        Object value = values[i] == null ? null : each.get(i).convert(values[i], frame);
        if (value != null && field.modifier() != SqlType.NO_MODIFIER) {
          value = conversion.isExplicit()
              ? field.type().fit(value, field.modifier())
              : field.type().assign(value, field.modifier());
        }
        values[i] = value;
      }
      return conversion.to().valueOf(values);
    };
  }

  private static RowValue retyped(RowValue row, RowType to) {
    if (row.type() == to) {
      return row;
    }
    if (!oidsOf(row.type()).equals(oidsOf(to))) {
      throw SqlError.TYPE_MISMATCH.because("the record does not have the fields of type " + to);
    }
    return to.valueOf(row.values().toArray());
  }

  private static List<Integer> oidsOf(RowType row) {
    return Lists.transform(row.fields(), field -> field.type().oid());
  }

  private static Object byText(Conversion.ByText conversion, Object value, Frame frame) {
    if (value instanceof String text && conversion.from().category() == SqlType.Category.STRING) {
      frame.reserve(conversion.to().heapBytesOfForm(text.length()));
      return conversion.to().parse(text, frame);
    }
    frame.reserve(2 * conversion.from().heapBytes(value));
    return conversion.to().parse(conversion.from().format(value, frame), frame);
  }
}
