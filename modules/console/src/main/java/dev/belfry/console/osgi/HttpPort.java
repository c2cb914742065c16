package dev.belfry.console.osgi;

import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.console.access.Guard;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Map;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.service.cm.ConfigurationAdmin;
import org.osgi.util.tracker.ServiceTracker;

/** The port of Felix's Jetty, which the launcher has told to wait for a configuration. */
final class HttpPort {
  private static final String PID = "org.apache.felix.http";
  private static final long START_MILLIS = 60_000;

  final int number;

  private final InetAddress address;

  /** Tries the port first, since Jetty would only log that it is taken. */
  HttpPort(String host, int wanted) {
    try (ServerSocket trial = new ServerSocket(wanted, 1, InetAddress.getByName(host))) {
      address = trial.getInetAddress();
      number = trial.getLocalPort();
    } catch (IOException e) {
      throw new BelfryException(
          SqlState.IO_ERROR,
          "the console cannot listen on %s, port %d: %s. Change --console-port or %s, or set %s=off."
              .formatted(
                  host, wanted, e.getMessage(), ConsoleSettings.ADDRESS, ConsoleSettings.ENABLED),
          e);
    }
  }

  String url() {
    String host = address.isAnyLocalAddress() ? "localhost" : address.getHostAddress();
    return "http://%s:%d/".formatted(host.contains(":") ? "[" + host + "]" : host, number);
  }

  boolean isLoopback() {
    return address.isLoopbackAddress();
  }

  /** Returns once Jetty listens. */
  void open(BundleContext context, ConfigurationAdmin admin) {
    try {
      admin
          .getConfiguration(PID, "?")
          .update(FrameworkUtil.asDictionary(Map.of(
              "org.apache.felix.http.host", address.getHostAddress(),
              "org.osgi.service.http.port", String.valueOf(number),
              "org.apache.felix.http.jetty.maxFormSize", String.valueOf(Guard.MAX_FORM_BYTES),
              "org.apache.felix.http.jetty.threadpool.max", "64",
              "org.apache.felix.http.jetty.acceptors", "1",
              "org.apache.felix.http.jetty.selectors", "1",
              "org.apache.felix.http.jetty.sendServerHeader", "false",
              "org.apache.felix.jetty.relativeredirectallowed", "true")));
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
    } catch (IOException | InvalidSyntaxException | InterruptedException e) {
      if (e instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      throw new BelfryException(
          SqlState.IO_ERROR, "the console cannot open port " + number + ": " + e.getMessage(), e);
    }
  }
}
