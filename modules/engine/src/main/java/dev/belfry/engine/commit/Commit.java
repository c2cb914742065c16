package dev.belfry.engine.commit;

import dev.belfry.engine.catalog.CatalogChange;
import dev.belfry.engine.notify.PreparedNotify;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A prepared commit on its way through the pipeline. */
final class Commit {
  // The group's leader adds to these three what its retained channels need.
  Changes changes;
  byte[] payload;

  /** Whether the log must be flushed before this is published. */
  boolean synchronous;

  long number;

  final @Nullable PreparedNotify notifications;

  /** Completes with its commit number. */
  final CompletableFuture<Long> outcome = new CompletableFuture<>();

  Commit(
      Changes changes,
      byte[] payload,
      boolean synchronous,
      @Nullable PreparedNotify notifications) {
    this.changes = changes;
    this.payload = payload;
    this.synchronous = synchronous;
    this.notifications = notifications;
  }

  /** Whether it creates, alters or drops a channel. */
  boolean definesChannels() {
    List<CatalogChange> catalog = changes.catalog();
    return !catalog.isEmpty()
        && catalog.stream()
            .anyMatch(change -> change instanceof CatalogChange.PutChannel
                || change instanceof CatalogChange.DropChannel);
  }

  /** About the most that its log record can come to. */
  long bytes() {
    return (long) payload.length + (notifications == null ? 0 : notifications.bytes());
  }

  /** Adds changes that nobody may see before they are flushed. */
  void addDurably(List<Changes.TreeChanges> more) {
    List<Changes.TreeChanges> trees = new ArrayList<>(changes.trees());
    trees.addAll(more);
    changes = new Changes(changes.catalog(), changes.sequences(), trees);
    payload = ChangesFormat.encode(changes);
    synchronous = true;
  }

  /** Only the first failure counts: a leader that hung may wake, and fail its group again. */
  void fail(RuntimeException failure) {
    try {
      if (notifications != null && !outcome.isDone()) {
        notifications.abort();
      }
    } finally {
      outcome.completeExceptionally(failure);
    }
  }
}
