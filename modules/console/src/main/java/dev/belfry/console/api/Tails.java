package dev.belfry.console.api;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.belfry.api.ChannelPattern;
import dev.belfry.api.Session;
import dev.belfry.console.http.Refusal;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;

/** The open live tails. One that its page has stopped reading is closed. Thread-safe. */
final class Tails implements AutoCloseable {
  private static final int MAX_TAILS = 32;

  /** A browser may run a hidden tab's timers only once a minute. */
  private static final int ABANDONED_SECONDS = 90;

  private final ScheduledThreadPoolExecutor threads = new ScheduledThreadPoolExecutor(
      2,
      new ThreadFactoryBuilder()
          .setNameFormat("belfry-console-tail-%d")
          .setDaemon(true)
          .build());
  private final Map<Long, Tail> open = new HashMap<>();
  private final Map<Long, Future<?>> deadlines = new HashMap<>();
  private long lastId;

  Tails() {
    threads.setRemoveOnCancelPolicy(true);
  }

  synchronized Object start(Call call) {
    if (open.size() >= MAX_TAILS) {
      throw new Refusal(409, MAX_TAILS + " live tails are open, which is the limit. Stop one.");
    }
    String channel = call.text("channel");
    String mode = call.optional("mode");
    Session session = call.database().openSession();
    try {
      session.setLabel("console: live tail of " + call.login().user());
      session.write(tx -> {
        switch (mode) {
          case "pattern" -> tx.listen(ChannelPattern.of(channel));
          case "replay" -> tx.listenFrom(channel, call.number("position", Long.MAX_VALUE));
          case "channel", "" -> tx.listen(channel);
          default -> throw new Refusal(400, "The modes are channel, pattern and replay.");
        }
      });
      open.put(++lastId, new Tail(call.login(), session, mode.equals("replay"), threads));
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
    postpone(lastId);
    return Map.of("tail", lastId);
  }

  synchronized Object read(Call call) {
    long id = idOf(call);
    Tail tail = open.get(id);
    if (tail == null) {
      throw new Refusal(404, "The live tail has ended. Start it again.");
    }
    postpone(id);
    if (!call.optional("limit").isEmpty()) {
      tail.allow(call.number("limit", Long.MAX_VALUE));
    }
    return tail.after(call.number("after", Long.MAX_VALUE));
  }

  synchronized Object stop(Call call) {
    end(idOf(call));
    return Map.of();
  }

  @Override
  public synchronized void close() {
    open.values().forEach(Tail::close);
    open.clear();
    threads.shutdownNow();
  }

  /** Another login's tail counts as none. */
  private long idOf(Call call) {
    long id = call.number("tail", Long.MAX_VALUE);
    Tail tail = open.get(id);
    return tail != null && tail.owner.equals(call.login()) ? id : 0;
  }

  private void postpone(long id) {
    Future<?> earlier =
        deadlines.put(id, threads.schedule(() -> end(id), ABANDONED_SECONDS, SECONDS));
    if (earlier != null) {
      earlier.cancel(false);
    }
  }

  private synchronized void end(long id) {
    deadlines.remove(id);
    Tail tail = open.remove(id);
    if (tail != null) {
      tail.close();
    }
  }
}
