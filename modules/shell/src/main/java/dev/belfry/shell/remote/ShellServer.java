package dev.belfry.shell.remote;

import dev.belfry.shell.gogo.Shells;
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

  private final Shells shells;
  private final ShellSocket socket;
  private final ServerSocketChannel listener;
  private final Set<Wire> clients = ConcurrentHashMap.newKeySet();

  /** Starts listening in the data directory, which this process must hold. */
  public ShellServer(Shells shells) throws IOException {
    this.shells = shells;
    socket = new ShellSocket(shells.data());
    listener = socket.listen();
    Wire.daemon("belfry-attach", this::accept).start();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Wire client : clients) {
      client.close();
    }
    socket.delete();
  }

  private void accept() {
    try {
      while (true) {
        Wire wire = new Wire(listener.accept());
        clients.add(wire);
        Wire.daemon("belfry-attached", () -> serve(wire)).start();
      }
    } catch (IOException e) {
      if (listener.isOpen()) {
        LOG.error("the remote shell takes no more clients", e);
      }
    }
  }

  private void serve(Wire wire) {
    try (wire) {
      new Attachment(wire, shells).run();
    } catch (IOException | IOError e) {
      LOG.debug("an attached shell has gone", e);
    } finally {
      clients.remove(wire);
    }
  }
}
