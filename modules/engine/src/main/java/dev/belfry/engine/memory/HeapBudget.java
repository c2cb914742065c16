package dev.belfry.engine.memory;

import dev.belfry.api.BelfryException;
import dev.belfry.api.MemoryBudget;
import dev.belfry.api.Reservation;
import dev.belfry.api.Setting;
import dev.belfry.api.SqlState;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;

/** Decides who gets memory. Thread-safe. */
public final class HeapBudget implements MemoryBudget {
  /** The rest is for the JVM, the collector's room to work and the commits under way. */
  public static final Setting<Long> LIMIT = Setting.bytes(
      "belfry.memory",
      Math.max(8, (Runtime.getRuntime().maxMemory() >> 20) * 3 / 5) + "MB",
      8 << 20,
      "The heap for caches and for all that clients make Belfry hold.");

  /** An account up to this size may use the last tenth of the budget. */
  private static final long SMALL_BYTES = 64 << 10;

  /** And one up to this size the tenth before that. */
  private static final long MEDIUM_BYTES = 1 << 20;

  private record Cache(Reservation reservation, LongConsumer evict) {}

  private volatile long limitBytes;
  private final AtomicLong reserved = new AtomicLong();
  private final List<Cache> caches = new CopyOnWriteArrayList<>();

  public HeapBudget(long limitBytes) {
    this.limitBytes = limitBytes;
  }

  @Override
  public long limitBytes() {
    return limitBytes;
  }

  @Override
  public long reservedBytes() {
    return reserved.get();
  }

  /** Caches give way to a lower limit at once. Whoever else holds more keeps it. */
  public void setLimit(long bytes) {
    limitBytes = bytes;
    evictFor(0, bytes);
  }

  public MemoryAccount openAccount() {
    return new MemoryAccount(this);
  }

  @Override
  public Reservation reserve(String purpose) {
    return openAccount().reserve(purpose);
  }

  @Override
  public Reservation reserveForCache(String purpose, LongConsumer evict) {
    Reservation reservation = openAccount().new Share(purpose) {
      @Override
      boolean makeRoom(long bytes, long ceilingBytes) {
        return false;
      }

      @Override
      public void close() {
        caches.removeIf(cache -> cache.reservation() == this);
        super.close();
      }
    };
    caches.add(new Cache(reservation, evict));
    return reservation;
  }

  /** Charges {@code bytes}, unless that would take the budget past {@code ceiling}. */
  boolean tryCharge(long bytes, long ceiling) {
    for (long now = reserved.get(); bytes <= ceiling - now; now = reserved.get()) {
      if (reserved.compareAndSet(now, now + bytes)) {
        return true;
      }
    }
    return false;
  }

  /** Charges whatever the limit. A negative number gives back. */
  void charge(long bytes) {
    reserved.addAndGet(bytes);
  }

  /**
   * Has the caches make room for a charge, unless even empty caches would not. Returns whether it
   * is worth trying again.
   */
  boolean evictFor(long bytes, long ceiling) {
    long cached =
        caches.stream().mapToLong(cache -> cache.reservation().bytes()).sum();
    if (bytes > ceiling - reserved.get() + cached) {
      return false;
    }
    for (Cache cache : caches) {
      long missing = reserved.get() + bytes - ceiling;
      if (missing > 0) {
        long before = cache.reservation().bytes();
        cache.evict().accept(missing);
        if (cache.reservation().bytes() < before) {
          return true;
        }
      }
    }
    return reserved.get() + bytes <= ceiling;
  }

  BelfryException refusal(String purpose, long wantedBytes) {
    return new BelfryException(
        SqlState.OUT_OF_MEMORY,
        ("out of memory: %s needs %d bytes, and %d of %d are in use (%s)."
                + " Ask for less at a time, try again later, or give Belfry a larger heap.")
            .formatted(purpose, wantedBytes, reserved.get(), limitBytes, LIMIT.key()));
  }

  /** How full an account that will hold this much may make the budget. */
  long ceilingFor(long accountBytes) {
    int tenths = accountBytes <= SMALL_BYTES ? 10 : accountBytes <= MEDIUM_BYTES ? 9 : 8;
    return limitBytes / 10 * tenths;
  }
}
