package dev.belfry.sql.executor.operator;

import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.spill.RowSource;
import dev.belfry.sql.executor.spill.WorkMemory;
import dev.belfry.sql.spi.type.SqlType;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The rows of one step in one run. */
public interface RowStream {
  RowStream NONE = wanted -> null;

  /**
   * The next rows: at least one and at most {@code wanted}, or null at the end and ever after. The
   * caller may change the batch, which lasts until the next call.
   */
  @Nullable
  Batch next(int wanted);

  /**
   * Rows that exist already. Each may have more values than there are types, which are left out.
   */
  static RowStream of(RowSource rows, List<SqlType> types, Frame frame) {
    Batch batch = new Batch(types.size());
    return wanted -> {
      frame.checkStatement();
      batch.clear();
      for (long bytes = 0; batch.size() < wanted && bytes < Batch.MAX_BYTES; ) {
        @Nullable Object[] row = rows.next();
        if (row == null) {
          break;
        }
        batch.add(row, 0, types.size());
        bytes += WorkMemory.sizeOf(row, types);
      }
      return batch.orNull();
    };
  }

  /** The rows of one stream after those of another, which is started only then. Null ends them. */
  static RowStream inTurn(Supplier<@Nullable RowStream> streams) {
    return new RowStream() {
      private @Nullable RowStream current = NONE;

      @Override
      public @Nullable Batch next(int wanted) {
        while (current != null) {
          Batch batch = current.next(wanted);
          if (batch != null) {
            return batch;
          }
          current = streams.get();
        }
        return null;
      }
    };
  }

  /** Without the rows for which a test does not hold. */
  default RowStream keeping(Evaluator test, boolean oneAtATime, Frame frame) {
    return wanted -> {
      Batch batch;
      do {
        batch = next(oneAtATime ? 1 : wanted);
        if (batch != null) {
          batch.keepIf(test, frame);
        }
      } while (batch != null && batch.size() == 0);
      return batch;
    };
  }
}
