package dev.belfry.spi.codec;

import java.util.Arrays;

/** One {@linkplain Words word} column of some entries, read at once. Reusable. */
public final class WordVector {
  private static final long[] NO_WORDS = {};
  private static final boolean[] NO_NULLS = {};

  long[] words = NO_WORDS;
  private boolean[] nulls = NO_NULLS;
  private int nullCount;

  /** An empty vector. */
  public WordVector() {}

  /** The words, by entry, with 0 for NULL. The array may be longer than the entries. */
  public long[] words() {
    return words;
  }

  /** How many entries hold NULL. */
  public int nullCount() {
    return nullCount;
  }

  /** Whether an entry holds NULL. */
  public boolean isNull(int entry) {
    return nullCount > 0 && nulls[entry];
  }

  void reset(int count) {
    if (words.length < count) {
      words = new long[Math.max(count, 2 * words.length)];
    }
    nullCount = 0;
  }

  void setNull(int entry) {
    if (nullCount++ == 0) {
      if (nulls.length < words.length) {
        nulls = new boolean[words.length];
      } else {
        Arrays.fill(nulls, false);
      }
    }
    nulls[entry] = true;
    words[entry] = 0;
  }
}
