package dev.belfry.engine.session;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Loader;
import dev.belfry.api.Row;
import dev.belfry.api.SqlState;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The handle of a load, which is one statement. Any failure ends it and discards its rows. */
final class EngineLoader implements Loader {
  private static final int ROWS_PER_CHECK = 1 << 10;

  private final EngineWriteTransaction transaction;
  private final EngineSession session;
  private final UndoPoint start;
  private final Loader rows;
  private int added;
  private boolean ended;

  EngineLoader(EngineWriteTransaction transaction, UndoPoint start, Loader rows) {
    this.transaction = transaction;
    this.session = transaction.session;
    this.start = start;
    this.rows = rows;
  }

  @Override
  public void add(Row row) {
    addRowOrDraft(Objects.requireNonNull(row));
  }

  @Override
  public Draft draft() {
    return rows.draft();
  }

  @Override
  public void addDraft() {
    addRowOrDraft(null);
  }

  private void addRowOrDraft(@Nullable Row row) {
    session.mutex.lock();
    try {
      checkRunning();
      if (++added % ROWS_PER_CHECK == 0) {
        session.statement().check();
      }
      if (row == null) {
        rows.addDraft();
      } else {
        rows.add(row);
      }
    } catch (BelfryException e) {
      end(false);
      throw session.explain(e);
    } catch (RuntimeException | Error e) {
      end(false);
      throw e;
    } finally {
      session.mutex.unlock();
    }
  }

  @Override
  public long finish() {
    boolean finished = false;
    session.mutex.lock();
    try {
      checkRunning();
      long count = rows.finish();
      finished = true;
      return count;
    } catch (BelfryException e) {
      throw session.explain(e);
    } finally {
      end(finished);
      session.mutex.unlock();
    }
  }

  @Override
  public void close() {
    end(false);
  }

  private void checkRunning() {
    session.checkOpen();
    if (ended) {
      throw new BelfryException(SqlState.WRONG_STATE, "the load has ended");
    }
  }

  private void end(boolean keepRows) {
    session.mutex.lock();
    try {
      if (!ended) {
        ended = true;
        transaction.loadingEnded();
        rows.close();
        if (!keepRows) {
          start.restore();
        }
        start.forget();
      }
    } finally {
      session.mutex.unlock();
    }
  }
}
