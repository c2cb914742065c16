package dev.belfry.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.api.Column;
import dev.belfry.api.Index;
import dev.belfry.api.Scan;
import dev.belfry.api.Table;
import dev.belfry.scan.ScanTarget;
import dev.belfry.spi.codec.EntryBuffer;
import dev.belfry.spi.codec.IndexLayout;
import dev.belfry.spi.codec.TableLayout;
import dev.belfry.spi.index.BuiltTree;
import dev.belfry.spi.index.Snapshot;
import dev.belfry.spi.index.Store;
import dev.belfry.spi.index.TreeBuilder;
import dev.belfry.spi.index.Update;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.zip.GZIPInputStream;

/** The flights file as a table and an index in a store, with totals to check answers against. */
final class FlightTrees implements AutoCloseable {
  static final Column<Long> ID = Column.int8("id");
  static final Column<LocalDateTime> DEPARTED = Column.timestamp("departed").notNull();
  static final Column<Integer> DELAY = Column.int4("delay").notNull();
  static final Column<String> ORIGIN = Column.text("origin").notNull();
  static final Column<String> DESTINATION = Column.text("destination").notNull();
  static final Table TABLE = Table.builder("flights")
      .columns(ID, DEPARTED, DELAY, Column.int4("distance").notNull(), ORIGIN, DESTINATION)
      .primaryKey(ID)
      .build();
  static final Index ROUTE = Index.builder("flights_route", TABLE)
      .key(ORIGIN.asc(), DESTINATION.asc(), DEPARTED.asc())
      .include(DELAY)
      .build();

  private static final long TABLE_ID = 1;
  private static final long ROUTE_ID = 2;

  private final TableLayout table = TableLayout.of(TABLE);
  private final IndexLayout route = IndexLayout.of(ROUTE);

  /** By origin and destination, the number of flights and the sum of their delays. */
  private final SortedMap<String, Map<String, long[]>> totals = new TreeMap<>();

  private final Snapshot snapshot;

  /** Loads a gzipped CSV file whose ids count up from 1. */
  FlightTrees(Path file, Store store) throws IOException {
    List<byte[]> entries = new ArrayList<>();
    EntryBuffer row = new EntryBuffer();
    EntryBuffer entry = new EntryBuffer();
    try (BufferedReader lines = new BufferedReader(
            new InputStreamReader(new GZIPInputStream(Files.newInputStream(file)), UTF_8));
        TreeBuilder rows = store.build();
        TreeBuilder routes = store.build()) {
      lines.lines().skip(1).forEach(line -> {
        table.fill(parse(line.split(",", -1)), 0, row);
        rows.add(row.bytes(), 0, row.keyLength(), row.valueLength());
        route.fill(row, entry);
        entries.add(entry.toArray());
      });
      entries.sort(Arrays::compareUnsigned);
      int valueLength = entry.valueLength();
      entries.forEach(bytes -> routes.add(bytes, 0, bytes.length - valueLength, valueLength));
      try (BuiltTree builtRows = rows.finish();
          BuiltTree builtRoutes = routes.finish()) {
        Update update = store.update(1);
        update.attach(TABLE_ID, builtRows);
        update.attach(ROUTE_ID, builtRoutes);
        snapshot = update.finish();
      }
    }
  }

  ScanTarget target(Scan scan) {
    return scan.index().isPrimary()
        ? ScanTarget.of(table, snapshot.tree(TABLE_ID))
        : new ScanTarget(table, snapshot.tree(TABLE_ID), route, snapshot.tree(ROUTE_ID));
  }

  /** The origins, in alphabetical order. */
  List<String> origins() {
    return List.copyOf(totals.keySet());
  }

  /** The count and the sum of delays of the flights between some origins and destinations. */
  List<Long> countAndDelay(BiPredicate<String, String> routes) {
    long[] sums = new long[2];
    totals.forEach((origin, destinations) -> destinations.forEach((destination, total) -> {
      if (routes.test(origin, destination)) {
        sums[0] += total[0];
        sums[1] += total[1];
      }
    }));
    return List.of(sums[0], sums[1]);
  }

  @Override
  public void close() {
    snapshot.close();
  }

  private Object[] parse(String[] fields) {
    int delay = Integer.parseInt(fields[2]);
    long[] total = totals
        .computeIfAbsent(fields[4], origin -> new TreeMap<>())
        .computeIfAbsent(fields[5], destination -> new long[2]);
    total[0]++;
    total[1] += delay;
    return new Object[] {
      Long.valueOf(fields[0]),
      LocalDateTime.parse(fields[1].replace(' ', 'T')),
      delay,
      Integer.valueOf(fields[3]),
      fields[4],
      fields[5]
    };
  }
}
