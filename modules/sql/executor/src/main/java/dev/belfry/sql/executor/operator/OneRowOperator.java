package dev.belfry.sql.executor.operator;

import dev.belfry.sql.executor.expression.Frame;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The one empty row of a statement without FROM. */
final class OneRowOperator implements SingleRowOperator {
  private static final @Nullable Object[] EMPTY = {};

  @Override
  public @Nullable Object[] fetch(Frame frame) {
    return EMPTY;
  }

  @Override
  public List<String> explain(Frame frame, Demand demand, boolean analyze) {
    return List.of("Result");
  }
}
