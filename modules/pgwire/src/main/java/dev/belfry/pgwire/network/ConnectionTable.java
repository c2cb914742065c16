package dev.belfry.pgwire.network;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.belfry.api.BelfryException;
import dev.belfry.protocol.message.Refusal;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;

/**
 * Counts connections against their limits. Those not yet authenticated have a limit of their own,
 * so that they cannot take users' places, and a cancel gets through to a full server.
 */
final class ConnectionTable {
  private static final int MIN_STRANGERS = 100;

  /** A stranger can make the server hold 16 KiB, and all of them an eighth of the memory budget. */
  private static final int BUDGET_BYTES_PER_STRANGER = 8 * (16 << 10);

  private final int maxConnections;
  private final Semaphore strangers;
  private final Map<Integer, Connection> byProcessId = new ConcurrentHashMap<>();
  private final CountDownLatch emptied = new CountDownLatch(1);

  // Guarded by the monitor.
  private final Set<Connection> connections = new HashSet<>();
  private boolean closed;

  ConnectionTable(int maxConnections, long budgetBytes) {
    this.maxConnections = maxConnections;
    this.strangers = new Semaphore((int)
        Math.max(MIN_STRANGERS, Math.min(maxConnections, budgetBytes / BUDGET_BYTES_PER_STRANGER)));
  }

  static BelfryException shutdown() {
    return Refusal.SHUTDOWN.because("terminating connection because the server is shutting down");
  }

  boolean admitStranger() {
    return strangers.tryAcquire();
  }

  void releaseStranger() {
    strangers.release();
  }

  synchronized void add(Connection connection) {
    if (closed) {
      throw shutdown();
    }
    if (connections.size() >= maxConnections) {
      throw Refusal.TOO_MANY_CONNECTIONS.because(
          "too many connections: the limit is %d. Close one, or raise belfry.max_connections."
              .formatted(maxConnections));
    }
    connections.add(connection);
    byProcessId.put(connection.processId(), connection);
  }

  synchronized void remove(Connection connection) {
    connections.remove(connection);
    byProcessId.remove(connection.processId(), connection);
    signalIfEmptied();
  }

  void cancel(int processId, int secret) {
    Connection connection = byProcessId.get(processId);
    if (connection != null) {
      connection.cancel(secret);
    }
  }

  /** Admits no more, and returns those that are left. */
  synchronized List<Connection> close() {
    closed = true;
    signalIfEmptied();
    return List.copyOf(connections);
  }

  /** After {@link #close}, waits for the last connection; false if the time runs out. */
  boolean awaitEmpty(Duration timeout) {
    return Uninterruptibles.awaitUninterruptibly(emptied, timeout);
  }

  private void signalIfEmptied() {
    if (closed && connections.isEmpty()) {
      emptied.countDown();
    }
  }
}
