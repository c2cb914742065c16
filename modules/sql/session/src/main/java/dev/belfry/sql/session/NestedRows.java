package dev.belfry.sql.session;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Longs;
import dev.belfry.sql.executor.CallExecutable;
import dev.belfry.sql.executor.Executable;
import dev.belfry.sql.executor.Outcome;
import dev.belfry.sql.executor.ResultRows;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.spi.SqlRows;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.RowValue;
import dev.belfry.sql.syntax.Scrolling;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The result of a routine's statement. */
final class NestedRows implements SqlRows {
  private final OpenRun run;
  private final Outcome outcome;
  private final NestedStatement statement;
  private final @Nullable Executable executable;
  private final RowType type;

  /** The rest of the rows, once their transaction has ended. */
  private @Nullable CursorRows held;

  private @Nullable Object @Nullable [] row;
  private long read;
  private boolean closed;

  NestedRows(Execution execution, NestedStatement statement, @Nullable Executable executable) {
    this.run = new OpenRun(execution);
    this.outcome = execution.outcome();
    this.statement = statement;
    this.executable = executable;
    this.type = statement.rowTypeOf(execution.columns());
    statement.sql().open.add(this);
  }

  /** Computes the remaining rows, since the transaction is about to end. */
  void hold() {
    if (held != null) {
      return;
    } else if (outcome.rows() != ResultRows.NONE && !outcome.countsRows()) {
      throw SqlError.WRONG_STATE.because(
          "a transaction cannot end in a loop over a statement that writes");
    }
    held = new CursorRows(run, Scrolling.NEVER, new Frame(statement.context(), Frame.NO_ROW));
    held.readAll();
  }

  @Override
  public boolean returnsRows() {
    return executable == null ? !type.fields().isEmpty() : executable.returnsRows();
  }

  @Override
  public RowType type() {
    return type;
  }

  @Override
  public boolean next() {
    row = held == null ? run.next() : held.get(read + 1);
    read += row == null ? 0 : 1;
    return row != null;
  }

  @Override
  public @Nullable Object get(int position) {
    return requireNonNull(row)[position];
  }

  @Override
  public RowValue row() {
    return type.valueOf(Arrays.copyOf(requireNonNull(row), type.fields().size()));
  }

  @Override
  public String command() {
    String tag = outcome.command();
    int space = tag.indexOf(' ');
    return space < 0 ? tag : tag.substring(0, space);
  }

  @Override
  public long count() {
    String tag = outcome.command();
    return outcome.countsRows()
        ? read
        : requireNonNullElse(Longs.tryParse(tag.substring(tag.lastIndexOf(' ') + 1)), 0L);
  }

  @Override
  public List<Integer> outputVariables() {
    return executable instanceof CallExecutable call ? call.outputParameters() : List.of();
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      List<NestedRows> open = statement.sql().open;
      open.remove(open.lastIndexOf(this));
      if (held != null) {
        held.close();
      }
      run.close();
    }
  }
}
