package dev.belfry.engine.track;

import com.google.common.collect.ObjectArrays;
import dev.belfry.api.ChangeTracker;
import dev.belfry.api.MemoryBudget;
import dev.belfry.slots.Lease;
import dev.belfry.storage.commit.Commit;
import dev.belfry.storage.commit.Publisher;
import dev.belfry.storage.commit.Storage;
import dev.belfry.storage.commit.Version;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/** The change trackers of an engine. Thread-safe. */
public final class Trackers {

  final MemoryBudget memory;

  /** Replaced under the monitor. */
  private volatile Tracker[] open = {};

  public Trackers(MemoryBudget memory) {
    this.memory = memory;
  }

  /** A publisher that also tells the trackers. */
  public Publisher around(Publisher publisher) {
    return current -> new TrackedGroup(publisher.begin(current), current);
  }

  /** See {@link dev.belfry.api.Database#track}. */
  public synchronized ChangeTracker open(
      long databaseId, Supplier<Lease<Storage>> storage, Runnable onChange) {
    Tracker tracker = new Tracker(this, databaseId, storage, onChange);
    open = ObjectArrays.concat(open, tracker);
    return tracker;
  }

  synchronized void remove(Tracker closed) {
    open = Arrays.stream(open).filter(tracker -> tracker != closed).toArray(Tracker[]::new);
  }

  private final class TrackedGroup implements Publisher.Group {

    private final Publisher.Group inner;
    private final Version before;
    private final List<Commit> commits = new ArrayList<>();

    TrackedGroup(Publisher.Group inner, Version before) {
      this.inner = inner;
      this.before = before;
    }

    @Override
    public void add(Commit commit) {
      inner.add(commit);
      commits.add(commit);
    }

    @Override
    public void publish(Runnable makeVisible) {
      inner.publish(() -> {
        synchronized (Trackers.this) {
          for (Tracker tracker : open) {
            tracker.note(before, commits); // while the pipeline still holds that version
          }
          makeVisible.run();
        }
      });
      for (Tracker tracker : open) {
        tracker.afterPublishing();
      }
    }
  }
}
