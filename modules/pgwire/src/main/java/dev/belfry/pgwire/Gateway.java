package dev.belfry.pgwire;

import dev.belfry.api.Belfry;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Settings;
import dev.belfry.api.SqlState;
import dev.belfry.pgwire.access.FirstUser;
import dev.belfry.pgwire.access.UrlFile;
import dev.belfry.pgwire.network.Options;
import dev.belfry.pgwire.network.Server;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/**
 * Serves a {@link Belfry} on a TCP port, until it is closed. Thread-safe. As a test's fixture:
 *
 * <pre>{@code
 * try (Gateway gateway = Gateway.start(belfry, "secret")) {
 *   DriverManager.getConnection(gateway.jdbcUrl(), "belfry", "secret");
 * }
 * }</pre>
 *
 * <p>If the data directory has no users, starting creates the administrator {@code belfry}. A start
 * fails with a {@link BelfryException}: {@link SqlState#IN_USE} if the port cannot be had.
 */
public final class Gateway implements AutoCloseable {
  private final Server server;
  private final UrlFile urlFile;
  private final Runnable stopAwaitingFirstUser;

  private Gateway(Belfry belfry, Settings settings, @Nullable String firstPassword) {
    Options options = GatewaySettings.check(settings);
    stopAwaitingFirstUser = FirstUser.ensure(belfry, firstPassword);
    try {
      server = Server.start(belfry, options);
    } catch (RuntimeException e) {
      stopAwaitingFirstUser.run();
      throw e;
    }
    urlFile = new UrlFile(belfry, jdbcUrl());
  }

  /** Starts on a free port. {@code firstPassword} counts only if there are no users yet. */
  public static Gateway start(Belfry belfry, String firstPassword) {
    return new Gateway(
        belfry, belfry.settings().with(GatewaySettings.PORT.key(), "0"), firstPassword);
  }

  /**
   * Starts as the {@linkplain GatewaySettings settings} of {@code belfry} say. The first user's
   * password is that in the environment variable {@code BELFRY_PASSWORD}, or else a generated one,
   * which is saved as {@code belfry.password} in the data directory.
   */
  public static Gateway start(Belfry belfry) {
    return start(belfry, belfry.settings());
  }

  /** As {@link #start(Belfry)}, with settings of its own. */
  public static Gateway start(Belfry belfry, Settings settings) {
    return new Gateway(belfry, settings, System.getenv("BELFRY_PASSWORD"));
  }

  /** Where it listens. */
  public InetSocketAddress address() {
    return server.address();
  }

  /** The port that it listens on. */
  public int port() {
    return address().getPort();
  }

  /** The URL by which PostgreSQL's JDBC driver on this machine reaches the first database. */
  public String jdbcUrl() {
    return "jdbc:postgresql://" + server.localAuthority() + "/belfry";
  }

  /**
   * Stops accepting, ends each connection once it is between transactions, and returns when all
   * have ended. Those still busy after {@code belfry.drain_timeout} are rolled back. The engine
   * stays open. Does nothing the second time.
   */
  @Override
  public void close() {
    stopAwaitingFirstUser.run();
    urlFile.remove();
    server.close();
  }
}
