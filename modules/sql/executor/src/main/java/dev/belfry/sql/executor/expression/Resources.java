package dev.belfry.sql.executor.expression;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one frame must give back, with that of the frames inside it. Workers may add to it. */
final class Resources {
  private final @Nullable Resources owner;
  private final List<Resources> inner = new ArrayList<>(0);
  private final List<Runnable> cleanUps = new ArrayList<>(0);

  /** Those that call an extension. */
  private final List<Runnable> routineCleanUps = new ArrayList<>(0);

  Resources(@Nullable Resources owner) {
    this.owner = owner;
    if (owner != null) {
      synchronized (owner) {
        owner.inner.add(this);
      }
    }
  }

  synchronized void add(Runnable cleanUp, boolean callsRoutine) {
    (callsRoutine ? routineCleanUps : cleanUps).add(cleanUp);
  }

  /** Moves all but the clean-ups that call an extension to another. */
  synchronized void moveTo(Resources other) {
    cleanUps.forEach(cleanUp -> other.add(cleanUp, false));
    cleanUps.clear();
    inner.forEach(one -> one.moveTo(other));
  }

  /** Gives back the newest first. One clean-up that fails does not keep the others from running. */
  void close() {
    if (owner != null) {
      synchronized (owner) {
        int position = owner.inner.lastIndexOf(this);
        if (position >= 0) {
          owner.inner.remove(position);
        }
      }
    }
    RuntimeException failure = null;
    for (Runnable next = take(); next != null; next = take()) {
      try {
        next.run();
      } catch (RuntimeException e) {
        failure = failure == null ? e : failure;
      }
    }
    if (failure != null) {
      throw failure;
    }
  }

  private synchronized @Nullable Runnable take() {
    if (!inner.isEmpty()) {
      return inner.remove(inner.size() - 1)::close;
    }
    List<Runnable> list = routineCleanUps.isEmpty() ? cleanUps : routineCleanUps;
    return list.isEmpty() ? null : list.remove(list.size() - 1);
  }
}
