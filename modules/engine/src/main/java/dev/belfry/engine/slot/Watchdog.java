package dev.belfry.engine.slot;

import com.google.common.base.Throwables;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Starts a plugin's instance on a thread that can be left behind. */
public final class Watchdog {
  private Watchdog() {}

  /**
   * Returns what {@code start} makes, or throws what it throws. Fails if that outlasts
   * {@code patience} or the caller is interrupted; an instance that comes later is discarded.
   */
  public static <T> T start(Duration patience, Supplier<T> start, Consumer<T> discard) {
    CompletableFuture<T> started = new CompletableFuture<>();
    Throwable failure =
        new Swap(patience).run("belfry-start-plugin", () -> started.complete(start.get()), true);
    if (failure == null) {
      return started.join();
    }
    var unused = started.thenAccept(discard);
    Throwables.throwIfUnchecked(failure);
    throw new IllegalStateException(failure);
  }
}
