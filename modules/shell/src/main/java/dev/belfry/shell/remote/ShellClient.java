package dev.belfry.shell.remote;

import dev.belfry.shell.gogo.Interpreter.Streams;
import dev.belfry.shell.gogo.ShellRequest;
import dev.belfry.shell.gogo.ShellRunner;
import dev.belfry.shell.remote.FrameChannel.Frame;
import dev.belfry.shell.remote.FrameChannel.Kind;
import dev.belfry.shell.text.ShellFailure;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Properties;
import java.util.concurrent.Semaphore;
import org.jline.terminal.Attributes;
import org.jline.terminal.Terminal;

/** {@code belfry attach}: passes keys and output between this process and a server's shell. */
public final class ShellClient {
  private static final int INPUT_BYTES = 1 << 16;

  private final FrameChannel frames;
  private final Semaphore wanted = new Semaphore(0);

  private ShellClient(FrameChannel frames) {
    this.frames = frames;
  }

  /** Runs a request on the server of a data directory, and returns its exit status. */
  public static int attach(Path data, ShellRequest request, Streams streams) throws IOException {
    Properties hello = new Properties();
    hello.put("version", FrameChannel.VERSION);
    hello.put("directory", request.directory().toString());
    hello.put("format", request.format().name());
    if (request.commands() != null) {
      hello.put("commands", request.commands());
    }
    if (request.sql()) {
      hello.put("sql", "");
    }
    if (streams.terminal()) {
      hello.put("watched", "");
    }
    try (FrameChannel frames = connect(data)) {
      ShellClient client = new ShellClient(frames);
      return streams.terminal() && request.commands() == null
          ? client.converse(hello, streams)
          : client.relay(hello, streams);
    }
  }

  /** Whether a server is running on a data directory. */
  public static boolean isServed(Path data) {
    try (SocketChannel probe = new ShellSocket(data).connect()) {
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  private static FrameChannel connect(Path data) {
    ShellSocket socket = new ShellSocket(data);
    try {
      return new FrameChannel(socket.connect());
    } catch (IOException e) {
      throw new ShellFailure(
          socket.isForbidden()
              ? "only the owner of " + data + " may attach to its server"
              : "no server is running on " + data + ". Start one with belfry serve.",
          e);
    }
  }

  private int converse(Properties hello, Streams streams) throws IOException {
    try (Terminal terminal = ShellRunner.systemTerminal()) {
      hello.put("terminal", terminal.getType());
      hello.put("columns", Integer.toString(terminal.getWidth()));
      hello.put("rows", Integer.toString(terminal.getHeight()));
      // The server's terminal does the line editing, so Ctrl-C and the rest go there as bytes.
      Attributes before = terminal.getAttributes();
      Attributes raw = new Attributes(before);
      raw.getLocalFlags()
          .removeAll(EnumSet.of(
              Attributes.LocalFlag.ICANON,
              Attributes.LocalFlag.ECHO,
              Attributes.LocalFlag.ISIG,
              Attributes.LocalFlag.IEXTEN));
      raw.setInputFlag(Attributes.InputFlag.IXON, false);
      raw.setControlChar(Attributes.ControlChar.VMIN, 1);
      raw.setControlChar(Attributes.ControlChar.VTIME, 0);
      terminal.setAttributes(raw);
      terminal.handle(Terminal.Signal.WINCH, signal -> resize(terminal));
      try {
        return relay(hello, streams);
      } finally {
        terminal.setAttributes(before);
      }
    }
  }

  private int relay(Properties hello, Streams streams) throws IOException {
    ByteArrayOutputStream greeting = new ByteArrayOutputStream();
    hello.store(greeting, null);
    frames.send(Kind.HELLO, ByteBuffer.wrap(greeting.toByteArray()));
    Thread keys = FrameChannel.daemon("belfry-attach-input", () -> forward(streams.in()));
    keys.start();
    try {
      while (true) {
        Frame frame = receive();
        switch (frame.kind()) {
          case READ -> wanted.release();
          case OUT -> print(streams.out(), frame);
          case ERR -> print(streams.err(), frame);
          case EXIT -> {
            return frame.body().getInt();
          }
          default -> throw new IOException("the server sent " + frame.kind());
        }
      }
    } finally {
      keys.interrupt();
    }
  }

  private Frame receive() {
    try {
      return frames.receive();
    } catch (IOException e) {
      throw new ShellFailure("the server has closed the connection", e);
    }
  }

  private static void print(OutputStream out, Frame frame) throws IOException {
    out.write(frame.body().array());
    out.flush();
    if (out instanceof PrintStream stream && stream.checkError()) {
      throw new IOException("the output cannot be written");
    }
  }

  private void forward(InputStream in) {
    byte[] bytes = new byte[INPUT_BYTES];
    try (FrameChannel closedAfterAFailure = frames) {
      while (true) {
        wanted.acquire();
        frames.send(Kind.INPUT, ByteBuffer.wrap(bytes, 0, Math.max(0, in.read(bytes))));
      }
    } catch (IOException | InterruptedException over) {
      // The thread that receives reports the end of the connection.
    }
  }

  private void resize(Terminal terminal) {
    try {
      frames.sendInts(Kind.RESIZE, terminal.getWidth(), terminal.getHeight());
    } catch (IOException over) {
      // The thread that receives reports the end of the connection.
    }
  }
}
