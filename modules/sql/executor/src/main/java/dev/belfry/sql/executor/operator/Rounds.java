package dev.belfry.sql.executor.operator;

import dev.belfry.sql.executor.expression.Frame;
import org.jspecify.annotations.Nullable;

/** Gives each start of a step a frame, which lasts until the next. */
public final class Rounds {
  private final Frame outer;
  private @Nullable Frame current;

  public Rounds(Frame outer) {
    this.outer = outer;
  }

  public Frame next() {
    outer.checkStatement();
    if (current != null) {
      current.close();
    }
    current = outer.inner();
    return current;
  }
}
