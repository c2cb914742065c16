package dev.belfry.sql.executor;

import dev.belfry.sql.executor.copy.CopyFormat;
import dev.belfry.sql.executor.copy.CopyOut;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.spi.error.SqlError;
import java.util.List;
import java.util.Map;

/** COPY TO STDOUT. */
record CopyOutExecutable(Executable query, CopyFormat format) implements Executable {
  static Executable of(Executable query, Map<String, String> options) {
    if (!query.returnsRows()) {
      throw SqlError.NOT_SUPPORTED.because(
          "COPY of a statement without RETURNING is not supported");
    }
    return new CopyOutExecutable(query, CopyFormat.of(options));
  }

  @Override
  public List<Variable> columns() {
    return List.of();
  }

  @Override
  public boolean writes() {
    return query.writes();
  }

  @Override
  public Outcome run(Frame frame) {
    return new Outcome(
        query.run(frame).rows(), "COPY", true, null, new CopyOut(format, query.columns(), frame));
  }
}
