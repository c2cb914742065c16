package dev.belfry.sql.aggregates;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;

import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.SqlAggregate;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.error.SqlError;
import java.io.ByteArrayOutputStream;
import org.jspecify.annotations.Nullable;

/** {@code string_agg}. A NULL value is left out, and a NULL delimiter is empty. */
@SqlTraits(volatility = IMMUTABLE, quick = true, acceptsNull = true)
final class Joining {
  private static final int MAX_LENGTH = 64 << 20;

  private Joining() {}

  @SqlAggregate("string_agg")
  static Texts texts() {
    return new Texts();
  }

  @SqlAggregate("string_agg")
  static ByteStrings byteStrings() {
    return new ByteStrings();
  }
  /** A buffer is up to twice its contents, and the result is a copy. */
  private static void grow(int length, long more, int bytesEach, CallContext context) {
    if (length + more > MAX_LENGTH) {
      throw SqlError.LIMIT_EXCEEDED.because(
          "the result of string_agg would be longer than the limit of " + MAX_LENGTH);
    }
    context.reserve(3 * more * bytesEach);
  }

  static final class Texts {
    private final StringBuilder out = new StringBuilder();
    private boolean any;

    public void add(@Nullable String value, @Nullable String delimiter, CallContext context) {
      if (value != null) {
        String before = any && delimiter != null ? delimiter : "";
        grow(out.length(), (long) before.length() + value.length(), Character.BYTES, context);
        out.append(before).append(value);
        any = true;
      }
    }

    public @Nullable String result() {
      return any ? out.toString() : null;
    }
  }

  static final class ByteStrings {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private boolean any;

    public void add(byte @Nullable [] value, byte @Nullable [] delimiter, CallContext context) {
      if (value != null) {
        byte[] before = any && delimiter != null ? delimiter : new byte[0];
        grow(out.size(), (long) before.length + value.length, 1, context);
        out.writeBytes(before);
        out.writeBytes(value);
        any = true;
      }
    }

    public byte @Nullable [] result() {
      return any ? out.toByteArray() : null;
    }
  }
}
