package dev.belfry.sql.plan;

import dev.belfry.sql.copy.CopyFormat;
import dev.belfry.sql.copy.CopyOut;
import dev.belfry.sql.error.Failure;
import dev.belfry.sql.expression.Frame;
import dev.belfry.sql.type.ResultColumn;
import java.util.List;
import java.util.Map;

/** COPY TO STDOUT. */
final class CopyToPlan implements Plan {
  private final Plan query;
  private final CopyFormat format;

  CopyToPlan(Plan query, Map<String, String> options) {
    if (!query.returnsRows()) {
      throw Failure.NOT_SUPPORTED.because("COPY of a statement without RETURNING is not supported");
    }
    this.query = query;
    this.format = CopyFormat.of(options);
  }

  @Override
  public List<ResultColumn> columns() {
    return List.of();
  }

  @Override
  public boolean writes() {
    return query.writes();
  }

  @Override
  public Outcome run(Frame frame) {
    CopyOut out = new CopyOut(format, query.columns(), frame.environment.zone());
    return new Outcome(query.run(frame).rows(), count -> "COPY " + count, null, out);
  }
}
