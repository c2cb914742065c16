package dev.belfry.engine.session;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Savepoint;
import dev.belfry.api.SqlState;
import java.util.ArrayList;
import java.util.List;

/** A transaction's savepoints, oldest first. */
final class Savepoints {
  private final EngineWriteTransaction transaction;
  private final List<Entry> open = new ArrayList<>();

  Savepoints(EngineWriteTransaction transaction) {
    this.transaction = transaction;
  }

  Savepoint add() {
    Entry added = new Entry();
    open.add(added);
    return added;
  }

  private final class Entry implements Savepoint {
    private final UndoPoint point = new UndoPoint(transaction);
    private final int depth = open.size();

    @Override
    public void rollback() {
      transaction.guarded(() -> {
        forgetFrom(depth + 1);
        point.restore();
      });
    }

    @Override
    public void release() {
      transaction.guarded(() -> forgetFrom(depth));
    }

    private void forgetFrom(int first) {
      if (depth >= open.size() || open.get(depth) != this) {
        throw new BelfryException(
            SqlState.UNKNOWN_SAVEPOINT, "the savepoint has been released or rolled past");
      }
      while (open.size() > first) {
        open.remove(open.size() - 1).point.forget();
      }
    }
  }
}
