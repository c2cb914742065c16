package dev.belfry.api;

import org.osgi.annotation.versioning.ProviderType;

/**
 * The part of the {@link MemoryBudget} that one piece of work holds. It starts empty, and grows
 * before the work allocates. Thread-safe, and cheap enough to call for each row. No call waits.
 */
@ProviderType
public interface Reservation extends AutoCloseable {
  /** What it holds. */
  long bytes();

  /** Adds to it, or changes nothing and fails with {@link SqlState#OUT_OF_MEMORY}. */
  void grow(long bytes);

  /** Adds to it if there is room. For work that can spill or wait instead. */
  boolean tryGrow(long bytes);

  /**
   * Like {@link #grow}, but may take the part of the budget that is kept for small holders. For
   * what all sessions depend on, such as a queue.
   */
  void growToLimit(long bytes);

  /** Adds to it whatever the limit. For memory that exists already and has a bound of its own. */
  void overdraw(long bytes);

  /** Gives some back, at most what it holds. */
  void shrink(long bytes);

  /** Grows or shrinks to this size. Only growing can fail. */
  void resize(long bytes);

  /** Gives everything back. It may grow again afterwards. */
  @Override
  void close();
}
