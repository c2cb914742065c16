package com.example.prices;

import dev.belfry.api.Belfry;
import dev.belfry.api.Channel;
import dev.belfry.api.Column;
import dev.belfry.api.Database;
import dev.belfry.api.Feed;
import dev.belfry.api.Retention;
import dev.belfry.api.Row;
import dev.belfry.api.RowChange;
import dev.belfry.api.Subscription;
import dev.belfry.api.Table;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ForkJoinPool;

/** Prices in memory, which a change feed keeps equal to some committed state of their table. */
public final class PriceCache implements AutoCloseable {
  private static final Column<String> ITEM = Column.text("item");
  private static final Column<Long> CENTS = Column.int8("cents").notNull();
  private static final Table PRICES =
      Table.builder("prices").columns(ITEM, CENTS).primaryKey(ITEM).build();
  private static final Channel CHANGES =
      Channel.feed("price_changes", PRICES).retain(Retention.none());

  private final Map<List<Object>, Row> rows = new HashMap<>();
  private final Feed feed;
  private final Subscription updates;

  /** Starts from a snapshot. The feed has exactly the commits after it. */
  public PriceCache(Database db) {
    db.createIfAbsent(PRICES);
    db.createIfAbsent(CHANGES);
    feed = db.openFeed(CHANGES.name());
    feed.snapshot().forEach(row -> rows.put(feed.keyOf(row), row));
    updates = feed.subscribe(ForkJoinPool.commonPool(), this::apply);
  }

  /** The prices by item. Fails, rather than go stale, once the feed has ended. */
  public synchronized Map<String, Long> prices() {
    updates.failure().ifPresent(cause -> {
      throw new IllegalStateException("the cache is no longer fed", cause);
    });
    Map<String, Long> prices = new TreeMap<>();
    rows.values().forEach(row -> prices.put(row.get(ITEM), row.get(CENTS)));
    return prices;
  }

  @Override
  public void close() {
    feed.close();
  }

  private synchronized void apply(List<RowChange> commit) {
    commit.forEach(change -> change.applyTo(rows));
    notifyAll();
  }

  private synchronized void awaitPrices(Map<String, Long> expected) throws InterruptedException {
    while (!prices().equals(expected)) {
      wait(1000);
    }
  }

  /** Writes to the table, never to the cache, and prints the cache before and after. */
  public static void main(String[] args) throws InterruptedException {
    if (args.length == 0
        || !List.of(args).stream().skip(1).allMatch(a -> a.matches("[^=]+=\\d*"))) {
      System.err.println("usage: price-cache DATA_DIRECTORY [ITEM=CENTS | ITEM=]...");
      System.exit(2);
    }
    try (Belfry belfry = Belfry.open(Path.of(args[0]));
        PriceCache cache = new PriceCache(belfry.database("belfry"))) {
      Map<String, Long> expected = cache.prices();
      System.out.println("before: " + expected);
      belfry.database("belfry").write(tx -> {
        for (String change : List.of(args).subList(1, args.length)) {
          String[] parts = change.split("=");
          if (parts.length == 1) {
            tx.get(PRICES, parts[0]).ifPresent(tx::delete);
            expected.remove(parts[0]);
          } else {
            long cents = Long.parseLong(parts[1]);
            tx.upsert(PRICES.row().set(ITEM, parts[0]).set(CENTS, cents).build());
            expected.put(parts[0], cents);
          }
        }
      });
      cache.awaitPrices(expected);
      System.out.println("after: " + cache.prices());
    }
  }
}
