package dev.belfry.scan;

import dev.belfry.api.Type;
import dev.belfry.spi.codec.Entries;
import dev.belfry.spi.codec.EntryBuffer;
import dev.belfry.spi.codec.EntryLayout;
import dev.belfry.spi.codec.Field;
import dev.belfry.spi.codec.KeyPart;
import dev.belfry.spi.codec.WordVector;
import dev.belfry.spi.codec.Words;
import java.util.Arrays;

/** Requires a column's value to be in a set. Words are compared as such, a batch at a time. */
final class ColumnTest implements RowTest {
  private final int position;
  private final KeySet set;
  private final boolean byWord;
  private final boolean byHead;
  private final boolean floating;

  /** A list's words or heads, ascending; for a range, its first and last. */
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
    byHead = (part.type() == Type.TEXT || part.type() == Type.NUMERIC) && !part.isDescending();
    if (byHead) {
      words = Arrays.stream(set.isList ? set.points : new byte[][] {set.low, set.high})
          .mapToLong(part::head)
          .toArray();
    } else if (!byWord) {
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
    if (byHead) {
      applyByHeads(entries, batchFilter);
    } else if (byWord) {
      applyByWords(entries, batchFilter);
    } else {
      batchFilter.retainEach(entries, this);
    }
  }

  /** Whether it costs so little that it should come first. */
  boolean isByWord() {
    return byWord;
  }

  /** Only a value whose head is that of a bound or of a listed value needs its whole form. */
  private void applyByHeads(Entries entries, BatchFilter batchFilter) {
    Field field = batchFilter.field(position);
    int[] kept = batchFilter.room(entries.count());
    long first = words[0];
    long last = words[words.length - 1];
    int size = 0;
    for (int i = 0, count = entries.count(); i < count; i++) {
      long head = field.head(entries, i);
      boolean isTied = head == KeyPart.NO_HEAD || head == first || head == last;
      boolean isBetween = head > first && head < last;
      boolean mayMatch =
          isTied || (isBetween && set.isList && Arrays.binarySearch(words, head) >= 0);
      if (mayMatch ? batchFilter.passes(entries, i, this) : isBetween && !set.isList) {
        kept[size++] = i;
      }
    }
    entries.retain(kept, size);
  }

  private void applyByWords(Entries entries, BatchFilter batchFilter) {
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
