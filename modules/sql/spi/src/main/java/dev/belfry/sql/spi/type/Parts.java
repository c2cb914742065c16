package dev.belfry.sql.spi.type;

import com.google.common.base.CharMatcher;
import com.google.common.io.ByteArrayDataOutput;
import dev.belfry.sql.spi.error.SqlError;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** What the forms of an array's elements and of a row's fields have in common. */
final class Parts {
  private static final int NULL_LENGTH = -1;
  private static final int MAX_ESCAPES = 1 << 22;

  private Parts() {}

  /** Reads a length and a binary form. */
  @SuppressWarnings("ByteBufferBackingArray") // SqlType wraps a whole array
  static @Nullable Object decode(SqlType type, ByteBuffer in) {
    int length = in.getInt();
    if (length == NULL_LENGTH) {
      return null;
    } else if (length < 0 || length > in.remaining()) {
      throw type.malformed();
    }
    in.position(in.position() + length);
    return type.decode(in.array(), in.position() - length, length);
  }

  static void encode(SqlType type, @Nullable Object value, ByteArrayDataOutput out) {
    if (value == null) {
      out.writeInt(NULL_LENGTH);
    } else {
      byte[] bytes = type.encode(value);
      out.writeInt(bytes.length);
      out.write(bytes);
    }
  }

  /**
   * Each level of rows and arrays doubles the quotes inside, which no heap could follow for long.
   */
  static void checkQuotable(String part) {
    if (part.length() > MAX_ESCAPES && CharMatcher.anyOf("\"\\").countIn(part) > MAX_ESCAPES) {
      throw SqlError.LIMIT_EXCEEDED.because(
          "a part of a row or array has at most " + MAX_ESCAPES + " quotes and backslashes");
    }
  }
}
