package dev.belfry.shell.remote;

import dev.belfry.shell.gogo.ShellRunner;
import java.io.Closeable;
import java.io.IOError;
import java.io.IOException;
import java.nio.channels.ServerSocketChannel;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Accepts {@code attach} clients, and gives each a shell of its own. */
public final class ShellServer implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(ShellServer.class);

  private final ShellRunner shells;
  private final ShellSocket socket;
  private final ServerSocketChannel listener;
  private final Set<FrameChannel> clients = ConcurrentHashMap.newKeySet();

  /** Starts listening in the data directory, which this process must hold. */
  public ShellServer(ShellRunner shells) throws IOException {
    this.shells = shells;
    socket = new ShellSocket(shells.data());
    listener = socket.listen();
    FrameChannel.daemon("belfry-attach", this::accept).start();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (FrameChannel client : clients) {
      client.close();
    }
    socket.delete();
  }

  private void accept() {
    try {
      while (true) {
        FrameChannel frames = new FrameChannel(listener.accept());
        clients.add(frames);
        FrameChannel.daemon("belfry-attached", () -> serve(frames)).start();
      }
    } catch (IOException e) {
      if (listener.isOpen()) {
        LOG.error("the remote shell takes no more clients", e);
      }
    }
  }

  private void serve(FrameChannel frames) {
    try (frames) {
      new AttachedClient(frames, shells).run(() -> clients.remove(frames));
    } catch (IOException | IOError e) {
      LOG.debug("an attached shell has gone", e);
    } finally {
      clients.remove(frames);
    }
  }
}
