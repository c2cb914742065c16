package dev.belfry.console.api;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.belfry.api.BelfryException;
import dev.belfry.console.http.Refusal;
import dev.belfry.sql.session.SqlSession;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicLong;

/** The open live tables. One that its page has stopped reading is closed. Thread-safe. */
final class LiveTables implements AutoCloseable {

  private static final int MAX_TABLES = 32;

  /** A browser may run a hidden tab's timers only once a minute. */
  private static final Duration ABANDONED = Duration.ofSeconds(90);

  private static final int SWEEP_SECONDS = 10;

  private final Map<Long, LiveTable> open = new ConcurrentHashMap<>();
  private final AtomicLong lastId = new AtomicLong();
  private final ScheduledExecutorService sweeper =
      Executors.newSingleThreadScheduledExecutor(new ThreadFactoryBuilder()
          .setNameFormat("belfry-console-live")
          .setDaemon(true)
          .build());

  LiveTables() {
    var unused = sweeper.scheduleWithFixedDelay(this::sweep, SWEEP_SECONDS, SWEEP_SECONDS, SECONDS);
  }

  Object start(Call call) {
    if (open.size() >= MAX_TABLES) {
      throw new Refusal(409, MAX_TABLES + " live tables are open, which is the limit. Stop one.");
    }
    SqlSession sql =
        SqlSession.open(call.belfry(), call.database().name(), call.login().user());
    try {
      sql.query("SET statement_timeout = '60s'");
      sql.session().setLabel("console: live table of " + call.login().user());
      LiveTable table = new LiveTable(call.login(), sql, call.text("sql"));
      long id = lastId.incrementAndGet();
      open.put(id, table);
      return Map.of("live", id, "columns", table.columns());
    } catch (RuntimeException e) {
      sql.close();
      throw e;
    }
  }

  Object read(Call call) {
    long id = idOf(call);
    LiveTable table = open.get(id);
    if (table == null) {
      throw new Refusal(404, "The live table has ended. Start it again.");
    }
    try {
      return table.after(call.number("after", Long.MAX_VALUE));
    } catch (BelfryException e) {
      end(id);
      throw e;
    }
  }

  Object stop(Call call) {
    end(idOf(call));
    return Map.of();
  }

  @Override
  public void close() {
    sweeper.shutdownNow();
    open.keySet().forEach(this::end);
  }

  /** Another login's table counts as none. */
  private long idOf(Call call) {
    long id = call.number("live", Long.MAX_VALUE);
    LiveTable table = open.get(id);
    return table != null && table.owner.equals(call.login()) ? id : 0;
  }

  private void sweep() {
    open.forEach((id, table) -> {
      if (table.isUnreadFor(ABANDONED)) {
        end(id);
      }
    });
  }

  private void end(long id) {
    LiveTable table = open.remove(id);
    if (table != null) {
      table.close();
    }
  }
}
