package dev.belfry.scan;

import dev.belfry.api.Reservation;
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

  /** What a value that is decoded ahead takes, apart from its contents. */
  private static final int OBJECT_BYTES = 40;

  /** And the most that those may take on average. */
  private static final int CONTENT_BYTES = 80;

  private static final @Nullable Object[] NO_VALUES = {};

  final Field field;
  private final Reservation memory;
  private final Type type;
  private int reads;
  private @Nullable RecentValues recent;

  /** The words of the whole batch with this number, once one has been read. */
  private @Nullable WordVector vector;

  private long vectorBatch;

  /** The first values of the batch with this number, if most of the last one's were asked for. */
  private @Nullable Object[] decoded = NO_VALUES;

  private long readBatch;
  private int lastCount;
  private int asked;
  private long reservedBytes;

  private long lastWord;
  private @Nullable Object lastValue;

  /** Its part of {@code memory} stays until that is closed. */
  ColumnDecoder(Field field, Reservation memory) {
    this.field = field;
    this.memory = memory;
    this.type = field.column().type();
  }

  @Nullable
  Object get(Entries batch, long batchNumber, int entry) {
    if (batchNumber != readBatch) {
      startBatch(batch, batchNumber);
    }
    asked++;
    return entry < decoded.length ? decoded[entry] : decode(batch, batchNumber, entry);
  }

  /** In a loop of its own, the work on one row overlaps that on the next. */
  private void startBatch(Entries batch, long batchNumber) {
    boolean isDense = reads == PLAIN_READS && 4 * asked > 3 * lastCount && !batch.hasLongValues();
    readBatch = batchNumber;
    lastCount = batch.count();
    asked = 0;
    decoded = isDense && reserveFor(lastCount) ? decodeAhead(batch, batchNumber) : NO_VALUES;
  }

  private boolean reserveFor(long count) {
    long bytes = count * (OBJECT_BYTES + (field.isPlainWord() ? 0 : CONTENT_BYTES));
    if (bytes > reservedBytes && memory.tryGrow(bytes - reservedBytes)) {
      reservedBytes = bytes;
    }
    return bytes <= reservedBytes;
  }

  private @Nullable Object[] decodeAhead(Entries batch, long batchNumber) {
    if (!field.isPlainWord()) {
      return field.getFirst(batch, recent, (long) CONTENT_BYTES * batch.count());
    }
    @Nullable Object[] values = new Object[batch.count()];
    for (int i = 0; i < values.length; i++) {
      values[i] = decode(batch, batchNumber, i);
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

  /** Lets go of what was reserved. */
  void close() {
    decoded = NO_VALUES;
  }

  private Object valueOf(long word) {
    if (lastValue == null || word != lastWord) {
      lastValue = Words.toValue(type, word);
      lastWord = word;
    }
    return lastValue;
  }
}
