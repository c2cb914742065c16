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

  /** The values of the whole batch with this number, if most of the last one's were asked for. */
  private @Nullable Object @Nullable [] decoded;

  private long readBatch;
  private int lastCount;
  private int asked;

  private long lastWord;
  private @Nullable Object lastValue;

  ColumnDecoder(Field field) {
    this.field = field;
    this.type = field.column().type();
  }

  @Nullable Object get(Entries batch, long batchNumber, int entry) {
    if (batchNumber != readBatch) {
      startBatch(batch, batchNumber);
    }
    asked++;
    return decoded != null ? decoded[entry] : decode(batch, batchNumber, entry);
  }

  /** In a loop of its own, the work on one row overlaps that on the next. */
  private void startBatch(Entries batch, long batchNumber) {
    boolean isDense = reads == PLAIN_READS && 4 * asked > 3 * lastCount && !batch.hasLongValues();
    readBatch = batchNumber;
    lastCount = batch.count();
    asked = 0;
    decoded = isDense ? decodeAll(batch, batchNumber) : null;
  }

  private @Nullable Object[] decodeAll(Entries batch, long batchNumber) {
    @Nullable Object[] values = new Object[batch.count()];
    if (recent != null) {
      field.getAll(batch, recent, values);
    } else {
      for (int i = 0; i < values.length; i++) {
        values[i] = decode(batch, batchNumber, i);
      }
    }
    return values;
  }

  private @Nullable Object decode(Entries batch, long batchNumber, int entry) {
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
