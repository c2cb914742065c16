package dev.belfry.sql.executor.expression;

import dev.belfry.sql.catalog.Conversion;
import dev.belfry.sql.catalog.JavaMethod;
import dev.belfry.sql.catalog.Routine;
import dev.belfry.sql.planner.bound.BoundExpression.Cast;
import dev.belfry.sql.spi.type.SqlType;
import java.util.ArrayList;
import java.util.List;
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
      return (value, frame) -> method.call(frame, from, value, null);
    } else if (conversion instanceof Conversion.ByText by) {
      return (value, frame) -> byText(by, value, frame);
    } else if (conversion instanceof Conversion.OfElements elements) {
      Converter each = converter(elements.each(), from.element().orElseThrow());
      return (array, frame) -> {
        frame.reserve(from.heapBytes(array));
        List<@Nullable Object> converted = new ArrayList<>((List<?>) array);
        converted.replaceAll(item -> item == null ? null : each.convert(item, frame));
        return converted;
      };
    }
    return (value, frame) -> value;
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
