package dev.belfry.storage.commit;

import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.spi.index.IndexPlugin;
import dev.belfry.spi.io.DiskErrors;
import java.io.IOException;
import java.util.concurrent.locks.Lock;
import java.util.function.DoubleConsumer;

/**
 * Replaces the store under load. The new one is checkpointed while no log can be discarded, so from
 * then on either store and the log together hold every commit. The manifest can therefore flip at
 * any moment, and commits pause only for the last few records and that flip.
 */
final class IndexSwap {
  /** The swap takes its turn when this few commits arrived during its last catch-up. */
  private static final int CAUGHT_UP_COMMITS = 100;

  private static final int MAX_CATCH_UPS = 20;

  private final Stores stores;
  private final Pipeline pipeline;
  private final Checkpointer checkpointer;
  private final WriteGate gate;
  private final Lock exclusive;

  IndexSwap(
      Stores stores, Pipeline pipeline, Checkpointer checkpointer, WriteGate gate, Lock exclusive) {
    this.stores = stores;
    this.pipeline = pipeline;
    this.checkpointer = checkpointer;
    this.gate = gate;
    this.exclusive = exclusive;
  }

  void run(IndexPlugin plugin, DoubleConsumer progress) {
    try {
      exclusive.lockInterruptibly();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new BelfryException(SqlState.CANCELLED, "the swap was interrupted", e);
    }
    try {
      progress.accept(0);
      gate.checkOpen();
      try (OpenStore target = stores.create(plugin)) {
        fillAndTakeOver(target, progress);
      }
    } catch (IOException e) {
      throw DiskErrors.failed("create a store for index plugin " + plugin.name(), e);
    } finally {
      try {
        pipeline.stopFollowing();
      } finally {
        exclusive.unlock();
      }
    }
  }

  private void fillAndTakeOver(OpenStore target, DoubleConsumer progress) {
    Backlog backlog = new Backlog(Runtime.getRuntime().maxMemory() / 8);
    StoreCopy copy;
    try (Version source = pipeline.follow(backlog::add)) {
      copy = StoreCopy.of(source, target, progress);
    }
    try (copy) {
      checkpointer.exclusively(() -> {
        copy.apply(backlog.take());
        copy.checkpoint();
        int arrived = Integer.MAX_VALUE;
        for (int i = 0; i < MAX_CATCH_UPS && arrived > CAUGHT_UP_COMMITS; i++) {
          arrived = copy.apply(backlog.take());
        }
        progress.accept(1);
        pipeline.replace(live -> {
          copy.apply(backlog.take());
          try (Version successor = copy.successorOf(live)) {
            stores.flipTo(target);
            successor.retain();
            return successor;
          }
        });
      });
    }
  }
}
