package dev.belfry.sql.session;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Sets;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Notification;
import dev.belfry.api.NotificationSource;
import dev.belfry.api.Session;
import dev.belfry.sql.executor.live.ResultRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The live queries that LISTEN has named, whose differences it turns into notifications as the
 * session's listener asks for them. They take turns, a whole difference at a time. Thread-safe.
 */
final class LiveChannels implements NotificationSource {

  private static final String SYNC = "{\"op\": \"sync\"}";

  private final Subscriptions subscriptions;
  private final Session session;

  @GuardedBy("this")
  private final Map<String, Outbox> byName = new HashMap<>();

  /** Those that may have something. One that has failed is here until its error is sent. */
  @GuardedBy("this")
  private final Set<Outbox> ready = new LinkedHashSet<>();

  @GuardedBy("this")
  private final ListMultimap<String, Outbox> failed = ArrayListMultimap.create(0, 1);

  @GuardedBy("this")
  private @Nullable Sending sending;

  LiveChannels(Subscriptions subscriptions, Session session) {
    this.subscriptions = subscriptions;
    this.session = session;
  }

  Outbox newOutbox(String name) {
    return new Outbox(name, session, this::noteReady);
  }

  synchronized boolean has(String name) {
    return byName.containsKey(name);
  }

  void listen(LiveStatement statement) {
    synchronized (this) {
      byName.put(statement.outbox.name, statement.outbox);
    }
    subscriptions.start(statement);
  }

  /** With null, all. Nothing more of them is sent, not even an error. */
  void unlisten(@Nullable String name) {
    List<Outbox> ended = new ArrayList<>();
    synchronized (this) {
      for (String each : name == null
          ? List.copyOf(Sets.union(byName.keySet(), failed.keySet()))
          : List.of(name)) {
        Optional.ofNullable(byName.remove(each)).ifPresent(ended::add);
        ended.addAll(failed.removeAll(each));
      }
      ended.forEach(Outbox::close);
      ended.forEach(ready::remove);
      if (sending != null && sending.outbox.isClosed()) {
        sending.delivery.close();
        sending = null;
      }
    }
    ended.forEach(subscriptions::stop);
  }

  @Override
  public synchronized @Nullable Notification next() {
    while (sending == null && !ready.isEmpty()) {
      Outbox outbox = ready.iterator().next();
      Outbox.Delivery delivery = outbox.take();
      BelfryException ending = outbox.ending();
      if (delivery == null || ending == null) {
        ready.remove(outbox);
      }
      if (delivery != null) {
        sending = new Sending(outbox, delivery);
      } else if (ending != null && failed.remove(outbox.name, outbox)) {
        return Notification.of(outbox.name, errorOf(ending), session.id());
      }
    }
    Sending current = sending;
    if (current == null) {
      return null;
    }
    String payload = current.nextRow();
    if (payload == null) {
      current.delivery.close();
      sending = null;
    }
    return Notification.of(current.outbox.name, payload == null ? SYNC : payload, session.id());
  }

  @Override
  public synchronized boolean hasNext() {
    return sending != null || !ready.isEmpty();
  }

  @Override
  public synchronized Set<String> channels() {
    return Set.copyOf(byName.keySet());
  }

  @Override
  public void sessionClosed() {
    unlisten(null);
    subscriptions.sessionClosed();
  }

  private void noteReady(Outbox outbox) {
    boolean hasFailed = outbox.hasFailed();
    boolean wasIdle;
    synchronized (this) {
      if (outbox.isClosed()) {
        return;
      }
      wasIdle = !hasNext();
      if (hasFailed && byName.remove(outbox.name, outbox)) {
        failed.put(outbox.name, outbox);
      }
      ready.add(outbox);
    }
    if (hasFailed) {
      subscriptions.stop(outbox);
    }
    if (wasIdle) { // else the listener has yet to read to the end
      session.wakeListener();
    }
  }

  private static String errorOf(BelfryException failure) {
    return "{\"op\": \"error\", \"code\": \"%s\", \"message\": %s}"
        .formatted(failure.code(), JsonRow.quoted(String.valueOf(failure.getMessage())));
  }

  /** A difference on its way out. What was lost goes first, for receivers that keep rows by key. */
  private static final class Sending {

    final Outbox outbox;
    final Outbox.Delivery delivery;

    private Iterator<Map.Entry<ResultRow, Integer>> rows;
    private boolean inserts;
    private String payload = "";
    private int repeats;

    Sending(Outbox outbox, Outbox.Delivery delivery) {
      this.outbox = outbox;
      this.delivery = delivery;
      this.rows = delivery.changes().lost().entrySet().iterator();
    }

    @Nullable
    String nextRow() {
      if (repeats == 0) {
        if (!rows.hasNext() && !inserts) {
          inserts = true;
          rows = delivery.changes().gained().entrySet().iterator();
        }
        if (!rows.hasNext()) {
          return null;
        }
        Map.Entry<ResultRow, Integer> row = rows.next();
        payload = (inserts ? "{\"op\": \"insert\", \"row\": " : "{\"op\": \"delete\", \"row\": ")
            + ((JsonRow) row.getKey()).json()
            + "}";
        repeats = row.getValue();
      }
      repeats--;
      return payload;
    }
  }
}
