package dev.belfry.raft;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The way from one member to another, which a test can cut. */
final class Wire implements AutoCloseable {
  private final ServerSocket listening = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final ByteArrayOutputStream carried = new ByteArrayOutputStream();
  private volatile boolean isCut;

  Wire(int target) throws IOException {
    start(() -> {
      while (true) {
        Socket near = listening.accept();
        start(() -> carry(near, target));
      }
    });
  }

  int port() {
    return listening.getLocalPort();
  }

  /** The first bytes that have gone through. */
  String carried() {
    return carried.toString(ISO_8859_1);
  }

  void setCut(boolean cut) throws IOException {
    isCut = cut;
    for (Socket socket : cut ? sockets : Set.<Socket>of()) {
      socket.close();
    }
  }

  @Override
  public void close() throws IOException {
    listening.close();
    setCut(true);
  }

  private void carry(Socket near, int target) throws IOException {
    sockets.add(near);
    try (near;
        Socket far = new Socket(InetAddress.getLoopbackAddress(), target)) {
      if (!isCut) {
        start(() -> pump(far, near));
        pump(near, far);
      }
    } finally {
      sockets.remove(near);
    }
  }

  private void pump(Socket from, Socket to) throws IOException {
    try (to) {
      to.setTcpNoDelay(true);
      byte[] buffer = new byte[1 << 16];
      for (int count; (count = from.getInputStream().read(buffer)) > 0; ) {
        if (carried.size() < 1 << 20) {
          carried.write(buffer, 0, count);
        }
        to.getOutputStream().write(buffer, 0, count);
      }
    }
  }

  private interface Work {
    void run() throws IOException;
  }

  private static void start(Work work) {
    Thread thread = new Thread(() -> {
      try {
        work.run();
      } catch (IOException closed) {
        // That is how each of them ends.
      }
    });
    thread.setDaemon(true);
    thread.start();
  }
}
