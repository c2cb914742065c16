package dev.belfry.scan;

import dev.belfry.api.Row;
import dev.belfry.spi.codec.Entries;
import dev.belfry.spi.codec.EntryBuffer;
import dev.belfry.spi.codec.EntryLayout;
import dev.belfry.spi.codec.Field;
import dev.belfry.spi.codec.StoredRow;
import dev.belfry.spi.codec.TableLayout;
import dev.belfry.spi.codec.WordVector;
import java.util.List;
import java.util.function.Predicate;

/** One worker's means of applying tests to batches of one layout. */
final class BatchFilter {
  private final EntryLayout layout;
  private final EntryBuffer scratch = new EntryBuffer();
  private final WordVector vector = new WordVector();
  private int[] kept = {};

  BatchFilter(EntryLayout layout) {
    this.layout = layout;
  }

  void apply(Entries entries, List<RowTest> tests) {
    for (int i = 0; i < tests.size() && entries.count() > 0; i++) {
      tests.get(i).apply(entries, this);
    }
  }

  void retainRows(Entries rows, TableLayout table, Predicate<Row> filter) {
    int[] passed = room(rows.count());
    int size = 0;
    for (int i = 0; i < rows.count(); i++) {
      if (filter.test(new StoredRow(table, rows.key(i), rows.value(i)))) {
        passed[size++] = i;
      }
    }
    rows.retain(passed, size);
  }

  void retainEach(Entries entries, RowTest test) {
    int[] passed = room(entries.count());
    int size = 0;
    for (int i = 0; i < entries.count(); i++) {
      if (passes(entries, i, test)) {
        passed[size++] = i;
      }
    }
    entries.retain(passed, size);
  }

  boolean passes(Entries entries, int entry, RowTest test) {
    return test.passes(
        (position, form, buffer) -> {
          buffer.clear();
          return field(position).writeKey(entries, entry, form, buffer);
        },
        scratch);
  }

  Field field(int position) {
    return layout.field(position);
  }

  WordVector readWords(Entries entries, int position) {
    layout.field(position).readWords(entries, vector);
    return vector;
  }

  /** An array for the numbers of the entries to keep. */
  int[] room(int count) {
    if (kept.length < count) {
      kept = new int[2 * count];
    }
    return kept;
  }
}
