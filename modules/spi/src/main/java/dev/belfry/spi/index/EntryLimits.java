package dev.belfry.spi.index;

import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;

/** Refuses entries that are too large, the same way in every store. Thread-safe. */
public final class EntryLimits {
  private EntryLimits() {}

  /** Fails with {@link SqlState#LIMIT_EXCEEDED} if a length is over its limit in {@link Store}. */
  public static void check(int keyLength, int valueLength) {
    if (keyLength > Store.MAX_KEY_BYTES) {
      throw tooLong("key", keyLength, Store.MAX_KEY_BYTES);
    }
    if (valueLength > Store.MAX_VALUE_BYTES) {
      throw tooLong("value", valueLength, Store.MAX_VALUE_BYTES);
    }
  }

  private static BelfryException tooLong(String what, int length, int limit) {
    return new BelfryException(
        SqlState.LIMIT_EXCEEDED,
        "a %s of %d bytes is over the limit of %d".formatted(what, length, limit));
  }
}
