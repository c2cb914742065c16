package dev.belfry.protocol.message;

import dev.belfry.api.BelfryException;
import org.jspecify.annotations.Nullable;

/**
 * One message from a client, not yet decoded.
 *
 * @param type its letter, or {@link #UNTYPED}
 * @param body what follows the length
 * @param refusal why the body was not kept, if it was not
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and a copy would cost time.
public record Frame(char type, byte[] body, @Nullable BelfryException refusal) {
  /** The type of the packets that open a connection, which have no letter. */
  public static final char UNTYPED = 0;

  public static final char BIND = 'B';
  public static final char CLOSE = 'C';
  public static final char COPY_DATA = 'd';
  public static final char COPY_DONE = 'c';
  public static final char COPY_FAIL = 'f';
  public static final char DESCRIBE = 'D';
  public static final char EXECUTE = 'E';
  public static final char FLUSH = 'H';
  public static final char FUNCTION_CALL = 'F';
  public static final char PARSE = 'P';
  public static final char PASSWORD = 'p';
  public static final char QUERY = 'Q';
  public static final char SYNC = 'S';
  public static final char TERMINATE = 'X';

  /** A large body needs room for itself, and for the text that it is decoded to. */
  private static final int LARGE_BYTES = 1 << 20;

  private static final int LARGE_COPIES = 3;

  /** About what a frame costs besides its body. */
  private static final int OVERHEAD_BYTES = 64;

  /** The heap to reserve for a frame with a body of this length. */
  public static long heapBytes(int bodyBytes) {
    return OVERHEAD_BYTES + (long) bodyBytes * (bodyBytes > LARGE_BYTES ? LARGE_COPIES : 1);
  }

  /** Throws the refusal, if there is one, so that only this message's request fails. */
  @Override
  public byte[] body() {
    if (refusal != null) {
      throw refusal;
    }
    return body;
  }

  /** The length of the body that was kept. */
  public int length() {
    return body.length;
  }
}
