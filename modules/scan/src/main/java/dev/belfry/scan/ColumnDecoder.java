package dev.belfry.scan;

import dev.belfry.api.Type;
import dev.belfry.spi.codec.Entries;
import dev.belfry.spi.codec.Field;
import dev.belfry.spi.codec.RecentValues;
import dev.belfry.spi.codec.WordVector;
import dev.belfry.spi.codec.Words;
import org.jspecify.annotations.Nullable;

/** One cursor's means of reading a column. A long scan's rows share the objects of equal values. */
final class ColumnDecoder {
  /** A shorter scan is spared the set-up. */
  private static final int PLAIN_READS = 64;

  final Field field;
  private final Type type;
  private int reads;
  private @Nullable RecentValues recent;

  /** The words of the whole batch with this number, once one has been read. */
  private @Nullable WordVector vector;

  private long vectorBatch;
  private long lastWord;
  private @Nullable Object lastValue;

  ColumnDecoder(Field field) {
    this.field = field;
    this.type = field.column().type();
  }

  @Nullable
  Object get(Entries batch, long batchNumber, int entry) {
    if (recent != null) {
      return field.get(batch, entry, recent);
    } else if (reads < PLAIN_READS) {
      if (++reads == PLAIN_READS && (type == Type.TEXT || type == Type.NUMERIC)) {
        recent = new RecentValues();
      }
    } else if (field.isPlainWord()) {
      WordVector words = words(batch, batchNumber);
      return words.isNull(entry) ? null : valueOf(words.words()[entry]);
    }
    return field.get(batch, entry);
  }

  WordVector words(Entries batch, long batchNumber) {
    WordVector words = vector;
    if (words == null || vectorBatch != batchNumber) {
      words = words == null ? new WordVector() : words;
      field.readWords(batch, words);
      vector = words;
      vectorBatch = batchNumber;
    }
    return words;
  }

  private Object valueOf(long word) {
    if (lastValue == null || word != lastWord) {
      lastValue = Words.toValue(type, word);
      lastWord = word;
    }
    return lastValue;
  }
}
