package dev.belfry.spi.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.api.Column;
import dev.belfry.api.CustomValue;
import dev.belfry.api.Numeric;
import dev.belfry.api.Type;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.UUID;

/**
 * A reusable view of one value in its plain form: a {@linkplain Words word}, a UUID's 16 bytes,
 * UTF-8, raw bytes, a {@linkplain Decimals numeric}, or a custom value as the length of its key
 * (2), that key and its text. It points into an entry where it can, and into its own scratch space
 * otherwise.
 */
public final class Slice {
  static final byte[] NO_BYTES = {};

  /** Longer text is left to the JDK, whose encoder allocates but is vectorized. */
  private static final int SHORT_TEXT = 64;

  byte[] bytes = NO_BYTES;
  int offset;
  int length;
  private byte[] scratch = NO_BYTES;

  /** A slice of nothing. */
  public Slice() {}

  /** Makes this the plain form of a value of a type's class. */
  public void encode(Type type, Object value) {
    switch (type) {
      case TEXT -> encodeText((String) value);
      case BYTEA -> wrap((byte[]) value);
      case NUMERIC -> Decimals.encode((Numeric) value, this);
      case CUSTOM -> encodeCustom((CustomValue) value);
      case UUID -> {
        byte[] target = allocate(2 * Long.BYTES);
        Words.LONG.set(target, 0, ((UUID) value).getMostSignificantBits());
        Words.LONG.set(target, Long.BYTES, ((UUID) value).getLeastSignificantBits());
      }
      default -> encodeWord(type, Words.of(type, value));
    }
  }

  /** Makes this the plain form of a word. */
  public void encodeWord(Type type, long word) {
    int width = Words.width(type);
    Words.write(allocate(width), 0, width, word);
  }

  /** The value of a column, as an object that shares nothing with this slice. */
  Object decode(Column<?> column) {
    if (column.type() != Type.CUSTOM) {
      return decode(column.type());
    }
    int keyStart = offset + Short.BYTES;
    int textStart = keyStart + customKeyLength();
    return CustomValue.of(
        column.customType().orElseThrow(),
        Arrays.copyOfRange(bytes, keyStart, textStart),
        new String(bytes, textStart, offset + length - textStart, UTF_8));
  }

  /** The same for a type that is not custom. */
  public Object decode(Type type) {
    return switch (type) {
      case TEXT -> new String(bytes, offset, length, UTF_8);
      case BYTEA -> toArray();
      case NUMERIC -> Decimals.decode(bytes, offset, length);
      case UUID ->
        new UUID((long) Words.LONG.get(bytes, offset), (long)
            Words.LONG.get(bytes, offset + Long.BYTES));
      default -> Words.toValue(type, word());
    };
  }

  int customKeyLength() {
    return (short) Words.SHORT.get(bytes, offset);
  }

  long word() {
    return Words.read(bytes, offset, length);
  }

  /** Copies the bytes; those of a word without the call that a copy of any length costs. */
  void copyTo(byte[] target, int at) {
    switch (length) {
      case Long.BYTES -> Words.LONG.set(target, at, (long) Words.LONG.get(bytes, offset));
      case Integer.BYTES -> Words.INT.set(target, at, (int) Words.INT.get(bytes, offset));
      default -> System.arraycopy(bytes, offset, target, at, length);
    }
  }

  byte[] toArray() {
    return Arrays.copyOfRange(bytes, offset, offset + length);
  }

  void wrap(byte[] whole) {
    wrap(whole, 0, whole.length);
  }

  void wrap(byte[] array, int from, int size) {
    if (bytes != array) { // storing a reference costs the collector's barrier
      bytes = array;
    }
    offset = from;
    length = size;
  }

  /** Points at the start of the scratch space, and returns it to be filled. */
  byte[] allocate(int size) {
    if (scratch.length < size) {
      scratch = new byte[Math.max(size, 2 * scratch.length)];
    }
    wrap(scratch, 0, size);
    return scratch;
  }

  private void encodeCustom(CustomValue value) {
    byte[] key = value.key();
    byte[] text = value.toString().getBytes(UTF_8);
    wrap(ByteBuffer.allocate(Short.BYTES + key.length + text.length)
        .putShort((short) key.length)
        .put(key)
        .put(text)
        .array());
  }

  private void encodeText(String text) {
    if (text.length() <= SHORT_TEXT) {
      byte[] ascii = allocate(text.length());
      int seen = 0;
      for (int i = 0; i < text.length(); i++) {
        char c = text.charAt(i);
        seen |= c;
        ascii[i] = (byte) c;
      }
      if (seen <= Byte.MAX_VALUE) {
        return;
      }
    }
    wrap(text.getBytes(UTF_8));
  }
}
