package dev.belfry.raft.link;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.time.Duration;
import java.util.function.Consumer;
import javax.net.ssl.SSLSocket;

/**
 * One connection, on which the caller sends a request and waits for its answer. For one thread at a
 * time, except that any may close it.
 *
 * <pre>
 * frame   type (1), length (4), bytes
 * </pre>
 */
public final class Link implements Closeable {
  private static final int ANSWER = 0;
  private static final int REFUSAL = 1;
  private static final int BUFFER_BYTES = 16 << 10;

  /** Above the most that Ratis sends at once. */
  private static final int MAX_FRAME_BYTES = 16 << 20;

  /** Before the other end has proved itself. */
  static final int MAX_GREETING_BYTES = 1024;

  /** A request, whose types are its users' own. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Frame(int type, byte[] bytes) {}

  /** The other end has said why it does not do what was asked. */
  public static final class Refusal extends IOException {
    private static final long serialVersionUID = 1;

    public Refusal(String reason) {
      super(reason);
    }
  }

  private final Socket plain;
  private final Consumer<Link> onClose;
  private DataInputStream in = new DataInputStream(InputStream.nullInputStream());
  private DataOutputStream out = new DataOutputStream(OutputStream.nullOutputStream());

  /** A socket's time-out covers neither a write nor a greeting that trickles in. 0 is none. */
  private volatile long deadlineNanos;

  private volatile long writeTimeoutNanos;

  Link(Socket plain, Consumer<Link> onClose) {
    this.plain = plain;
    this.onClose = onClose;
  }

  /** Starts TLS. The link stalls unless it is {@linkplain #established established} in time. */
  SSLSocket secure(Credentials credentials, boolean isCaller, Duration timeout) throws IOException {
    deadlineNanos = System.nanoTime() + timeout.toNanos();
    plain.setTcpNoDelay(true);
    plain.setSoTimeout((int) timeout.toMillis());
    SSLSocket socket = credentials.secure(plain, isCaller);
    in = new DataInputStream(new BufferedInputStream(socket.getInputStream(), BUFFER_BYTES));
    out = new DataOutputStream(
        new BufferedOutputStream(new TimedOutput(socket.getOutputStream()), BUFFER_BYTES));
    return socket;
  }

  void established(Duration timeout) throws IOException {
    deadlineNanos = 0;
    setTimeout(timeout);
  }

  /** How long a read or a write may make no progress. */
  public void setTimeout(Duration timeout) throws IOException {
    writeTimeoutNanos = timeout.toNanos();
    plain.setSoTimeout((int) timeout.toMillis());
  }

  /** Sends a request, and returns its answer. */
  public byte[] call(int type, byte[] request) throws IOException {
    return call(type, request, MAX_FRAME_BYTES);
  }

  byte[] call(int type, byte[] request, int maxBytes) throws IOException {
    send(type, request);
    Frame answer = receive(maxBytes);
    if (answer.type() != ANSWER) {
      throw new Refusal(new String(answer.bytes(), UTF_8).replaceAll("\\p{Cc}", " "));
    }
    return answer.bytes();
  }

  Frame receive() throws IOException {
    return receive(MAX_FRAME_BYTES);
  }

  Frame receive(int maxBytes) throws IOException {
    int type = in.readUnsignedByte();
    int length = in.readInt();
    if (length < 0 || length > maxBytes) {
      throw new IOException(
          "it sent %d bytes at once, and the limit is %d".formatted(length, maxBytes));
    }
    byte[] bytes = new byte[length];
    in.readFully(bytes);
    return new Frame(type, bytes);
  }

  public void answer(byte[] bytes) throws IOException {
    send(ANSWER, bytes);
  }

  public void refuse(String reason) throws IOException {
    send(REFUSAL, reason.getBytes(UTF_8));
  }

  /** For bytes that follow an answer without a frame. */
  public InputStream input() {
    return in;
  }

  public OutputStream output() {
    return out;
  }

  boolean isStalled() {
    long deadline = deadlineNanos;
    return deadline != 0 && System.nanoTime() - deadline > 0;
  }

  /** Closes the socket under TLS, whose own close would wait for a write. */
  @Override
  public void close() {
    onClose.accept(this);
    try {
      plain.close();
    } catch (IOException gone) {
      // Nothing more can be done with it either way.
    }
  }

  private void send(int type, byte[] bytes) throws IOException {
    out.writeByte(type);
    out.writeInt(bytes.length);
    out.write(bytes);
    out.flush();
  }

  private final class TimedOutput extends FilterOutputStream {
    TimedOutput(OutputStream socket) {
      super(socket);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      boolean isEstablished = writeTimeoutNanos != 0;
      for (int done = 0; done < length; done += BUFFER_BYTES) {
        if (isEstablished) {
          deadlineNanos = System.nanoTime() + writeTimeoutNanos;
        }
        this.out.write(bytes, offset + done, Math.min(BUFFER_BYTES, length - done));
      }
      if (isEstablished) {
        deadlineNanos = 0;
      }
    }
  }
}
