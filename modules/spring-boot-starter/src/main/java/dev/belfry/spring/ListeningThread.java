package dev.belfry.spring;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.SmartLifecycle;

/** Listens for the {@link ListenerMethods} on one connection, which it replaces if that breaks. */
final class ListeningThread implements SmartLifecycle {
  private static final Logger LOG = LoggerFactory.getLogger(ListeningThread.class);

  /** How soon it notices a stop, or a lazy bean's channel. A notification wakes it at once. */
  private static final int WAIT_MILLIS = 200;

  private static final long MAX_RETRY_MILLIS = 5000;

  private final ListenerMethods methods;
  private final ObjectProvider<DataSource> dataSource;
  private volatile @Nullable Run run;
  private volatile @Nullable String fault;

  ListeningThread(ListenerMethods methods, ObjectProvider<DataSource> dataSource) {
    this.methods = methods;
    this.dataSource = dataSource;
  }

  /** Returns once it listens, so that nothing the application commits afterwards is missed. */
  @Override
  public void start() {
    Run started = new Run();
    try {
      started.listen();
    } catch (SQLException e) {
      started.disconnect();
      throw new IllegalStateException("cannot listen on " + methods.channels(), e);
    }
    run = started;
    // Listeners keep an application running, as a web server does.
    started.thread.setDaemon(methods.channels().isEmpty());
    started.thread.start();
  }

  @Override
  public void stop() {
    stop(() -> {});
  }

  /** Spring waits for {@code done}, which follows the call that is under way. */
  @Override
  public void stop(Runnable done) {
    Run stopping = run;
    run = null;
    if (stopping == null) {
      done.run();
    } else {
      stopping.done = done;
      stopping.stopped.countDown();
    }
  }

  @Override
  public boolean isRunning() {
    return run != null;
  }

  /** Before a web server or a scheduler starts to commit, and until they have stopped. */
  @Override
  public int getPhase() {
    return 0;
  }

  /** Why it is not listening just now. */
  Optional<String> fault() {
    return Optional.ofNullable(fault);
  }

  /** From one start to its stop. Only its thread uses the connection, once that has started. */
  private final class Run implements Runnable {
    final Thread thread = new Thread(this, "belfry-listeners");
    final CountDownLatch stopped = new CountDownLatch(1);
    volatile Runnable done = () -> {};
    private final Set<String> listened = new HashSet<>();
    private @Nullable Connection connection;

    @Override
    public void run() {
      try {
        for (long pauseMillis = 0; !stopped.await(pauseMillis, MILLISECONDS); ) {
          try {
            pauseMillis = receive() ? 0 : WAIT_MILLIS;
          } catch (SQLException | RuntimeException e) {
            LOG.warn("the listeners have lost their connection, and will take another", e);
            fault = String.valueOf(e.getMessage());
            disconnect();
            pauseMillis = Math.min(MAX_RETRY_MILLIS, 2 * pauseMillis + 10);
          }
        }
      } catch (InterruptedException e) {
        fault = "their thread was interrupted";
      } finally {
        disconnect();
        done.run();
      }
    }

    /** False if there is nothing to listen to. */
    private boolean receive() throws SQLException {
      listen();
      if (connection == null) {
        return false;
      }
      for (PGNotification notification :
          connection.unwrap(PGConnection.class).getNotifications(WAIT_MILLIS)) {
        methods.deliver(notification);
        Thread.interrupted(); // what a method has left must not end the others' thread
      }
      return true;
    }

    void listen() throws SQLException {
      for (String channel : methods.channels()) {
        if (connection == null) {
          connection = dataSource.getObject().getConnection();
          connection.setAutoCommit(true);
        }
        if (listened.add(channel)) {
          try (Statement statement = connection.createStatement()) {
            statement.execute(
                "LISTEN " + connection.unwrap(PGConnection.class).escapeIdentifier(channel));
          }
        }
      }
      fault = null;
    }

    /** A pool must not lend a connection that still listens. */
    void disconnect() {
      listened.clear();
      try (Connection old = connection;
          Statement statement = old == null ? null : old.createStatement()) {
        if (statement != null) {
          statement.execute("UNLISTEN *");
        }
      } catch (SQLException e) {
        LOG.debug("the listeners' connection was broken already", e);
      }
      connection = null;
    }
  }
}
