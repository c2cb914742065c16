package dev.belfry.sql.text;

import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.error.SqlError;

/** The limit on what a function may make, and its share of the memory budget. */
final class Lengths {
  private static final int MAX_LENGTH = 64 << 20;

  private Lengths() {}

  static void reserveText(long length, CallContext context) {
    check(length);
    context.reserve(Character.BYTES * length);
  }

  static void reserveBytes(long length, CallContext context) {
    check(length);
    context.reserve(length);
  }
  /** For a text that grows, and is copied at the end. */
  static void append(StringBuilder out, String more, CallContext context) {
    check((long) out.length() + more.length());
    context.reserve(2L * Character.BYTES * more.length());
    out.append(more);
  }

  private static void check(long length) {
    if (length > MAX_LENGTH) {
      throw SqlError.LIMIT_EXCEEDED.because(
          "the result would have a length of %d; the limit is %d".formatted(length, MAX_LENGTH));
    }
  }
}
