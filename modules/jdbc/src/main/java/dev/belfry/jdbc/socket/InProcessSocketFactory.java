package dev.belfry.jdbc.socket;

import static java.util.Objects.requireNonNull;

import dev.belfry.api.Belfry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.net.SocketFactory;

/** Makes one connection's sockets: first its own, and then one for each cancel. Thread-safe. */
public final class InProcessSocketFactory extends SocketFactory {
  /** The driver makes its factory from a name, on the thread that connects. */
  private static final ThreadLocal<Backend> CONNECTING = new ThreadLocal<>();

  private final Backend backend;
  private final AtomicBoolean connected = new AtomicBoolean();

  /** For PostgreSQL's driver. */
  public InProcessSocketFactory() {
    backend = requireNonNull(CONNECTING.get(), "only jdbc:belfry: URLs can use this factory");
  }

  /**
   * Has the next factory of this thread lead to an engine. {@code onClose} runs when the
   * connection's socket closes. The result closes it, for a connection that fails before it can.
   */
  public static Runnable offer(Belfry engine, Runnable onClose) {
    Backend backend = new Backend(engine, onClose);
    CONNECTING.set(backend);
    return backend::close;
  }

  /** Ends this thread's offer. */
  public static void withdraw() {
    CONNECTING.remove();
  }

  @Override
  public Socket createSocket() throws IOException {
    return new InProcessSocket(connected.getAndSet(true) ? new CancelPeer(backend) : backend);
  }

  @Override
  public Socket createSocket(String host, int port) throws IOException {
    return createSocket();
  }

  @Override
  public Socket createSocket(InetAddress host, int port) throws IOException {
    return createSocket();
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress local, int localPort)
      throws IOException {
    return createSocket();
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort)
      throws IOException {
    return createSocket();
  }
}
