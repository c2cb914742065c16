package dev.belfry.sql.executor.live;

import dev.belfry.sql.spi.SqlExtension;
import java.util.List;

/** A {@link SqlExtension} that keeps the results of queries current. Thread-safe. */
public interface LiveQueries {

  /** Fails, naming the cause, if the query cannot be live. */
  void check(BoundQuery query);

  /** Checks it too, and says how it would be kept current. */
  List<String> explain(BoundQuery query);

  /** Begins to serve a session. It does not wait. */
  Client connect(LiveSession session);

  /** The subscriptions of one session. Any thread may call it. */
  interface Client {

    /** Starts a subscription, and returns what ends it. Neither waits. */
    Runnable subscribe(LiveRequest request);

    /** Ends them all, without a word to their receivers. */
    void close();
  }
}
