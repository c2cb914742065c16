package dev.belfry.sql.executor.operator;

import static dev.belfry.sql.spi.type.Types.NUMERIC;

import dev.belfry.api.Cursor;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.plan.TableScan;
import dev.belfry.sql.spi.type.SqlType;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Decodes some of a scan's values from the row that its cursor is on. */
final class CursorReader {
  private static final int ROW_ITSELF = -1;

  /** What a value is taken for if its column keeps it short. */
  private static final int SHORT_VALUE_BYTES = 48;

  private static final int MAX_SHORT_LENGTH = 64;

  private final int[] targets;
  private final int[] sources;
  private final SqlType[] types;
  private final boolean[] isShort;

  CursorReader(TableScan scan, Predicate<Variable> isRead) {
    List<Variable> read = scan.outputs().stream().filter(isRead).toList();
    List<Variable> selected = selectedBy(scan);
    targets = read.stream().mapToInt(scan.outputs()::indexOf).toArray();
    sources = read.stream().mapToInt(selected::indexOf).toArray();
    types = read.stream().map(Variable::type).toArray(SqlType[]::new);
    isShort = new boolean[types.length];
    for (int i = 0; i < types.length; i++) {
      int modifier = read.get(i).modifier();
      isShort[i] = types[i].size() > 0
          || (modifier != SqlType.NO_MODIFIER
              && (types[i] == NUMERIC
                  || (types[i].category() == SqlType.Category.STRING
                      && modifier < MAX_SHORT_LENGTH)));
    }
  }

  /** The columns that its cursor has. */
  static List<Variable> selectedBy(TableScan scan) {
    return scan.outputs().stream()
        .filter(one -> !one.equals(scan.table().row()))
        .toList();
  }

  /** Returns about how much heap the values take. */
  long read(Cursor cursor, @Nullable Object[] values, int offset) {
    long bytes = 0;
    for (int i = 0; i < targets.length; i++) {
      Object value =
          sources[i] == ROW_ITSELF ? cursor.row() : types[i].fromEngine(cursor.get(sources[i]));
      values[offset + targets[i]] = value;
      bytes += value == null || isShort[i] ? SHORT_VALUE_BYTES : types[i].heapBytes(value);
    }
    return bytes;
  }
}
