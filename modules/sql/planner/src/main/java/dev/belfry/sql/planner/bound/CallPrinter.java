package dev.belfry.sql.planner.bound;

import static dev.belfry.sql.syntax.Names.spelled;

import dev.belfry.sql.catalog.Routine;
import dev.belfry.sql.planner.bound.BoundExpression.Call;
import dev.belfry.sql.spi.SqlAggregate;
import dev.belfry.sql.syntax.WindowFrame;
import org.jspecify.annotations.Nullable;

/** Prints the calls of aggregates and window functions. */
record CallPrinter(ExpressionPrinter expressions) {
  String aggregate(AggregateCall aggregate) {
    String inside;
    if (aggregate.body().kind() == SqlAggregate.Kind.PLAIN) {
      inside = (aggregate.distinct() ? "DISTINCT " : "")
          + arguments(aggregate.call())
          + expressions.orderBy(" ORDER BY ", aggregate.order());
    } else {
      inside = expressions.list(aggregate.directArguments())
          + expressions.orderBy(") WITHIN GROUP (ORDER BY ", aggregate.order());
    }
    return spelled(aggregate.call().routine().name()) + "(" + inside + ")"
        + filter(aggregate.filter());
  }

  String window(WindowCall call) {
    Window window = call.window();
    String clauses =
        QueryPrinter.listed(" PARTITION BY ", window.partitionBy(), expressions::print, "")
            + expressions.orderBy(" ORDER BY ", window.orderBy())
            + frame(window.frame());
    return spelled(call.call().routine().name()) + "(" + arguments(call.call()) + ")"
        + filter(call.filter()) + " OVER (" + clauses.strip() + ")";
  }

  private String arguments(Call call) {
    return call.operands().isEmpty() && call.routine().body() instanceof Routine.Aggregating
        ? "*"
        : expressions.list(call.operands());
  }

  private String filter(@Nullable BoundExpression condition) {
    return condition == null ? "" : " FILTER (WHERE " + expressions.print(condition) + ")";
  }

  private String frame(WindowFrame<Window.Offset> frame) {
    if (frame.equals(WindowFrame.usual())) {
      return "";
    }
    return " " + frame.unit() + " BETWEEN " + bound(frame.start()) + " AND " + bound(frame.end())
        + (frame.exclusion() == WindowFrame.Exclusion.NO_OTHERS
            ? ""
            : " EXCLUDE " + QueryPrinter.words(frame.exclusion()));
  }

  private String bound(WindowFrame.Bound<Window.Offset> bound) {
    Window.Offset offset = bound.offset();
    return (offset == null ? "" : expressions.print(offset.amount()) + " ")
        + QueryPrinter.words(bound.place());
  }
}
