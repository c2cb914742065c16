package dev.belfry.console.osgi;

import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.console.access.Guard;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Dictionary;
import java.util.Map;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.service.cm.Configuration;
import org.osgi.service.cm.ConfigurationAdmin;
import org.osgi.util.tracker.ServiceTracker;

/**
 * The port of Felix's Jetty, which the launcher has told to wait for a configuration. Jetty keeps
 * it open while the console's bundle is replaced, so the next one may find it as it should be.
 */
final class HttpPort {
  private static final String PID = "org.apache.felix.http";
  private static final String PORT = "org.osgi.service.http.port";
  private static final String HOST = "org.apache.felix.http.host";

  /** The port as the setting has it, which may be 0. */
  private static final String WANTED = "belfry.wanted_port";

  private static final long START_MILLIS = 60_000;

  final int number;

  private final InetAddress address;

  private HttpPort(InetAddress address, int number) {
    this.address = address;
    this.number = number;
  }

  /** Returns once Jetty listens, or has been told to by an earlier console. */
  static HttpPort open(BundleContext context, ConfigurationAdmin admin, String host, int wanted) {
    try {
      InetAddress address = InetAddress.getByName(host);
      Configuration jetty = admin.getConfiguration(PID, "?");
      Dictionary<String, Object> before = jetty.getProperties();
      boolean samePort = before != null && Integer.valueOf(wanted).equals(before.get(WANTED));
      HttpPort port = new HttpPort(
          address,
          before != null && samePort
              ? Integer.parseInt(before.get(PORT).toString())
              : tryPort(address, wanted));
      if (before == null || !samePort || !address.getHostAddress().equals(before.get(HOST))) {
        port.configure(jetty, wanted);
        port.awaitJetty(context);
      }
      return port;
    } catch (IOException | InvalidSyntaxException | InterruptedException e) {
      if (e instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      throw new BelfryException(
          SqlState.IO_ERROR,
          "the console cannot listen on %s, port %d: %s. Change --console-port or %s, or set %s=off."
              .formatted(
                  host, wanted, e.getMessage(), ConsoleSettings.ADDRESS, ConsoleSettings.ENABLED),
          e);
    }
  }

  /** Has Jetty close the port, if it has one. */
  static void close(ConfigurationAdmin admin) {
    try {
      admin.getConfiguration(PID, "?").delete();
    } catch (IOException e) {
      throw new BelfryException(SqlState.IO_ERROR, "the console cannot close its port: " + e, e);
    }
  }

  String url() {
    String host = address.isAnyLocalAddress() ? "localhost" : address.getHostAddress();
    return "http://%s:%d/".formatted(host.contains(":") ? "[" + host + "]" : host, number);
  }

  boolean isLoopback() {
    return address.isLoopbackAddress();
  }

  /** Jetty would only log that it is taken. */
  private static int tryPort(InetAddress address, int wanted) throws IOException {
    try (ServerSocket trial = new ServerSocket(wanted, 1, address)) {
      return trial.getLocalPort();
    }
  }

  private void configure(Configuration jetty, int wanted) throws IOException {
    jetty.update(FrameworkUtil.asDictionary(Map.of(
        WANTED,
        wanted,
        HOST,
        address.getHostAddress(),
        PORT,
        String.valueOf(number),
        "org.apache.felix.http.jetty.maxFormSize",
        String.valueOf(Guard.MAX_FORM_BYTES),
        "org.apache.felix.http.jetty.threadpool.max",
        "64",
        "org.apache.felix.http.jetty.acceptors",
        "1",
        "org.apache.felix.http.jetty.selectors",
        "1",
        "org.apache.felix.http.jetty.sendServerHeader",
        "false",
        "org.apache.felix.jetty.relativeredirectallowed",
        "true")));
  }

  private void awaitJetty(BundleContext context)
      throws IOException, InvalidSyntaxException, InterruptedException {
    ServiceTracker<?, ?> listening = new ServiceTracker<>(
        context, context.createFilter("(osgi.http.endpoint=*:" + number + "/)"), null);
    listening.open(true);
    try {
      if (listening.waitForService(START_MILLIS) == null) {
        throw new IOException("Jetty did not start");
      }
    } finally {
      listening.close();
    }
  }
}
