package dev.belfry.engine.transaction;

import com.google.common.hash.Hashing;

/**
 * A Bloom filter with all of a key's bits in one word. Unlike Guava's it takes the key's hash, so a
 * look-up in dozens of runs hashes once and misses the processor's cache once in each.
 */
final class KeyFilter {
  /** With {@link #BITS_SET}, about one absent key in a hundred passes. */
  private static final int BITS_PER_KEY = 12;

  private static final int BITS_SET = 5;
  private static final int BITS_PER_POSITION = 6;
  private static final long MAX_WORDS = 1 << 28;

  private final long[] words;

  KeyFilter(long keys) {
    words = new long[(int) (bytesFor(keys) / Long.BYTES)];
  }

  static long bytesFor(long keys) {
    return Math.min(1 + keys * BITS_PER_KEY / Long.SIZE, MAX_WORDS) * Long.BYTES;
  }

  static long hash(byte[] bytes, int offset, int length) {
    return Hashing.farmHashFingerprint64().hashBytes(bytes, offset, length).asLong();
  }

  long bytes() {
    return (long) words.length * Long.BYTES;
  }

  void add(long hash) {
    words[wordOf(hash)] |= bitsOf(hash);
  }

  boolean mayHave(long hash) {
    long bits = bitsOf(hash);
    return (words[wordOf(hash)] & bits) == bits;
  }

  private int wordOf(long hash) {
    return (int) (((hash >>> Integer.SIZE) * words.length) >>> Integer.SIZE);
  }

  private static long bitsOf(long hash) {
    long bits = 0;
    for (int i = 0; i < BITS_SET; i++) {
      bits |= 1L << (hash >>> (i * BITS_PER_POSITION));
    }
    return bits;
  }
}
