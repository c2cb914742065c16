package dev.belfry.sql.executor.operator;

import dev.belfry.sql.executor.expression.Frame;
import java.util.ArrayList;
import java.util.List;

/** A compiled step of a plan. It keeps no state, so it serves any number of runs. */
public interface Operator {
  /** Starts its rows. Whatever they need is given back when the frame closes. */
  RowStream open(Frame frame, Demand demand);

  /** What a run would do, from this step inwards. With {@code analyze} its scan is run. */
  List<String> explain(Frame frame, Demand demand, boolean analyze);

  /** The lines of a step, with those of its input below. */
  static List<String> above(String step, List<String> input) {
    List<String> lines = new ArrayList<>(List.of(step));
    input.forEach(line -> lines.add((lines.size() == 1 ? "  ->  " : "      ") + line));
    return lines;
  }
}
