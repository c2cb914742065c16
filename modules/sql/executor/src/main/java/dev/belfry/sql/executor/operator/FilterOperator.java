package dev.belfry.sql.executor.operator;

import dev.belfry.sql.executor.expression.Frame;
import java.util.List;

/** WHERE or HAVING, where no scan has taken it. */
record FilterOperator(Operator input, RowFilter filter) implements Operator {
  @Override
  public RowStream open(Frame frame, Demand demand) {
    return filter.apply(input.open(frame, demand.roughly()), frame);
  }

  @Override
  public List<String> explain(Frame frame, Demand demand, boolean analyze) {
    return Operator.above(filter.toString(), input.explain(frame, demand.roughly(), analyze));
  }
}
