package dev.belfry.scan;

import dev.belfry.spi.index.Tree;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The keys from one {@link KeyBound} up to another. Immutable. */
final class KeyRange {
  static final KeyRange ALL = new KeyRange(KeyBound.BOTTOM, KeyBound.TOP);

  final byte[] low;
  final byte[] high;

  KeyRange(byte[] low, byte[] high) {
    this.low = low;
    this.high = high;
  }

  KeyRange intersect(byte[] from, byte[] to) {
    return new KeyRange(KeyBound.max(low, from), KeyBound.min(high, to));
  }

  boolean isEmpty() {
    return Arrays.compareUnsigned(low, high) >= 0;
  }

  long estimate(Tree tree) {
    return isEmpty() ? 0 : tree.estimate(lowOrOpen(), highOrOpen());
  }

  List<byte[]> splitKeys(Tree tree, int parts) {
    return isEmpty() ? List.of() : tree.splitKeys(lowOrOpen(), highOrOpen(), parts);
  }

  private byte @Nullable [] lowOrOpen() {
    return low.length == 0 ? null : low;
  }

  private byte @Nullable [] highOrOpen() {
    return high == KeyBound.TOP ? null : high;
  }
}
