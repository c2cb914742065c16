package dev.belfry.protocol;

import dev.belfry.api.Listener;
import dev.belfry.api.Notification;
import dev.belfry.protocol.message.Replies;
import dev.belfry.sql.session.SqlSession;
import java.util.List;

/** Moves a session's notifications into its replies, no more at a time than fill one buffer. */
final class NotificationSender {
  private static final int MAX_PER_DRAIN = 256;

  /** What one drain should bring, judging by the last. */
  private static final int BYTES_PER_DRAIN = 8 << 10;

  /**
   * Small notifications may be followed by large ones, which the budget has no room for at once.
   */
  private static final int MAX_BYTES_PER_DRAIN = 2 * BYTES_PER_DRAIN;

  /** Less than rows get, since a listener that stalls may hold its buffer for days. */
  private static final int BYTES_PER_TURN = 20 << 10;

  private final SqlSession sql;
  private final Listener listener;
  private final Replies out;
  private int perDrain = 4;
  private volatile boolean notified;

  NotificationSender(SqlSession sql, Replies out) {
    this.sql = sql;
    this.listener = sql.session().listener();
    this.out = out;
  }

  /** From now on any thread may call {@code wake}, to ask for a {@link #send}. */
  void start(Runnable wake) {
    listener.onReady(() -> {
      notified = true;
      wake.run();
    });
  }

  /**
   * Writes the notifications that are ready; false if some had to stay behind. After a failure some
   * are lost, so the connection must end.
   */
  boolean send() {
    if (!notified) {
      return true;
    }
    notified = false; // Before the drain, so that a signal during it is not lost.
    while (!out.isFull() && out.length() < BYTES_PER_TURN) {
      List<Notification> batch = listener.drain(perDrain, MAX_BYTES_PER_DRAIN);
      if (batch.isEmpty()) {
        return true;
      }
      int before = out.length();
      sql.audible(batch).forEach(out::notification);
      if (out.length() == before) {
        break; // so that what it may not hear cannot keep the thread
      }
      long fitting = (long) batch.size() * BYTES_PER_DRAIN / (out.length() - before);
      perDrain = (int) Math.max(1, Math.min(MAX_PER_DRAIN, fitting));
    }
    notified = true;
    return false;
  }
}
