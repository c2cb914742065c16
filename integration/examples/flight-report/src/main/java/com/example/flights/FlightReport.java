package com.example.flights;

import dev.belfry.api.Aggregate;
import dev.belfry.api.Belfry;
import dev.belfry.api.Column;
import dev.belfry.api.Database;
import dev.belfry.api.Group;
import dev.belfry.api.Index;
import dev.belfry.api.Isolation;
import dev.belfry.api.Loader;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Scan;
import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.zip.GZIPInputStream;

/** Loads a file of flights once, and reports on the delays at the five busiest airports. */
public final class FlightReport {
  private static final String HEADER = "id,departed,delay,distance,origin,destination";
  private static final int LATE_MINUTES = 15;

  private static final Column<Long> ID = Column.int8("id");
  private static final Column<Integer> DELAY = Column.int4("delay").notNull();
  private static final Column<String> ORIGIN = Column.text("origin").notNull();
  private static final Table FLIGHTS =
      Table.builder("flights").columns(ID, DELAY, ORIGIN).primaryKey(ID).build();
  private static final Index BY_ORIGIN =
      Index.builder("by_origin", FLIGHTS).key(ORIGIN.asc(), DELAY.asc()).build();
  private static final Aggregate<Long> COUNT = Aggregate.count();
  private static final Aggregate<Integer> WORST_DELAY = Aggregate.max(DELAY);

  private FlightReport() {}

  public static void main(String[] args) throws IOException {
    if (args.length != 2) {
      System.err.println("usage: flight-report DATA_DIRECTORY FLIGHTS.csv.gz");
      System.exit(2);
    }
    try (Belfry belfry = Belfry.open(Path.of(args[0]))) {
      Database db = belfry.database("belfry");
      if (db.read(tx -> tx.findTable(FLIGHTS.name())).isEmpty()) {
        load(db, Path.of(args[1]));
      }
      try (ReadTransaction tx = db.beginRead()) {
        report(tx);
      }
    }
  }

  /** The table, its rows and its index are one commit, so a bad file leaves nothing behind. */
  private static void load(Database db, Path file) throws IOException {
    try (BufferedReader lines = new BufferedReader(new InputStreamReader(
            new GZIPInputStream(Files.newInputStream(file)), StandardCharsets.UTF_8));
        WriteTransaction tx = db.beginWrite(Isolation.READ_COMMITTED)) {
      if (!HEADER.equals(lines.readLine())) {
        throw new IOException(file + " does not start with " + HEADER);
      }
      tx.create(FLIGHTS);
      try (Loader loader = tx.load(FLIGHTS)) {
        lines
            .lines()
            .map(line -> line.split(","))
            .forEach(fields -> loader.add(FLIGHTS
                .row()
                .set(ID, Long.parseLong(fields[0]))
                .set(DELAY, Integer.parseInt(fields[2]))
                .set(ORIGIN, fields[4])
                .build()));
        loader.finish();
      }
      tx.create(BY_ORIGIN);
      tx.commit();
    }
  }

  private static void report(ReadTransaction tx) {
    Scan all = Scan.of(BY_ORIGIN);
    System.out.println("origin,flights,late,worst_delay");
    Comparator<Group> byFlights = Comparator.comparing(airport -> airport.get(COUNT));
    tx.group(all, List.of(ORIGIN), List.of(COUNT, WORST_DELAY)).stream()
        .sorted(byFlights.reversed().thenComparing(airport -> airport.get(ORIGIN)))
        .limit(5)
        .forEach(airport -> {
          String code = airport.get(ORIGIN);
          Scan late = all.where(ORIGIN.is(code)).where(DELAY.atLeast(LATE_MINUTES));
          System.out.printf(
              "%s,%d,%d,%d%n",
              code, airport.get(COUNT), tx.aggregate(late, COUNT), airport.get(WORST_DELAY));
        });
  }
}
