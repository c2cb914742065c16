package dev.belfry.console.api;

import com.google.common.base.Ascii;
import dev.belfry.api.Reservation;
import dev.belfry.console.access.Login;
import dev.belfry.sql.session.LiveFeed;
import dev.belfry.sql.session.LiveRows;
import dev.belfry.sql.session.SqlSession;
import dev.belfry.sql.session.TypedRow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A live query with its result, which catches up when its page asks. In between, the commits are
 * merged for it. Thread-safe.
 */
final class LiveTable implements AutoCloseable {

  final Login owner;

  private final SqlSession sql;
  private final LiveFeed feed;
  private final LiveRows rows;
  private final Reservation memory;
  private long version;
  private volatile long readAtNanos = System.nanoTime();

  /** Takes over the session. */
  LiveTable(Login owner, SqlSession sql, String query) {
    this.owner = owner;
    this.sql = sql;
    this.feed = sql.subscribe(query);
    this.rows = new LiveRows(feed.order());
    this.memory = sql.session().reserve("a live table of the console");
  }

  List<String> columns() {
    return feed.columns();
  }

  /** The first rows, unless they are still those of the version {@code seen}. */
  synchronized Object after(long seen) {
    readAtNanos = System.nanoTime();
    LiveFeed.Change change = feed.poll(Duration.ZERO);
    if (change != null) {
      memory.shrink(bytesOf(change.deleted()));
      memory.grow(bytesOf(change.inserted()));
      rows.apply(change);
      version++;
    }
    if (version == seen) {
      return Map.of("version", version);
    }
    List<List<@Nullable String>> shown = new ArrayList<>();
    Iterator<TypedRow> all = rows.sorted().iterator();
    for (long chars = 0;
        all.hasNext() && shown.size() < Queries.MAX_ROWS && chars < Queries.MAX_ANSWER_CHARS; ) {
      List<@Nullable String> row = new ArrayList<>();
      for (String text : all.next().texts()) {
        row.add(text == null ? null : Ascii.truncate(text, Queries.MAX_VALUE_CHARS, "…"));
        chars += 1 + (text == null ? 0 : Math.min(text.length(), Queries.MAX_VALUE_CHARS));
      }
      shown.add(row);
    }
    return Map.of("version", version, "rows", shown, "count", rows.size());
  }

  boolean isUnreadFor(Duration time) {
    return System.nanoTime() - readAtNanos > time.toNanos();
  }

  @Override
  public void close() {
    sql.session().close();
  }

  private static long bytesOf(List<TypedRow> rows) {
    return rows.stream().mapToLong(TypedRow::heapBytes).sum();
  }
}
