package dev.belfry.protocol.message;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Reservation;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Divides a client's bytes into frames. A type or length that is not allowed is refused from the
 * header alone, and a body grows only as its bytes arrive, so a claimed length costs no memory. A
 * body that the memory budget has no room for is passed over, and its frame carries the refusal.
 *
 * <pre>
 * | type: 1 byte, absent while opening | length: 4 bytes, counting itself | body |
 * </pre>
 */
public final class Framer {
  /** The longest message before authentication, and the longest that carries only names. */
  public static final int MAX_SMALL_BYTES = 10_000;

  private static final byte[] EMPTY = {};

  /** What the client may send next. */
  public enum Phase {
    OPENING,
    AUTHENTICATING,
    SERVING
  }

  private final int maxBytes;
  private Phase phase = Phase.OPENING;
  private int headerBytes;
  private char type;
  private int length;
  private byte[] body = EMPTY;
  private int filled;
  private @Nullable Reservation memory;
  private @Nullable BelfryException refusal;

  /** {@code maxBytes} bounds the messages that carry SQL or values. */
  public Framer(int maxBytes) {
    this.maxBytes = maxBytes;
  }

  /** Has bodies above {@link #MAX_SMALL_BYTES} reserved until their frames are returned. */
  public void useMemory(Reservation reservation) {
    memory = reservation;
  }

  /** Changes the phase, between two frames. */
  public void enter(Phase next) {
    phase = next;
  }

  /**
   * Reads up to the end of the next frame; null if {@code in} runs out first. After a failure the
   * stream cannot be read further.
   */
  public @Nullable Frame next(ByteBuffer in) {
    if (!readHeader(in)) {
      return null;
    }
    int size = length - Integer.BYTES;
    int arrived = Math.min(size - filled, in.remaining());
    if (refusal == null && filled + arrived > body.length) {
      grow((int) Math.min(size, Math.max(filled + arrived, 2L * filled)));
    }
    if (refusal == null) {
      in.get(body, filled, arrived);
    } else {
      in.position(in.position() + arrived);
    }
    filled += arrived;
    if (filled < size) {
      return null;
    }
    Frame frame = new Frame(type, body, refusal);
    dropBody();
    refusal = null;
    headerBytes = 0;
    length = 0;
    filled = 0;
    return frame;
  }

  private void grow(int capacity) {
    try {
      if (memory != null && capacity > MAX_SMALL_BYTES) {
        memory.resize(Frame.heapBytes(capacity));
      }
      body = Arrays.copyOf(body, capacity);
    } catch (BelfryException e) {
      refusal = e;
      dropBody();
    }
  }

  private void dropBody() {
    body = EMPTY;
    if (memory != null) {
      memory.close();
    }
  }

  private boolean readHeader(ByteBuffer in) {
    if (headerBytes == 0 && in.hasRemaining()) {
      type = phase == Phase.OPENING ? Frame.UNTYPED : (char) (in.get() & 0xFF);
      headerBytes = 1;
    }
    while (headerBytes <= Integer.BYTES) {
      if (!in.hasRemaining()) {
        return false;
      }
      length = (length << Byte.SIZE) | (in.get() & 0xFF);
      headerBytes++;
    }
    int limit = limit();
    if (length < Integer.BYTES) {
      throw Refusal.PROTOCOL_VIOLATION.because("invalid message length " + length);
    }
    if (length > limit) {
      String problem = "a message of %d bytes is over the limit of %d".formatted(length, limit);
      throw carriesValues()
          ? Refusal.LIMIT_EXCEEDED.because(
              problem + ". Send less at a time, or raise belfry.max_message_size.")
          : Refusal.PROTOCOL_VIOLATION.because(problem);
    }
    return true;
  }

  private int limit() {
    boolean allowed = switch (phase) {
      case OPENING -> true;
      case AUTHENTICATING -> type == Frame.PASSWORD || type == Frame.TERMINATE;
      case SERVING -> "BCDEFHPQSXcdf".indexOf(type) >= 0;
    };
    if (!allowed) {
      throw Refusal.PROTOCOL_VIOLATION.because("unexpected message type " + (int) type
          + (phase == Phase.SERVING ? "" : " before authentication"));
    }
    return carriesValues() ? maxBytes : MAX_SMALL_BYTES;
  }

  private boolean carriesValues() {
    return "BFPQdf".indexOf(type) >= 0;
  }
}
