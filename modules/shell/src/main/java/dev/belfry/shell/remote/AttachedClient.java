package dev.belfry.shell.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.shell.gogo.Ending;
import dev.belfry.shell.gogo.Interpreter;
import dev.belfry.shell.gogo.Interpreter.Streams;
import dev.belfry.shell.gogo.ShellRequest;
import dev.belfry.shell.gogo.ShellRunner;
import dev.belfry.shell.output.Format;
import dev.belfry.shell.remote.FrameChannel.Frame;
import dev.belfry.shell.remote.FrameChannel.Kind;
import dev.belfry.shell.text.ShellFailure;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Properties;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.jline.terminal.Attributes;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal;
import org.jline.terminal.impl.ExternalTerminal;
import org.jspecify.annotations.Nullable;

/** The server's side of one client. When the client goes, its command is cancelled. */
final class AttachedClient {
  /** Not an end of the input, which would let an import commit half a file. */
  private static final ByteBuffer GONE = ByteBuffer.allocate(0);

  private final FrameChannel frames;
  private final ShellRunner shells;

  /** Holds at most one frame and the end, since each frame was asked for. */
  private final BlockingQueue<ByteBuffer> input = new LinkedBlockingQueue<>();

  private volatile @Nullable Interpreter shell;
  private volatile @Nullable Terminal terminal;

  AttachedClient(FrameChannel frames, ShellRunner shells) {
    this.frames = frames;
    this.shells = shells;
  }

  /** {@code detach} keeps the server from closing the connection when it stops. */
  void run(Runnable detach) throws IOException {
    Properties hello = new Properties();
    hello.load(new ByteArrayInputStream(frames.receive().body().array()));
    if (!FrameChannel.VERSION.equals(hello.getProperty("version"))) {
      frames.send(Kind.ERR, UTF_8.encode("belfry: the server is of another version\n"));
      frames.sendInts(Kind.EXIT, 1);
      return;
    }
    ShellRequest request = new ShellRequest(
        hello.getProperty("commands"),
        null,
        Path.of(hello.getProperty("directory", "")),
        Format.valueOf(hello.getProperty("format", "TABLE")),
        hello.containsKey("sql"));
    FrameChannel.daemon("belfry-attached-reader", this::receive).start();
    String type = hello.getProperty("terminal");
    Ending ending;
    if (type == null) {
      Streams streams = new Streams(
          new Input(),
          frames.stream(Kind.OUT),
          frames.stream(Kind.ERR),
          hello.containsKey("watched"));
      ending = shells.batch(request, streams, started -> shell = started);
    } else {
      try (Terminal remote =
          new ExternalTerminal("belfry", type, new Input(), frames.stream(Kind.OUT), UTF_8)) {
        remote.setSize(new Size(
            Integer.parseInt(hello.getProperty("columns", "80")),
            Integer.parseInt(hello.getProperty("rows", "24"))));
        Attributes attributes = remote.getAttributes();
        attributes.setLocalFlag(
            Attributes.LocalFlag.ECHOCTL, false); // or ^C follows the next prompt
        remote.setAttributes(attributes);
        terminal = remote;
        ending = shells.interactive(request, remote, started -> shell = started);
        remote.flush();
      }
    }
    Runnable lastAct = ending.lastAct();
    int status = ending.status();
    if (lastAct != null) {
      detach.run();
      try {
        lastAct.run();
      } catch (ShellFailure e) {
        frames.send(Kind.ERR, UTF_8.encode(e.getMessage() + "\n"));
        status = 1;
      }
    }
    frames.sendInts(Kind.EXIT, status);
  }

  private void receive() {
    try {
      while (true) {
        Frame frame = frames.receive();
        Terminal resized = terminal;
        if (frame.kind() == Kind.INPUT) {
          input.add(frame.body());
        } else if (frame.kind() == Kind.RESIZE && resized != null) {
          resized.setSize(new Size(frame.body().getInt(), frame.body().getInt()));
          resized.raise(Terminal.Signal.WINCH);
        }
      }
    } catch (IOException gone) {
      Interpreter running = shell;
      if (running != null) {
        running.abandon();
      }
      input.add(GONE);
    }
  }

  /** The client's standard input. */
  private final class Input extends InputStream {
    private ByteBuffer chunk = ByteBuffer.allocate(0);
    private boolean ended;

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public synchronized int read(byte[] bytes, int offset, int length) throws IOException {
      if (!chunk.hasRemaining() && !ended) {
        frames.sendInts(Kind.READ);
        try {
          chunk = input.take();
        } catch (InterruptedException e) {
          Thread.currentThread().interrupt();
          throw new InterruptedIOException("cancelled");
        }
        ended = !chunk.hasRemaining();
      }
      if (chunk == GONE) {
        throw new IOException("the client has gone");
      }
      if (ended) {
        return -1;
      }
      int count = Math.min(length, chunk.remaining());
      chunk.get(bytes, offset, count);
      return count;
    }
  }
}
