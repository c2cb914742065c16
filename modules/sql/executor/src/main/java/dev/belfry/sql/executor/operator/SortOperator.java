package dev.belfry.sql.executor.operator;

import dev.belfry.sql.executor.expression.Frame;
import java.util.List;

/** ORDER BY, where no index can give the order. */
record SortOperator(Operator input, RowSorter sorter) implements Operator {
  @Override
  public RowStream open(Frame frame, Demand demand) {
    return sorter.sort(input.open(frame, Demand.ALL), frame, demand);
  }

  @Override
  public List<String> explain(Frame frame, Demand demand, boolean analyze) {
    return Operator.above("Sort", input.explain(frame, Demand.ALL, analyze));
  }
}
