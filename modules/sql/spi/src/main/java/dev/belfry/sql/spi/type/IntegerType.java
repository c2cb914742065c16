package dev.belfry.sql.spi.type;

import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import com.google.common.primitives.Shorts;
import dev.belfry.api.Loader;
import dev.belfry.api.Type;
import java.nio.ByteBuffer;

/** {@code smallint}, {@code integer} and {@code bigint}. */
final class IntegerType extends StoredType {
  /** So many digits cannot overflow. */
  private static final int SAFE_DIGITS = 18;

  private final int size;
  private final long max;

  IntegerType(Type stored, int oid, int arrayOid, String spelling, int size) {
    super(stored.toString(), stored, oid, arrayOid, spelling);
    this.size = size;
    this.max = Long.MAX_VALUE >> (Long.SIZE - size * Byte.SIZE);
  }

  @Override
  public Category category() {
    return Category.NUMBER;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public Object parse(String text, TextContext context) {
    String digits = Numerals.plain(SPACES.trimFrom(text));
    int start = digits.startsWith("-") || digits.startsWith("+") ? 1 : 0;
    boolean valid = digits.length() > start;
    for (int i = start; valid && i < digits.length(); i++) {
      valid = isDigit(digits.charAt(i));
    }
    if (!valid) {
      throw invalid(text);
    }
    try {
      long value = Long.parseLong(digits);
      if (value > max || value < -max - 1) {
        throw outOfRange(text);
      }
      return boxed(value);
    } catch (NumberFormatException tooLong) {
      throw outOfRange(text);
    }
  }

  @Override
  boolean loadUsual(
      byte[] bytes, int start, int end, Loader.Draft row, int position, TextContext context) {
    boolean negative = start < end && bytes[start] == '-';
    int first = negative ? start + 1 : start;
    if (first == end || end - first > SAFE_DIGITS) {
      return false;
    }
    long value = 0;
    for (int at = first; at < end; at++) {
      if (!isDigit(bytes[at])) {
        return false;
      }
      value = value * 10 + (bytes[at] - '0');
    }
    if (value > max) {
      return false;
    }
    row.setLong(position, negative ? -value : value);
    return true;
  }

  @Override
  protected Object decode(ByteBuffer in) {
    return boxed(
        size == Long.BYTES ? in.getLong() : size == Integer.BYTES ? in.getInt() : in.getShort());
  }

  @Override
  public byte[] encode(Object value) {
    return switch (size) {
      case Short.BYTES -> Shorts.toByteArray((Short) value);
      case Integer.BYTES -> Ints.toByteArray((Integer) value);
      default -> Longs.toByteArray((Long) value);
    };
  }

  private Object boxed(long value) {
    return switch (size) {
      case Short.BYTES -> (short) value;
      case Integer.BYTES -> (int) value;
      default -> value;
    };
  }
}
