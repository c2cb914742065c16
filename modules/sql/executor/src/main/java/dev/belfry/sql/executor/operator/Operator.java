package dev.belfry.sql.executor.operator;

import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A compiled step of a plan. It keeps no state, so it serves any number of runs. */
public interface Operator {
  /** Starts its rows. Whatever they need is given back when the frame closes. */
  RowStream open(Frame frame, Demand demand);

  /**
   * The same step, but free to leave out the rows in which an indexed column has none of these
   * values.
   */
  default Operator narrowed(Variable column, List<@Nullable Object> values) {
    return this;
  }

  /**
   * Has all its rows read, and then frees what they needed. Where their order does not matter, they
   * may come in several parts that a scan's workers read at once, each in a frame of its own.
   */
  default void readInParts(Frame frame, BiConsumer<RowStream, Frame> reader) {
    read(frame, false, reader);
  }

  /** The same, but in one part on this thread unless the reader {@code suitsWorkers}. */
  default void read(Frame frame, boolean suitsWorkers, BiConsumer<RowStream, Frame> reader) {
    if (suitsWorkers) {
      readInParts(frame, reader);
      return;
    }
    try (Frame inner = frame.inner()) {
      reader.accept(open(inner, Demand.ALL), inner);
    }
  }
}
