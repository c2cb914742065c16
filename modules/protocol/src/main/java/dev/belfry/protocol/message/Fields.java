package dev.belfry.protocol.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import com.google.common.primitives.Ints;
import java.util.Arrays;

/** Reads the fields of a frame's body in order, and never past its end. */
public final class Fields {
  private final byte[] body;
  private int at;

  public Fields(Frame frame) {
    body = frame.body();
  }

  public int int8() {
    return body[skip(1)] & 0xFF;
  }

  /** An unsigned 16-bit number. */
  public int int16() {
    return (int8() << Byte.SIZE) | int8();
  }

  public int int32() {
    int from = skip(Integer.BYTES);
    return Ints.fromBytes(body[from], body[from + 1], body[from + 2], body[from + 3]);
  }

  /** A count of items that follow, each of which has at least {@code itemBytes}. */
  int count(int itemBytes) {
    int count = int16();
    require(count * itemBytes);
    return count;
  }

  /** A text that ends with a zero byte. */
  public String text() {
    int end = at;
    int bits = 0;
    while (end < body.length && body[end] != 0) {
      bits |= body[end++];
    }
    int length = end - at;
    int from = skip(length + 1);
    if (bits < 0 && !Utf8.isWellFormed(body, from, length)) {
      throw Refusal.BAD_CHARACTER.because("invalid byte sequence for encoding \"UTF8\"");
    }
    return length == 0 ? "" : new String(body, from, length, UTF_8);
  }

  public byte[] bytes(int length) {
    int from = skip(length);
    return Arrays.copyOfRange(body, from, from + length);
  }

  /** Passes over some bytes, and returns where they began. */
  int skip(int length) {
    require(length);
    at += length;
    return at - length;
  }

  /** Checks that nothing is left, and returns what was read. */
  public <T> T end(T decoded) {
    if (at != body.length) {
      throw Refusal.PROTOCOL_VIOLATION.because("invalid message format: it has bytes left over");
    }
    return decoded;
  }

  private void require(int length) {
    if (length < 0 || length > body.length - at) {
      throw Refusal.PROTOCOL_VIOLATION.because("invalid message format: it ends too soon");
    }
  }
}
