package dev.belfry.sql.session;

import static java.util.Objects.requireNonNull;

import dev.belfry.api.BelfryException;
import dev.belfry.sql.executor.copy.CopyFormat;
import dev.belfry.sql.executor.copy.CopyIn;
import dev.belfry.sql.executor.copy.CopyOut;
import dev.belfry.sql.spi.error.SqlError;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A statement that has started. A query's rows are computed as they are read, so read them to the
 * end for its effects to happen. It lasts until it is closed or its transaction ends, and a failure
 * in any call counts as one of the statement. For one thread at a time, as its session is.
 */
public final class Result implements AutoCloseable {
  private enum CopyStage {
    HEADER,
    ROWS,
    ENDED
  }

  final OpenRun run;
  private final SqlSession session;
  private final boolean returnsRows;
  private final CompletableFuture<Void> completion;

  private @Nullable Object @Nullable [] row;
  private long count;
  private boolean closed;
  private CopyStage copyStage = CopyStage.HEADER;

  Result(SqlSession session, Query query, Execution execution, CompletableFuture<Void> completion) {
    this.session = session;
    this.returnsRows = query.returnsRows();
    this.run = new OpenRun(execution);
    this.completion = completion;
  }

  /** The columns. Their types print the values, until the result is closed. */
  public List<ResultColumn> columns() {
    return run.columns();
  }

  /** Whether it is a result with rows, which may be none. */
  public boolean returnsRows() {
    return returnsRows;
  }

  /** Moves to the next row; false at the end. It may wait for locks and for the disk. */
  public boolean next() {
    if (closed) {
      return false;
    }
    try {
      session.resume(this);
      row = run.next();
    } catch (RuntimeException e) {
      throw failed(e);
    }
    if (row == null) {
      close();
      return false;
    }
    count++;
    return true;
  }

  /** A value of this row, by its position from 0; null for NULL. */
  public @Nullable Object get(int position) {
    if (row == null) {
      throw SqlError.WRONG_STATE.because("the result is not on a row");
    }
    return row[position];
  }

  /** PostgreSQL's text form of a value of this row; null for NULL. */
  public @Nullable String text(int position) {
    Object value = get(position);
    return value == null
        ? null
        : columns().get(position).type().format(value, session.textContext());
  }

  /** A value of this row as an application gets it: one of an extension's type as its text. */
  public @Nullable Object javaValue(int position) {
    return JavaValues.fromResult(
        get(position), columns().get(position).type(), session.textContext());
  }

  /** Reads the remaining rows, as an application gets them. */
  public List<List<@Nullable Object>> toList() {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    while (next()) {
      List<@Nullable Object> values = new ArrayList<>();
      for (int i = 0; i < columns().size(); i++) {
        values.add(javaValue(i));
      }
      rows.add(values);
    }
    return rows;
  }

  /** The command tag, such as {@code UPDATE 3}. That of a query counts the rows read so far. */
  public String tag() {
    return run.outcome().tag(count);
  }

  /**
   * Completes when the statement's commit, if it is one, has ended. Only a result of
   * {@link SqlSession#tryExecute} can be incomplete; its session must run nothing until then.
   */
  public CompletableFuture<Void> completion() {
    return completion;
  }

  /**
   * Stops the statement's clock while its rows are not being read, and leaves the current row. The
   * next read starts it anew, or fails if an extension that it calls has given up waiting for it.
   */
  public void suspend() {
    session.pause(this);
    row = null;
    run.suspend();
  }

  /** Whether this is a COPY that waits for {@link #write} and {@link #finishCopy}. */
  public boolean isCopyIn() {
    return run.outcome().copyIn() != null;
  }

  /** Whether this is a COPY whose data comes from {@link #nextCopyData}. */
  public boolean isCopyOut() {
    return run.outcome().copyOut() != null;
  }

  /** Whether a COPY's data is binary. */
  public boolean isCopyBinary() {
    return isCopyIn() ? copyIn().isBinary() : copyOut().format().kind() == CopyFormat.Kind.BINARY;
  }

  /** The number of a COPY's columns. */
  public int copyColumns() {
    return isCopyIn() ? copyIn().columnCount() : copyOut().columns().size();
  }

  /** Takes more of a COPY's data, which may be cut anywhere. */
  public void write(byte[] bytes, int offset, int length) {
    try {
      copyIn().write(bytes, offset, length);
    } catch (RuntimeException e) {
      throw failed(e);
    }
  }

  /** Ends a COPY's data. Closing without this discards it. */
  public void finishCopy() {
    try {
      count = copyIn().finish();
    } catch (RuntimeException e) {
      throw failed(e);
    }
    close();
  }

  /** The next piece of a COPY's data: its header, a row or its trailer. Null at the end. */
  public byte @Nullable [] nextCopyData() {
    CopyOut out = copyOut();
    byte[] header = copyStage == CopyStage.HEADER ? out.header() : null;
    if (copyStage == CopyStage.ENDED) {
      return null;
    }
    copyStage = CopyStage.ROWS;
    if (header != null) {
      return header;
    }
    if (next()) {
      try {
        return out.row(requireNonNull(row));
      } catch (RuntimeException e) {
        throw failed(e);
      }
    }
    copyStage = CopyStage.ENDED;
    return out.trailer();
  }

  /** Stops the statement and frees what it holds. May be called again. */
  @Override
  public void close() {
    session.pause(this);
    if (!closed) {
      closed = true;
      row = null;
      session.forget(this);
      run.close();
    }
  }

  private RuntimeException failed(RuntimeException failure) {
    RuntimeException shown =
        failure instanceof BelfryException known ? run.censored(known) : failure;
    close();
    session.fail();
    return shown;
  }

  private CopyIn copyIn() {
    CopyIn in = run.outcome().copyIn();
    if (in == null) {
      throw SqlError.WRONG_STATE.because("the statement is not COPY FROM STDIN");
    }
    return in;
  }

  private CopyOut copyOut() {
    CopyOut out = run.outcome().copyOut();
    if (out == null) {
      throw SqlError.WRONG_STATE.because("the statement is not COPY TO STDOUT");
    }
    return out;
  }
}
