package dev.belfry.spi.index;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * An unchanging, ordered map from byte keys to byte values, divided into leaves. Thread-safe. A key
 * range includes {@code low} and excludes {@code high}; null is an open end. A page that is damaged
 * or cannot be read is a {@link dev.belfry.api.BelfryException}.
 */
@ConsumerType
public interface Tree {
  /** A copy of the key's value, or null if it is absent. */
  byte @Nullable [] get(byte[] key);

  /** A new cursor, on no leaf yet. */
  LeafCursor cursor();

  /** A cursor for a build's one pass over the tree, whose leaves are not worth caching for it. */
  default LeafCursor onePassCursor() {
    return cursor();
  }

  /** The exact number of entries, at once. */
  long size();

  /** About how many entries lie in a range, at the cost of two descents at most. */
  long estimate(byte @Nullable [] low, byte @Nullable [] high);

  /**
   * At most {@code parts - 1} ascending leaf boundaries, strictly inside the range, that cut it
   * into about equal parts. Reads no leaf.
   */
  List<byte[]> splitKeys(byte @Nullable [] low, byte @Nullable [] high, int parts);

  /** The tree's shape, by name: at least {@code height}, {@code leaves} and {@code bytes}. */
  Map<String, Long> statistics();

  /**
   * Verifies order, high keys, links, counts and checksums, the last on disk and not in a cache.
   * Returns a line for each fault, so nothing if the tree is sound.
   */
  List<String> check();
}
