package dev.belfry.relay;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.MoreExecutors;
import dev.belfry.api.Settings;
import io.nats.client.Connection;
import io.nats.client.ErrorListener;
import io.nats.client.Nats;
import io.nats.client.Options;
import io.nats.client.Subscription;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one connection to NATS. Thread-safe. The client's own reconnecting is off, since it would
 * hide an outage and send stale messages after it: a connection that breaks stays closed, and the
 * next loop that asks makes another.
 */
final class SharedConnection {
  private static final Logger LOG = LoggerFactory.getLogger(Relay.class);

  /** A server that answers no ping for this long is given up. */
  private static final Duration SILENCE = Duration.ofSeconds(6);

  final Denials denials = new Denials();

  private final Options options;
  private final List<String> urls;
  private final ReentrantLock connecting = new ReentrantLock();
  private final CountDownLatch tried = new CountDownLatch(1);
  private long nextTryNanos = System.nanoTime();
  private volatile @Nullable Connection connection;
  private volatile String lastFailure = "not connected yet";
  private volatile @Nullable String cause;

  SharedConnection(Settings settings) {
    urls = RelaySettings.list(settings, RelaySettings.URL);
    urls.forEach(SharedConnection::checkUrl);
    Options.Builder builder = Options.builder()
        .servers(urls.toArray(String[]::new))
        .connectionName("belfry")
        // The other modes would check a certificate against the address, not the name.
        .hostnameResolveMode(Options.HostnameResolveMode.HappyEyeballs)
        .ignoreDiscoveredServers()
        .noReconnect()
        .noEcho()
        // The client counts each flush as a ping, so any limit on their number is one on databases.
        .maxPingsOut(Integer.MAX_VALUE)
        // So that a denial is known by the time a later flush returns.
        .callbackExecutor(MoreExecutors.newDirectExecutorService())
        .errorListener(new Causes());
    Credentials.apply(settings, builder);
    TlsContext.context(settings, urls).ifPresent(builder::sslContext);
    options = builder.build();
  }

  /** The servers, without any login. */
  String address() {
    return withoutSecrets(String.join(", ", urls));
  }

  String withoutSecrets(String text) {
    return text.replaceAll("://\\S*@", "://");
  }

  String lastFailure() {
    return lastFailure;
  }

  boolean isConnected() {
    return current() != null;
  }

  /** The connection, if there is one now. Never waits. */
  @Nullable
  Connection current() {
    Connection last = connection;
    return last != null && isOpen(last) ? last : null;
  }

  static boolean isOpen(Connection connection) {
    return connection.getStatus() == Connection.Status.CONNECTED;
  }

  static void unsubscribe(Connection connection, Subscription subscription) {
    if (isOpen(connection) && subscription.isActive()) {
      subscription.unsubscribe();
    }
  }

  /** Spares what is committed just after a start from being dropped for lack of a connection. */
  void awaitFirstTry(Duration timeout) throws InterruptedException {
    boolean unused = tried.await(timeout.toMillis(), MILLISECONDS);
  }

  /** The connection, made now unless that has just failed. */
  Connection connect() throws IOException, InterruptedException {
    connecting.lockInterruptibly();
    try {
      Connection open = current();
      if (open != null) {
        return open;
      }
      if (connection != null) {
        close();
        noteFailure("the connection was lost");
      }
      if (System.nanoTime() - nextTryNanos < 0) {
        throw new IOException(lastFailure);
      }
      return open();
    } finally {
      connecting.unlock();
    }
  }

  /** Pings once, and closes a connection whose server has fallen silent. */
  void watch(RetryLoop loop) throws InterruptedException {
    Connection open = current();
    if (open != null) {
      try {
        open.flush(SILENCE);
      } catch (TimeoutException silentOrClosed) {
        open.close();
      }
    }
    loop.working();
    loop.pause();
  }

  private Connection open() throws IOException, InterruptedException {
    try {
      cause = null;
      denials.clear();
      Connection made = Nats.connect(options);
      connection = made;
      lastFailure = "the connection was lost";
      LOG.info("relaying through {}", address());
      return made;
    } catch (IOException e) {
      nextTryNanos = System.nanoTime() + RetryLoop.TICK.toNanos();
      String known = cause;
      noteFailure(withoutSecrets(known != null ? known : String.valueOf(e.getMessage())));
      throw e;
    } finally {
      tried.countDown();
    }
  }

  private void noteFailure(String failure) {
    if (!failure.equals(lastFailure)) {
      LOG.warn("cannot reach NATS at {}, and will keep trying: {}", address(), failure);
    }
    lastFailure = failure;
  }

  void close() {
    Connection last = connection;
    connection = null;
    try {
      if (last != null) {
        last.close();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static void checkUrl(String url) {
    try {
      URI parsed = new URI(url);
      if ((url.startsWith("nats://") || url.startsWith("tls://")) && parsed.getHost() != null) {
        return;
      }
    } catch (URISyntaxException e) {
      // Its message would quote a password.
    }
    throw RelaySettings.invalid(
        RelaySettings.URL, "expected a URL such as nats://host:4222 or tls://host:4222");
  }

  /** A failed connect says only that it failed; the reason comes here. */
  private final class Causes implements ErrorListener {
    @Override
    public void errorOccurred(Connection source, String error) {
      cause = error;
      if (!denials.note(error)) {
        LOG.debug("NATS reports: {}", error);
      }
    }

    @Override
    public void exceptionOccurred(Connection source, Exception failure) {
      Throwable root = Throwables.getRootCause(failure);
      if (cause == null && root.getMessage() != null) { // later ones only follow from the first
        cause = root.toString();
      }
    }
  }
}
