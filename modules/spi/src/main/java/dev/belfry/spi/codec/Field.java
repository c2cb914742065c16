package dev.belfry.spi.codec;

import dev.belfry.api.Column;
import dev.belfry.api.Numeric;
import dev.belfry.api.Type;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads one column in place, from the entries of one layout. Immutable. */
public final class Field {
  private final Column<?> column;
  private final Type type;
  private final int position;
  private final int slot;
  private final int width;
  private final boolean nullable;
  private final KeyPart[] keyParts;
  private final ValueFormat format;
  private final boolean hasHeader;

  /** The key part to read; -1 if the column is in the value. */
  private final int part;

  /** Where a word lies in every value, or in every key as a plain form; otherwise -1. */
  private final int wordOffset;

  /** What a row older than the column holds. */
  private final byte @Nullable [] backfill;

  Field(Column<?> column, int position, KeyPart[] keyParts, int part, ValueFormat format) {
    this.column = column;
    this.type = column.type();
    this.position = position;
    this.width = Words.width(type);
    this.nullable = column.isNullable();
    this.keyParts = keyParts;
    this.part = part;
    this.format = format;
    this.hasHeader = format.hasHeader;
    if (Words.holds(type)) {
      wordOffset = part < 0 ? format.place(position) : plainKeyOffset(keyParts, part);
    } else {
      wordOffset = -1;
    }
    backfill = format.backfills[position];
    slot = format.slots[position];
  }

  /** The column. */
  public Column<?> column() {
    return column;
  }

  /** The value in one entry; null for NULL. */
  public @Nullable Object get(Entries entries, int entry) {
    if (wordOffset >= 0 && part >= 0) {
      return Words.toValue(type, Words.read(entries.loadKey(entry), wordOffset, width));
    }
    if (wordOffset >= 0) {
      int offset = entries.valueOffsets()[entry];
      if (offset >= 0 && isWordIn(entries.bytes, offset)) {
        return Words.toValue(type, Words.read(entries.bytes, offset + wordOffset, width));
      }
    }
    return read(entries, entry) ? entries.slice.decode(column) : null;
  }

  /** The same, but a short text or numeric that {@code recent} has is not decoded again. */
  public @Nullable Object get(Entries entries, int entry, RecentValues recent) {
    return read(entries, entry) ? recent.decode(entries.slice, column) : null;
  }

  /**
   * The values of the first entries, as many as have {@code maxBytes} together. A value can be far
   * larger than its entry: a default that came later, a key's shared prefix, a numeric's zeros.
   */
  public @Nullable Object[] getFirst(
      Entries entries, @Nullable RecentValues recent, long maxBytes) {
    @Nullable Object[] values = new Object[entries.count()];
    long bytes = 0;
    for (int i = 0; i < values.length; i++) {
      if (read(entries, i)) {
        Object value =
            recent == null ? entries.slice.decode(column) : recent.decode(entries.slice, column);
        bytes += value instanceof Numeric number ? number.heapBytes() : entries.slice.length;
        if (bytes > maxBytes) {
          return Arrays.copyOf(values, i);
        }
        values[i] = value;
      }
    }
    return values;
  }

  /** Whether {@link #readWords} reads it, and without a copy of each key. */
  public boolean isPlainWord() {
    return wordOffset >= 0;
  }

  /**
   * The {@linkplain KeyPart#head head} of the ascending key form of a text or numeric in one entry;
   * {@link KeyPart#NO_HEAD} for NULL, and wherever only writing that form would tell.
   */
  public long head(Entries entries, int entry) {
    return read(entries, entry) ? KeyPart.head(type, entries.slice) : KeyPart.NO_HEAD;
  }

  /** Whether the value in one entry is NULL. */
  public boolean isNull(Entries entries, int entry) {
    return nullable && !read(entries, entry);
  }

  /** Appends a key form of the value in one entry, and returns whether it is other than NULL. */
  public boolean writeKey(Entries entries, int entry, KeyPart form, EntryBuffer out) {
    if (read(entries, entry)) {
      form.write(entries.slice, out);
      return true;
    }
    form.writeNull(out);
    return false;
  }

  /** Reads a {@linkplain Words word} column of all the entries. */
  public void readWords(Entries entries, WordVector out) {
    out.reset(entries.count());
    if (wordOffset >= 0 && part >= 0) {
      readKeyWords(entries, out.words);
    } else if (wordOffset < 0 || !readValueWords(entries, out)) {
      for (int i = 0; i < entries.count(); i++) {
        if (read(entries, i)) {
          out.words[i] = entries.slice.word();
        } else {
          out.setNull(i);
        }
      }
    }
  }

  /** The value in an entry that has arrays of its own; null for NULL. */
  @Nullable
  Object get(byte[] key, byte[] value) {
    if (isWordIn(value, 0)) {
      return Words.toValue(type, word(value));
    }
    Slice slice = new Slice();
    return read(key, value, 0, slice) ? slice.decode(column) : null;
  }

  boolean read(byte[] key, byte[] value, int valueOffset, Slice out) {
    return part >= 0 ? readKey(key, out) : readValue(value, valueOffset, out);
  }

  /** Whether this value has the column as a word that is not NULL, which needs no slice to read. */
  private boolean isWordIn(byte[] value, int offset) {
    return part < 0
        && wordOffset >= 0
        && !format.predates(position, value, offset)
        && (!nullable || value[offset + wordOffset - 1] != 0);
  }

  boolean isIntegerIn(byte[] value) {
    return type.isInteger() && isWordIn(value, 0);
  }

  long word(byte[] value) {
    return Words.read(value, wordOffset, width);
  }

  private boolean read(Entries entries, int entry) {
    if (part >= 0) {
      return readKey(entries.loadKey(entry), entries.slice);
    }
    int offset = entries.valueOffsets()[entry];
    return offset >= 0
        ? readValue(entries.bytes, offset, entries.slice)
        : readValue(entries.overflow(entry), 0, entries.slice);
  }

  private boolean readKey(byte[] key, Slice out) {
    int at = 0;
    for (int earlier = 0; earlier < part; earlier++) {
      at = keyParts[earlier].end(key, at, key.length);
    }
    return keyParts[part].read(key, at, out);
  }

  private boolean readValue(byte[] value, int offset, Slice out) {
    if (!format.predates(position, value, offset)) {
      return format.read(position, value, offset, out);
    }
    if (backfill == null) {
      return false;
    }
    out.wrap(backfill);
    return true;
  }

  /** The tight loop. Gives up, with false, at a value that overflows or predates the column. */
  private boolean readValueWords(Entries entries, WordVector out) {
    int[] offsets = entries.valueOffsets();
    byte[] bytes = entries.bytes;
    long[] words = out.words;
    int count = entries.count();
    int place = wordOffset;
    for (int i = 0; i < count; i++) {
      int offset = offsets[i];
      if (offset < 0
          || (hasHeader
              && slot >= (short) Words.SHORT.get(bytes, offset + ValueFormat.COLUMN_COUNT))) {
        return false;
      }
      words[i] = Words.read(bytes, offset + place, width);
    }
    if (nullable) {
      for (int i = 0; i < count; i++) {
        if (bytes[offsets[i] + place - 1] == 0) {
          out.setNull(i);
        }
      }
    }
    return true;
  }

  /** The leaf's prefix may hold none of the word, its high bytes, or all of it. */
  private void readKeyWords(Entries entries, long[] words) {
    int[] offsets = entries.suffixOffsets();
    byte[] bytes = entries.bytes;
    int count = entries.count();
    int shared = Math.min(width, entries.prefixLength - wordOffset);
    if (shared <= 0) {
      for (int i = 0; i < count; i++) {
        words[i] = Words.read(bytes, offsets[i] - shared, width);
      }
      return;
    }
    long high = 0;
    for (int i = 0; i < shared; i++) {
      long b = Byte.toUnsignedLong(bytes[entries.prefixOffset + wordOffset + i]);
      high |= b << (Long.SIZE - Byte.SIZE * (i + 1));
    }
    high ^= Long.MIN_VALUE;
    int excessBits = Long.SIZE - Byte.SIZE * width;
    if (shared == width) {
      Arrays.fill(words, 0, count, high >> excessBits);
      return;
    }
    int sharedBits = Byte.SIZE * shared;
    for (int i = 0; i < count; i++) {
      words[i] = (high | ((long) Words.LONG.get(bytes, offsets[i]) >>> sharedBits)) >> excessBits;
    }
  }

  private static int plainKeyOffset(KeyPart[] parts, int part) {
    int offset = 0;
    for (int i = 0; i <= part; i++) {
      if (parts[i].isNullable() || parts[i].width() == 0) {
        return -1;
      }
      offset += parts[i].width();
    }
    return parts[part].isDescending() ? -1 : offset - parts[part].width();
  }
}
