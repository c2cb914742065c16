package dev.belfry.engine.session;

import static java.util.Objects.requireNonNull;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Cursor;
import dev.belfry.api.Feed;
import dev.belfry.api.Listener;
import dev.belfry.api.Notification;
import dev.belfry.api.Row;
import dev.belfry.api.RowChange;
import dev.belfry.api.Scan;
import dev.belfry.api.SqlState;
import dev.belfry.api.Subscription;
import dev.belfry.api.Table;
import dev.belfry.engine.catalog.TableEntry;
import dev.belfry.engine.feed.FeedReader;
import dev.belfry.notify.StagedNotify;
import dev.belfry.spi.codec.StoredRow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** The handle of a feed: one session that reads the snapshot, and one that listens. */
final class EngineFeed implements Feed {
  private final Table table;
  private final Listener listener;
  private final EngineReadTransaction reading;
  private final Cursor snapshot;
  private final FeedReader reader;

  private EngineFeed(
      String channel, TableEntry table, Listener listener, EngineReadTransaction reading) {
    this.table = table.table();
    this.listener = listener;
    this.reading = reading;
    this.snapshot = new SoleCursor(reading.scan(Scan.of(table.table())), reading);
    this.reader = new FeedReader(channel, table.layout());
  }

  /** Takes over a transaction that has read nothing, and ends it after a failure. */
  static Feed open(String channel, EngineSession listening, EngineReadTransaction reading) {
    try {
      listening.setLabel("feed " + channel);
      reading.session.setLabel("snapshot of feed " + channel);
      listening.notifications.takeImages();
      StagedNotify staged = listening.notifications.stage();
      staged.listen(channel);
      return new EngineFeed(
          channel, reading.snapshotFeed(channel, staged), listening.listener(), reading);
    } catch (RuntimeException e) {
      reading.close();
      throw e;
    }
  }

  @Override
  public Table table() {
    return table;
  }

  @Override
  public Cursor snapshot() {
    return snapshot;
  }

  @Override
  public List<Object> keyOf(Row row) {
    if (row instanceof StoredRow stored && row.table().lookupName().equals(table.lookupName())) {
      return FeedReader.keyOf(stored);
    }
    throw new BelfryException(
        SqlState.INVALID_PARAMETER,
        "the row was not read from table \"%s\"".formatted(table.name()));
  }

  @Override
  public List<RowChange> poll(Duration timeout) {
    List<RowChange> changes = new ArrayList<>();
    List<Notification> images;
    do { // A commit is whole in the queue, so the rest of one is never waited for.
      reader.checkAlive();
      images = listener.poll(timeout);
      images.forEach(image -> changes.addAll(reader.accept(image)));
    } while (changes.isEmpty() && !images.isEmpty());
    return changes;
  }

  @Override
  public Subscription subscribe(Executor executor, Consumer<? super List<RowChange>> callback) {
    requireNonNull(callback, "callback");
    reader.checkAlive();
    return listener.subscribe(executor, image -> {
      List<RowChange> commit = reader.accept(image);
      reader.checkAlive();
      if (!commit.isEmpty()) {
        callback.accept(commit);
      }
    });
  }

  @Override
  public void close() {
    try (listener) {
      reading.session.close(); // unlike the transaction's own close, safe from any thread
    }
  }
}
