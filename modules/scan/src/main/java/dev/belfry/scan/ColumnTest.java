package dev.belfry.scan;

import dev.belfry.api.Type;
import dev.belfry.spi.codec.Entries;
import dev.belfry.spi.codec.EntryBuffer;
import dev.belfry.spi.codec.EntryLayout;
import dev.belfry.spi.codec.KeyPart;
import dev.belfry.spi.codec.WordVector;
import dev.belfry.spi.codec.Words;
import java.util.Arrays;

/** Requires a column's value to be in a set. Words are compared as such, a batch at a time. */
final class ColumnTest implements RowTest {
  private final int position;
  private final KeySet set;
  private final boolean byWord;
  private final boolean floating;

  /** A list's words, ascending; for a range, its first and last. */
  private final long[] words;

  /** The set is not empty. */
  ColumnTest(int position, KeySet set) {
    this.position = position;
    this.set = set;
    KeyPart part = set.part;
    floating = part.type() == Type.FLOAT8;
    byWord = Words.holds(part.type())
        && !part.isDescending()
        && !part.isNull(set.isList ? set.points[0] : set.low, 0);
    if (!byWord) {
      words = new long[0];
    } else if (set.isList) {
      words = Arrays.stream(set.points).mapToLong(part::sortableWord).toArray();
    } else {
      boolean open = set.high.length != set.low.length || set.high == KeyBound.TOP;
      long last = open ? Long.MAX_VALUE : part.sortableWord(set.high) - 1;
      words = new long[] {part.sortableWord(set.low), last};
    }
  }

  @Override
  public boolean isCoveredBy(EntryLayout layout) {
    return layout.covers(position);
  }

  @Override
  public boolean passes(Values row, EntryBuffer scratch) {
    row.load(position, set.part, scratch);
    return set.contains(scratch.bytes(), scratch.length());
  }

  @Override
  public void apply(Entries entries, BatchFilter batchFilter) {
    if (!byWord) {
      batchFilter.retainEach(entries, this);
      return;
    }
    WordVector vector = batchFilter.readWords(entries, position);
    long[] values = vector.words();
    int[] kept = batchFilter.room(entries.count());
    long first = words[0];
    long last = words[words.length - 1];
    boolean search = set.isList && words.length > 1;
    int size = 0;
    for (int i = 0, count = entries.count(); i < count; i++) {
      long word = floating ? Words.sortable(values[i]) : values[i];
      if (word >= first
          && word <= last
          && !vector.isNull(i)
          && (!search || Arrays.binarySearch(words, word) >= 0)) {
        kept[size++] = i;
      }
    }
    entries.retain(kept, size);
  }
}
