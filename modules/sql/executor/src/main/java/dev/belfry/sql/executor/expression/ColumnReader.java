package dev.belfry.sql.executor.expression;

import org.jspecify.annotations.Nullable;

/**
 * The evaluator of a variable. Most results are such, and a caller that knows needs no virtual
 * call.
 */
public record ColumnReader(int position) implements Evaluator {
  @Override
  public @Nullable Object evaluate(Frame frame) {
    return frame.value(position);
  }
}
