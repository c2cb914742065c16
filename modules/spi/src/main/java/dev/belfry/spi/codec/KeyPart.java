package dev.belfry.spi.codec;

import dev.belfry.api.SortKey;
import dev.belfry.api.Type;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The key form of one column. Immutable.
 *
 * <pre>
 * | marker, if nullable: 0 NULL first, 1 a value, 2 NULL last | payload, inverted if descending |
 * </pre>
 *
 * <p>The payload of a word or a UUID is its plain form, made {@linkplain Words#sortable sortable}
 * for a float8. That of a numeric lacks the scale. Text and bytes end in a 0, and spell the bytes 0
 * and 1 as 1 1 and 1 2. The key of a custom value is written as such bytes.
 */
public final class KeyPart {
  /** No value has this {@linkplain #head head}. */
  public static final long NO_HEAD = Long.MAX_VALUE;

  private static final long EACH_BYTE = 0x0101010101010101L;
  private static final byte NULL_FIRST = 0;
  private static final byte VALUE = 1;
  private static final byte NULL_LAST = 2;
  private static final byte TERMINATOR = 0;
  private static final byte ESCAPE = 1;

  private final Type type;
  private final boolean nullable;
  private final boolean nullsFirst;
  private final int width;

  /** All ones if descending. */
  private final int flip;

  private KeyPart(Type type, boolean nullable, boolean descending, boolean nullsFirst) {
    this.type = type;
    this.nullable = nullable;
    this.nullsFirst = nullsFirst;
    this.width = Words.width(type);
    this.flip = descending ? -1 : 0;
  }

  /** The form of an index's key column. */
  public static KeyPart of(SortKey key) {
    return new KeyPart(
        key.column().type(), key.column().isNullable(), key.isDescending(), key.isNullsFirst());
  }

  /** An ascending form, with any NULLs last. */
  public static KeyPart ascending(Type type, boolean nullable) {
    return new KeyPart(type, nullable, false, false);
  }

  /** The column's type. */
  public Type type() {
    return type;
  }

  /** Whether there is a form for NULL. */
  public boolean isNullable() {
    return nullable;
  }

  /** Whether larger values sort first. */
  public boolean isDescending() {
    return flip != 0;
  }

  /** The payload's length if all values have the same, or else 0. */
  public int width() {
    return width;
  }

  /** Appends the form of a value of the type's class, or of NULL. */
  public void write(@Nullable Object value, EntryBuffer out) {
    if (value == null) {
      writeNull(out);
    } else {
      out.slice.encode(type, value);
      write(out.slice, out);
    }
  }

  /** Appends the form of a word. */
  public void writeWord(long word, EntryBuffer out) {
    if (nullable) {
      out.append(VALUE);
    }
    int at = out.extend(width);
    Words.write(out.bytes, at, width, (type == Type.FLOAT8 ? Words.sortable(word) : word) ^ flip);
  }

  /** Appends what the forms of all text or bytes with this prefix start with. */
  public void writePrefix(Object prefix, EntryBuffer out) {
    write(prefix, out);
    out.length--;
  }

  /** What the forms of all values but NULL start with; perhaps nothing. */
  public byte[] valuePrefix() {
    return nullable ? new byte[] {VALUE} : Slice.NO_BYTES;
  }

  /** Where the form that starts at {@code offset} ends; -1 if {@code limit} cuts it off. */
  public int end(byte[] key, int offset, int limit) {
    int at = offset;
    if (nullable && at < limit && key[at++] != VALUE) {
      return at;
    }
    if (at >= limit) {
      return -1;
    }
    if (width > 0) {
      return at + width <= limit ? at + width : -1;
    }
    if (type == Type.NUMERIC) {
      return Decimals.end(key, at, limit, flip);
    }
    for (; at < limit; at++) {
      if (key[at] == (TERMINATOR ^ flip)) {
        return at + 1;
      }
    }
    return -1;
  }

  /** Whether the form at {@code offset} is that of NULL. */
  public boolean isNull(byte[] key, int offset) {
    return nullable && key[offset] != VALUE;
  }

  /** The word in an ascending form, {@linkplain Words#sortable sortable} if it is a float8. */
  public long sortableWord(byte[] form) {
    return Words.read(form, nullable ? 1 : 0, width);
  }

  /**
   * The <em>head</em> of a form, or of a cut between forms: the first bytes of its payload, as a
   * number. Forms whose heads differ are in their order.
   */
  public long head(byte[] form) {
    int start = nullable ? 1 : 0;
    if (nullable && (form.length == 0 || form[0] != VALUE)) {
      return form.length == 0 || form[0] == NULL_FIRST ? Long.MIN_VALUE : NO_HEAD;
    }
    return Words.read(Arrays.copyOfRange(form, start, start + Long.BYTES), 0, Long.BYTES);
  }

  /** The same of a text's or numeric's plain form, unless it has a byte that would be escaped. */
  static long head(Type type, Slice plain) {
    if (plain.offset + Long.BYTES > plain.bytes.length) {
      return NO_HEAD;
    }
    int length = type == Type.NUMERIC ? plain.length - Decimals.SCALE_BYTES : plain.length;
    long beyond = length >= Long.BYTES ? 0 : -1L >>> (Byte.SIZE * length);
    long word = (long) Words.LONG.get(plain.bytes, plain.offset);
    boolean escapes = type == Type.TEXT && needsEscape(word | beyond);
    return escapes ? NO_HEAD : (word & ~beyond) ^ Long.MIN_VALUE;
  }

  void writeNull(EntryBuffer out) {
    if (!nullable) {
      throw new IllegalArgumentException("NULL in a key column that refuses it");
    }
    out.append(nullsFirst ? NULL_FIRST : NULL_LAST);
  }

  void write(Slice plain, EntryBuffer out) {
    if (nullable) {
      out.append(VALUE);
    }
    int start = out.length;
    switch (type) {
      case TEXT, BYTEA -> escape(plain.bytes, plain.offset, plain.length, out);
      case CUSTOM -> escape(plain.bytes, plain.offset + Short.BYTES, plain.customKeyLength(), out);
      case NUMERIC -> out.append(plain.bytes, plain.offset, plain.length - Decimals.SCALE_BYTES);
      case FLOAT8 -> {
        out.extend(width);
        Words.write(out.bytes, start, width, Words.sortable(plain.word()));
      }
      default -> out.append(plain);
    }
    if (flip != 0) {
      for (int at = start; at < out.length; at++) {
        out.bytes[at] = (byte) ~out.bytes[at];
      }
    }
  }

  /** Finds the plain form of a whole key's part, or a custom value's bare key; false for NULL. */
  boolean read(byte[] key, int offset, Slice out) {
    if (isNull(key, offset)) {
      return false;
    }
    int start = nullable ? offset + 1 : offset;
    if (width > 0 && flip == 0 && type != Type.FLOAT8) {
      out.wrap(key, start, width);
      return true;
    }
    int length = end(key, offset, key.length) - start;
    byte[] plain = out.allocate(type == Type.NUMERIC ? length + Decimals.SCALE_BYTES : length);
    for (int i = 0; i < length; i++) {
      plain[i] = (byte) (key[start + i] ^ flip);
    }
    switch (type) {
      case TEXT, BYTEA, CUSTOM -> out.length = unescape(plain, length - 1);
      case NUMERIC -> Words.SHORT.set(plain, length, (short) 0);
      case FLOAT8 -> Words.write(plain, 0, width, Words.flipIfNegative(out.word()));
      default -> {}
    }
    return true;
  }

  /** Whether equal values may differ in a way that the key form drops. */
  boolean isLossy() {
    return type == Type.FLOAT8 || type == Type.NUMERIC || type == Type.CUSTOM;
  }

  private static void escape(byte[] plain, int offset, int length, EntryBuffer out) {
    int at = out.extend(length + 1);
    int i = 0;
    for (; i + Long.BYTES <= length; i += Long.BYTES, at += Long.BYTES) {
      long word = (long) Words.LONG.get(plain, offset + i);
      if (needsEscape(word)) {
        break;
      }
      Words.LONG.set(out.bytes, at, word);
    }
    for (; i < length; i++) {
      byte b = plain[offset + i];
      if (b == TERMINATOR || b == ESCAPE) {
        out.extend(1);
        out.bytes[at++] = ESCAPE;
        b++;
      }
      out.bytes[at++] = b;
    }
    out.bytes[at] = TERMINATOR;
  }

  /** Whether one of these eight bytes is 0 or 1. */
  private static boolean needsEscape(long word) {
    return ((word - 2 * EACH_BYTE) & ~word & (EACH_BYTE << 7)) != 0;
  }

  private static int unescape(byte[] bytes, int length) {
    int kept = 0;
    int at = 0;
    while (at < length) {
      byte b = bytes[at++];
      bytes[kept++] = b == ESCAPE ? (byte) (bytes[at++] - 1) : b;
    }
    return kept;
  }
}
