package dev.belfry.engine.commit;

import dev.belfry.engine.notify.PreparedNotify;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A prepared commit on its way through the pipeline. */
final class Commit {
  final Changes changes;
  final byte[] payload;

  /** Whether the log must be flushed before this is published. */
  final boolean synchronous;

  final @Nullable PreparedNotify notifications;
  final CompletableFuture<Void> outcome = new CompletableFuture<>();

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

  void fail(RuntimeException failure) {
    try {
      if (notifications != null) {
        notifications.abort();
      }
    } finally {
      outcome.completeExceptionally(failure);
    }
  }
}
