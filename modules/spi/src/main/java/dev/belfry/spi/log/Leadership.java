package dev.belfry.spi.log;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * One spell of one member as the leader. Whatever it has appended comes in the log before all that
 * a later one appends, or never. Thread-safe.
 */
@ConsumerType
public interface Leadership {
  /**
   * Appends an entry after those appended so far, and takes over the array. The future completes
   * once a majority has flushed the entry and this member's replica has applied it. It fails only
   * if the leadership is over, and the entry may then still be applied.
   *
   * @return nothing if the leadership was over already, so that the entry will never be applied
   */
  Optional<CompletableFuture<Void>> append(byte[] entry);

  /**
   * Whether no later leader had begun when this was called. It is cheap while a majority answers,
   * and otherwise waits until one does or the leadership is over.
   */
  boolean confirm();

  /** Whether it has ended. Never waits. */
  boolean isOver();
}
