package dev.belfry.shell.remote;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;

/**
 * The frames between {@code attach} and a server: a kind byte, a 4-byte length, and that many
 * bytes. One thread receives, and any may send.
 */
final class FrameChannel implements Closeable {
  /** Both ends must speak the same one. */
  static final String VERSION = "1";

  private static final int HEADER_BYTES = 5;
  private static final int MAX_FRAME_BYTES = 16 << 20;

  /** What a frame says. */
  enum Kind {
    HELLO, // client: the request, as properties
    READ, // server: send one INPUT, so that input is taken only when a command wants it
    INPUT, // client: bytes; none at the end of the input
    RESIZE, // client: columns and rows
    OUT, // server: bytes
    ERR, // server: bytes
    EXIT // server: the status
  }

  /** One message. */
  record Frame(Kind kind, ByteBuffer body) {}

  private final SocketChannel channel;

  /** Ctrl-C interrupts a command's thread, which would close a channel that it was writing to. */
  private final ExecutorService writer =
      Executors.newSingleThreadExecutor(task -> daemon("belfry-attach-writer", task));

  FrameChannel(SocketChannel channel) {
    this.channel = channel;
  }

  static Thread daemon(String name, Runnable task) {
    Thread thread = new Thread(task, name);
    thread.setDaemon(true);
    return thread;
  }

  Frame receive() throws IOException {
    ByteBuffer header = read(HEADER_BYTES);
    int kind = header.get();
    int length = header.getInt();
    if (kind < 0 || kind >= Kind.values().length || length < 0 || length > MAX_FRAME_BYTES) {
      throw new IOException("the other end does not speak the shell's protocol");
    }
    return new Frame(Kind.values()[kind], read(length));
  }

  @SuppressWarnings("EnumOrdinal") // VERSION covers the order
  void send(Kind kind, ByteBuffer body) throws IOException {
    ByteBuffer frame = ByteBuffer.allocate(HEADER_BYTES + body.remaining());
    frame.put((byte) kind.ordinal()).putInt(body.remaining()).put(body).flip();
    try {
      writer.submit(() -> channel.write(frame)).get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt(); // the frame still goes out whole
    } catch (ExecutionException | RejectedExecutionException e) {
      throw new IOException("the connection is closed", e);
    }
  }

  void sendInts(Kind kind, int... values) throws IOException {
    ByteBuffer body = ByteBuffer.allocate(Integer.BYTES * values.length);
    body.asIntBuffer().put(values);
    send(kind, body);
  }

  /** A stream whose writes are frames of one kind. */
  OutputStream stream(Kind kind) {
    return new OutputStream() {
      @Override
      public void write(int b) throws IOException {
        write(new byte[] {(byte) b}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        for (int sent = 0; sent < length; sent += MAX_FRAME_BYTES) {
          send(
              kind,
              ByteBuffer.wrap(bytes, offset + sent, Math.min(MAX_FRAME_BYTES, length - sent)));
        }
      }
    };
  }

  @Override
  public void close() throws IOException {
    writer.shutdown();
    channel.close();
  }

  private ByteBuffer read(int length) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(length);
    while (bytes.hasRemaining()) {
      if (channel.read(bytes) < 0) {
        throw new EOFException();
      }
    }
    return bytes.flip();
  }
}
