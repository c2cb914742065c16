package dev.belfry.sql.plan;

import com.google.common.base.Ascii;
import dev.belfry.api.Aggregate;
import dev.belfry.api.Column;
import dev.belfry.sql.expression.Casts;
import dev.belfry.sql.expression.Expr;
import dev.belfry.sql.expression.Frame;
import dev.belfry.sql.expression.Functions;
import dev.belfry.sql.expression.Numbers;
import dev.belfry.sql.expression.Ordering;
import dev.belfry.sql.syntax.Term;
import dev.belfry.sql.type.SqlType;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One aggregate of a query, which either a scan computes or a {@link Total} of its own. */
final class AggregateCall {
  final Aggregate.Function function;
  final SqlType resultType;

  /** Null for {@code count(*)}. */
  private final @Nullable Expr argument;

  private final boolean distinct;

  AggregateCall(Term.Call call, List<Expr> arguments) {
    function = Aggregate.Function.valueOf(Ascii.toUpperCase(call.function()));
    distinct = call.distinct();
    argument = arguments.size() == 1 ? arguments.get(0) : null;
    SqlType type = argument == null ? null : resultOf(function, argument.type());
    if (function == Aggregate.Function.COUNT && arguments.size() <= 1) {
      type = SqlType.INT8;
    }
    if (type == null) {
      throw Functions.missing(call.function(), arguments);
    }
    resultType = type;
  }

  /** The position of the column that it reads; negative unless that is a plain one. */
  int position() {
    return argument == null ? -1 : argument.position();
  }

  boolean suitsScan() {
    return argument == null || (!distinct && position() >= 0);
  }

  Aggregate<?> forScan(List<Column<?>> columns) {
    if (argument == null) {
      return Aggregate.count();
    }
    Column<?> column = columns.get(argument.position());
    return switch (function) {
      case COUNT -> Aggregate.count(column);
      case SUM -> Aggregate.sum(column);
      case AVG -> Aggregate.avg(column);
      case MIN -> Aggregate.min(column);
      case MAX -> Aggregate.max(column);
    };
  }

  private static @Nullable SqlType resultOf(Aggregate.Function function, SqlType type) {
    if (function == Aggregate.Function.MIN || function == Aggregate.Function.MAX) {
      boolean hasExtremes = type != SqlType.BOOL
          && type != SqlType.UUID
          && type != SqlType.VOID
          && type.element().isEmpty();
      return !hasExtremes ? null : Casts.isText(type) ? SqlType.TEXT : type;
    }
    if (!Casts.isNumber(type)) {
      return null;
    }
    boolean small =
        function == Aggregate.Function.SUM && (type == SqlType.INT2 || type == SqlType.INT4);
    return small ? SqlType.INT8 : type == SqlType.FLOAT8 ? type : SqlType.NUMERIC;
  }

  /** The aggregate of one group, so far. */
  final class Total {
    private final @Nullable Set<Object> seen =
        distinct && argument != null ? new TreeSet<>(Ordering.of(argument.type())) : null;
    private long count;
    private @Nullable Object value;

    void add(Frame frame, WorkMemory memory) {
      Object input = argument == null ? this : argument.evaluate(frame);
      if (input == null || (seen != null && !seen.add(input))) {
        return;
      }
      if (seen != null) {
        memory.take(WorkMemory.sizeOf(new Object[] {input}));
      }
      count++;
      switch (function) {
        case COUNT -> {}
        case SUM, AVG -> {
          Number term = Numbers.convert((Number) input, resultType);
          value = value == null ? term : Numbers.apply('+', resultType, (Number) value, term);
        }
        case MIN, MAX -> {
          Comparator<Object> order = Ordering.of(resultType);
          int sign = function == Aggregate.Function.MIN ? -1 : 1;
          value = value == null || order.compare(input, value) * sign >= 0 ? input : value;
        }
      }
    }

    @Nullable
    Object result() {
      if (function == Aggregate.Function.COUNT) {
        return count;
      }
      return function == Aggregate.Function.AVG && value != null
          ? Numbers.apply('/', resultType, (Number) value, Numbers.convert(count, resultType))
          : value;
    }
  }
}
