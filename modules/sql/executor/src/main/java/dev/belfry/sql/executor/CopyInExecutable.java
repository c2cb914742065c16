package dev.belfry.sql.executor;

import static java.util.Objects.requireNonNull;

import dev.belfry.api.Table;
import dev.belfry.sql.executor.copy.CopyFormat;
import dev.belfry.sql.executor.copy.CopyIn;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.write.RowAssigner;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.BoundStatement.CopyFrom;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.spi.type.SqlType;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** COPY FROM STDIN. */
final class CopyInExecutable implements Executable {
  private final Table table;
  private final int[] given;
  private final List<SqlType> types;
  private final int[] defaulted;
  private final CopyFormat format;

  CopyInExecutable(CopyFrom copy) {
    int[] positions = RowAssigner.positionsForNewRows(copy.table(), copy.columns());
    table = copy.table().table();
    given = Arrays.copyOf(positions, copy.columns().size());
    defaulted = Arrays.copyOfRange(positions, given.length, positions.length);
    types = Expressions.typesOf(copy.columns());
    format = CopyFormat.of(copy.options());
  }

  @Override
  public List<Variable> columns() {
    return List.of();
  }

  @Override
  public boolean writes() {
    return true;
  }

  @Override
  public Outcome run(Frame frame) {
    Map<Integer, @Nullable Object> defaults = new HashMap<>();
    for (int position : defaulted) {
      defaults.put(
          position,
          requireNonNull(RowAssigner.ownDefault(table.columns().get(position))).evaluate(frame));
    }
    return new Outcome(
        ResultRows.NONE,
        "COPY",
        true,
        new CopyIn(format, table, given, types, defaults, frame),
        null);
  }
}
