package dev.belfry.api;

import java.util.function.LongConsumer;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The one bound on an engine's heap, which covers its caches and whatever clients can make it hold.
 * When it is short, caches shrink first. Large holders are refused before small ones, so that small
 * statements go on beside them. Thread-safe.
 */
@ProviderType
public interface MemoryBudget {
  /** The size of the budget: {@code belfry.memory}. */
  long limitBytes();

  /** What is reserved, caches included. */
  long reservedBytes();

  /**
   * Starts a reservation for work outside any session; see {@link Session#reserve}.
   *
   * @param purpose names the work in a refusal, as in "a sort"
   */
  Reservation reserve(String purpose);

  /**
   * Starts a reservation that only grows into memory which nothing else wants, and that ends when
   * it is closed.
   *
   * @param evict is given a number of bytes, on the thread that needs them, and shrinks the
   *     reservation by as many as it can. It must not reserve, or wait for a thread that does.
   */
  Reservation reserveForCache(String purpose, LongConsumer evict);
}
