package dev.belfry.sql.executor.operator;

import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.plan.CursorRow;
import org.jspecify.annotations.Nullable;

/** Asks the session for the row of a WHERE CURRENT OF. */
public final class CursorRowOperator implements SingleRowOperator {
  private final CursorRow step;
  private final RowReader reader;

  public CursorRowOperator(CursorRow step) {
    this.step = step;
    this.reader = new RowReader(step.table(), step.outputs());
  }

  @Override
  public @Nullable Object[] fetch(Frame frame) {
    return reader.read(frame.currentRow(step.cursor(), step.table().table()));
  }
}
