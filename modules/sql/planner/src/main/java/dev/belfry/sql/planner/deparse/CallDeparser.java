package dev.belfry.sql.planner.deparse;

import static dev.belfry.sql.spi.type.Types.INT8;
import static dev.belfry.sql.spi.type.Types.UNKNOWN;

import com.google.common.base.Ascii;
import dev.belfry.sql.catalog.Routine;
import dev.belfry.sql.planner.bound.AggregateCall;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Call;
import dev.belfry.sql.planner.bound.BoundExpression.Constant;
import dev.belfry.sql.planner.bound.Window;
import dev.belfry.sql.planner.bound.WindowCall;
import dev.belfry.sql.spi.SqlAggregate;
import dev.belfry.sql.syntax.Names;
import dev.belfry.sql.syntax.WindowFrame;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints the calls of functions, aggregates and window functions. */
record CallDeparser(ExpressionDeparser expressions) {
  void print(BoundExpression expression) {
    Layout out = expressions.out;
    if (expression instanceof AggregateCall aggregate) {
      out.add(expressions.deparser.spelling(aggregate.call().routine())
          + (aggregate.distinct() ? "(DISTINCT " : "("));
      if (aggregate.body().kind() == SqlAggregate.Kind.PLAIN) {
        arguments(aggregate.call()).add(aggregate.order().isEmpty() ? "" : " ORDER BY ");
      } else {
        expressions.list(aggregate.directArguments()).add(") WITHIN GROUP (ORDER BY ");
      }
      expressions.order(aggregate.order());
      out.add(")");
      filter(aggregate.filter());
    } else if (expression instanceof WindowCall call) {
      plain(call.call());
      filter(call.filter());
      window(call.window());
    } else {
      plain((Call) expression);
    }
  }

  private void plain(Call call) {
    Layout out = expressions.out;
    String name = call.routine().stored() == null ? call.routine().name() : "";
    List<BoundExpression> operands = call.operands();
    if (operands.isEmpty() && Names.isBareCall(name)) {
      out.add(Ascii.toUpperCase(name));
    } else if (name.equals("extract")
        && operands.get(0) instanceof Constant unit
        && unit.value() instanceof String word
        && word.matches("\\w+")) {
      out.add("EXTRACT(" + word + " FROM ");
      expressions.list(operands.subList(1, 2)).add(")");
    } else if (name.equals("belfry_subscript")) {
      out.add("(");
      expressions.list(operands.subList(0, 1)).add(")[");
      out.list(operands.subList(1, operands.size()), "][", expressions::print).add("]");
    } else {
      out.add(expressions.deparser.spelling(call.routine()) + "(");
      arguments(call).add(")");
    }
  }

  private Layout arguments(Call call) {
    Layout out = expressions.out;
    List<BoundExpression> operands = call.operands();
    if (operands.isEmpty() && call.routine().body() instanceof Routine.Aggregating) {
      return out.add("*");
    }
    for (int i = 0; i < operands.size(); i++) {
      out.add(i == 0 ? "" : ", ")
          .add(
              i == operands.size() - 1 && call.routine().convention().isVariadic()
                  ? "VARIADIC "
                  : "");
      expressions.printAs(
          i < call.routine().parameters().size() ? call.routine().parameters().get(i) : UNKNOWN,
          operands.get(i));
    }
    return out;
  }

  private void filter(@Nullable BoundExpression condition) {
    if (condition != null) {
      expressions.out.add(" FILTER (WHERE ");
      expressions.list(List.of(condition)).add(")");
    }
  }

  private void window(Window window) {
    Layout out = expressions.out.add(" OVER (");
    out.add(window.partitionBy().isEmpty() ? "" : "PARTITION BY ")
        .list(window.partitionBy(), ", ", expressions::key);
    out.add(
        window.orderBy().isEmpty()
            ? ""
            : window.partitionBy().isEmpty() ? "ORDER BY " : " ORDER BY ");
    expressions.order(window.orderBy());
    WindowFrame<Window.Offset> frame = window.frame();
    if (!frame.equals(WindowFrame.usual())) {
      out.add((window.sortKeys().isEmpty() ? "" : " ") + frame.unit() + " BETWEEN ");
      out.list(List.of(frame.start(), frame.end()), " AND ", bound -> {
        Window.Offset offset = bound.offset();
        if (offset != null) {
          expressions.list(List.of(Deparser.unassigned(offset.amount(), INT8))).add(" ");
        }
        out.add(QueryDeparser.words(bound.place()));
      });
      out.add(
          frame.exclusion() == WindowFrame.Exclusion.NO_OTHERS
              ? ""
              : " EXCLUDE " + QueryDeparser.words(frame.exclusion()));
    }
    out.add(")");
  }
}
