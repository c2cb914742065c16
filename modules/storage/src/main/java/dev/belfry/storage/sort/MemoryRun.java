package dev.belfry.storage.sort;

import static dev.belfry.storage.sort.PackedEntry.HEADER_BYTES;
import static java.nio.ByteOrder.BIG_ENDIAN;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;

/**
 * Entries packed into one array, and sorted there without an object each. The sort caches eight key
 * bytes per entry, radix-sorts those, and goes eight bytes deeper only among ties. It is stable, so
 * input that is already in order on its later columns needs no work on them.
 */
final class MemoryRun {
  /** An entry's offset and its cached word, each with a scratch copy. */
  private static final int SORT_BYTES_PER_ENTRY = 2 * (Integer.BYTES + Long.BYTES);

  /** Below this, clearing the radix counts costs more than an insertion sort. */
  private static final int MIN_RADIX_ENTRIES = 48;

  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, BIG_ENDIAN);

  private final int budgetBytes;
  private final int[] buckets = new int[256];
  private byte[] bytes = new byte[4096];
  private int[] starts = new int[128];
  private int[] scratchStarts = new int[0];
  private long[] words = new long[0];
  private long[] scratchWords = new long[0];
  private int used;
  private int count;

  MemoryRun(int budgetBytes) {
    this.budgetBytes = budgetBytes;
  }

  /** An empty run takes an entry of any size. */
  boolean hasRoomFor(int entryBytes) {
    return count == 0
        || (long) used + entryBytes + (long) count * SORT_BYTES_PER_ENTRY <= budgetBytes;
  }

  void add(byte[] entry, int offset, int keyLength, int valueLength) {
    int needed = used + HEADER_BYTES + keyLength + valueLength + Long.BYTES;
    if (needed > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(needed, (int) Math.min(budgetBytes, 2L * needed)));
    }
    if (count == starts.length) {
      starts = Arrays.copyOf(starts, count + count / 4);
    }
    starts[count++] = used;
    used = PackedEntry.write(bytes, used, entry, offset, keyLength, valueLength);
  }

  /** The length of the entries, packed. */
  int packedBytes() {
    return used;
  }

  void clear() {
    used = 0;
    count = 0;
  }

  /** The entries in order, valid until the run changes. */
  EntrySource sorted() {
    if (words.length < count) {
      words = new long[starts.length];
      scratchWords = new long[starts.length];
      scratchStarts = new int[starts.length];
    }
    sort(0, count, 0);
    return new EntrySource() {
      private int next;

      @Override
      public boolean next() {
        if (next == count) {
          return false;
        }
        PackedEntry.show(this, MemoryRun.this.bytes, starts[next++]);
        return true;
      }
    };
  }

  /** Sorts a range of entries whose keys, padded with zeros, agree before {@code depth}. */
  private void sort(int from, int to, int depth) {
    boolean anyKeyLeft = cacheWords(from, to, depth);
    if (!anyKeyLeft) {
      for (int i = from; i < to; i++) {
        words[i] = PackedEntry.keyLength(bytes, starts[i]);
      }
    }
    sortByWord(from, to);
    for (int tie = from, end; anyKeyLeft && tie < to; tie = end) {
      end = tie + 1;
      while (end < to && words[end] == words[tie]) {
        end++;
      }
      if (end - tie > 1) {
        sort(tie, end, depth + Long.BYTES);
      }
    }
  }

  private boolean cacheWords(int from, int to, int depth) {
    boolean anyKeyLeft = false;
    for (int i = from; i < to; i++) {
      int left = PackedEntry.keyLength(bytes, starts[i]) - depth;
      if (left <= 0) {
        words[i] = 0;
      } else {
        long word = (long) LONG.get(bytes, starts[i] + HEADER_BYTES + depth);
        words[i] = left >= Long.BYTES ? word : word & ~(-1L >>> (Byte.SIZE * left));
        anyKeyLeft = true;
      }
    }
    return anyKeyLeft;
  }

  private void sortByWord(int from, int to) {
    if (to - from < MIN_RADIX_ENTRIES) {
      insertionSort(from, to);
      return;
    }
    long varying = 0;
    boolean ordered = true;
    for (int i = from + 1; i < to; i++) {
      varying |= words[i - 1] ^ words[i];
      ordered &= Long.compareUnsigned(words[i - 1], words[i]) <= 0;
    }
    for (int shift = 0; !ordered && shift < Long.SIZE; shift += Byte.SIZE) {
      if ((varying >>> shift & 0xFF) != 0) {
        distribute(from, to, shift);
      }
    }
  }

  private void distribute(int from, int to, int shift) {
    Arrays.fill(buckets, 0);
    for (int i = from; i < to; i++) {
      buckets[(int) (words[i] >>> shift) & 0xFF]++;
    }
    for (int digit = 0, next = from; digit < buckets.length; digit++) {
      int size = buckets[digit];
      buckets[digit] = next;
      next += size;
    }
    for (int i = from; i < to; i++) {
      int place = buckets[(int) (words[i] >>> shift) & 0xFF]++;
      scratchWords[place] = words[i];
      scratchStarts[place] = starts[i];
    }
    System.arraycopy(scratchWords, from, words, from, to - from);
    System.arraycopy(scratchStarts, from, starts, from, to - from);
  }

  private void insertionSort(int from, int to) {
    for (int i = from + 1; i < to; i++) {
      long word = words[i];
      int start = starts[i];
      int place = i;
      for (; place > from && Long.compareUnsigned(words[place - 1], word) > 0; place--) {
        words[place] = words[place - 1];
        starts[place] = starts[place - 1];
      }
      words[place] = word;
      starts[place] = start;
    }
  }
}
