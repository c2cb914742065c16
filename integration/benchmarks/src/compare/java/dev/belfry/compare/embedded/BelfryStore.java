package dev.belfry.compare.embedded;

import com.google.common.primitives.Longs;
import dev.belfry.api.Aggregate;
import dev.belfry.api.Belfry;
import dev.belfry.api.Column;
import dev.belfry.api.Cursor;
import dev.belfry.api.Database;
import dev.belfry.api.Loader;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Row;
import dev.belfry.api.Scan;
import dev.belfry.api.Table;
import java.nio.file.Path;
import java.util.stream.IntStream;

/** Belfry, through its public API. */
final class BelfryStore implements Store {
  private static final Column<Long> KEY = Column.int8("key");
  private static final Column<Long> FIRST = column(0);

  static final Table LOADED = table("loaded");
  static final Table COMMITTED = table("committed");

  final Belfry belfry;
  final Database database;

  BelfryStore(Path directory) {
    this(Belfry.open(directory));
  }

  BelfryStore(Belfry belfry) {
    this.belfry = belfry;
    database = belfry.database("belfry");
    database.createIfAbsent(LOADED);
    database.createIfAbsent(COMMITTED);
  }

  private static Column<Long> column(int number) {
    return Column.int8("c" + number).notNull();
  }

  private static Table table(String name) {
    return Table.builder(name)
        .columns(KEY)
        .columns(IntStream.range(0, Rows.COLUMNS).mapToObj(BelfryStore::column).toList())
        .primaryKey(KEY)
        .build();
  }

  static Row row(Table table, long key) {
    Row.Builder row = table.row().set(0, key);
    for (int column = 0; column < Rows.COLUMNS; column++) {
      row.set(1 + column, Rows.column(key, column));
    }
    return row.build();
  }

  @Override
  public void load(int rows) {
    database.write(transaction -> {
      try (Loader loader = transaction.load(LOADED)) {
        Loader.Draft draft = loader.draft();
        for (long key = 0; key < rows; key++) {
          draft.setLong(0, key);
          for (int column = 0; column < Rows.COLUMNS; column++) {
            draft.setLong(1 + column, Rows.column(key, column));
          }
          loader.addDraft();
        }
        loader.finish();
      }
    });
  }

  @Override
  public long get(long[] keys) {
    try (ReadTransaction transaction = database.beginRead()) {
      long digest = 0;
      for (long key : keys) {
        Row row = transaction.get(LOADED, key).orElseThrow();
        digest = Rows.fold(digest, row.getLong(1));
      }
      return digest;
    }
  }

  @Override
  public long getSorted(long[] keys) {
    Scan scan = Scan.of(LOADED).where(KEY.in(Longs.asList(keys))).select(FIRST);
    try (ReadTransaction transaction = database.beginRead();
        Cursor rows = transaction.scan(scan)) {
      long digest = 0;
      while (rows.next()) {
        digest = Rows.fold(digest, rows.getLong(0));
      }
      return digest;
    }
  }

  @Override
  public long scan() {
    return sum(LOADED, 1);
  }

  long sum(Table table, int threads) {
    try (ReadTransaction transaction = database.beginRead()) {
      Number sum = transaction.aggregate(Scan.of(table).parallel(threads), Aggregate.sum(FIRST));
      return sum == null ? 0 : sum.longValue();
    }
  }

  /** Like {@link #scan}, but each row comes to the caller. */
  long scanByCursor() {
    try (ReadTransaction transaction = database.beginRead();
        Cursor rows = transaction.scan(Scan.of(LOADED).select(FIRST).parallel(1))) {
      long sum = 0;
      while (rows.next()) {
        sum += rows.getLong(0);
      }
      return sum;
    }
  }

  @Override
  public void commit(long key) {
    database.write(transaction -> transaction.insert(row(COMMITTED, key)));
  }

  @Override
  public long scanCommitted() {
    return sum(COMMITTED, 1);
  }

  @Override
  public void close() {
    belfry.close();
  }
}
