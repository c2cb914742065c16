package dev.belfry.sql.plan;

import dev.belfry.sql.expression.Frame;
import dev.belfry.sql.type.ResultColumn;
import java.util.List;

/** A statement that is ready to run, any number of times. */
public interface Plan {
  /** Its result's columns. */
  List<ResultColumn> columns();

  /** Whether it gives rows, which may have no columns. */
  default boolean returnsRows() {
    return !columns().isEmpty();
  }

  /** Whether it changes or locks rows. */
  default boolean writes() {
    return false;
  }

  /** Whether it touches only a few rows, whatever its parameters. */
  default boolean isShort() {
    return false;
  }

  Outcome run(Frame frame);

  /** What a run would do, from the last step inwards. With {@code analyze} its scan is run. */
  default List<String> explain(Frame frame, boolean analyze) {
    return List.of();
  }
}
