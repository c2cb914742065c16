package dev.belfry.engine;

import static dev.belfry.engine.Fixtures.CENTS;
import static dev.belfry.engine.Fixtures.CODE;
import static dev.belfry.engine.Fixtures.ID;

import dev.belfry.api.Belfry;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.Column;
import dev.belfry.api.Database;
import dev.belfry.api.Index;
import dev.belfry.api.Isolation;
import dev.belfry.api.Loader;
import dev.belfry.api.ObjectDefinition;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Row;
import dev.belfry.api.Savepoint;
import dev.belfry.api.Scan;
import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import dev.belfry.spi.io.Directory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** A seeded mix of everything that writes, with a model of the state after each commit. */
final class CrashWorkload {
  /**
   * Small enough that the log is cut, pages are evicted, transactions spill and loads are built
   * bottom-up.
   */
  static final String[] SETTINGS = {
    "max_log_size=16kB", "cache_size=128kB", "sort_memory=16kB", "transaction_memory=1MB"
  };

  private final SplittableRandom random;
  private final TreeMap<String, Map<Long, String>> tables = new TreeMap<>();
  private final TreeSet<String> indexes = new TreeSet<>();
  private final List<String> states =
      new CopyOnWriteArrayList<>(List.of(describe(tables, indexes)));
  private volatile int acknowledged;
  private Belfry belfry;
  private Database db;
  private long nextFreshId = 1000;

  CrashWorkload(long seed) {
    random = new SplittableRandom(seed);
  }

  /** The position among {@link #statesFrom} of the last acknowledged commit's state. */
  int acknowledged() {
    return acknowledged;
  }

  /** The state after that commit, and after each that has been begun since. */
  List<String> statesFrom(int commit) {
    return List.copyOf(states).stream().skip(commit).toList();
  }

  void run(Directory directory, int rounds) {
    open(directory);
    for (int round = 0; round < rounds; round++) {
      String name = "t" + round % 3;
      Table table = Fixtures.tableNamed(name);
      commit(tx -> recreate(tx, table));
      writeSome(table);
      commit(tx -> load(tx, table));
      commit(tx -> createIndex(tx, table));
      commit(tx -> moveAway(tx, table));
      commit(tx -> moveBack(tx, table));
      commit(tx -> rewriteMany(tx, table));
      writeSome(table);
      belfry.management().checkpoint();
      commitAsGroup(table);
      commit(tx -> deleteMost(tx, table));
      belfry.management().compact();
      writeSome(table);
      switch (round % 3) {
        case 0 -> belfry.management().usePlugin("index", "memory");
        case 1 -> belfry.management().usePlugin("index", "nbtree");
        default -> {
          belfry.close();
          open(directory);
        }
      }
    }
    belfry.close();
  }

  static String stateOf(ReadTransaction tx) {
    Map<String, Map<Long, String>> found = new TreeMap<>();
    TreeSet<String> foundIndexes = new TreeSet<>();
    for (Table table : tx.tables()) {
      Map<Long, String> rows = new TreeMap<>();
      tx.scan(Scan.of(table)).forEach(row -> rows.put(row.get(ID), row.get(CODE)));
      found.put(table.name(), rows);
      tx.indexes(table).stream().skip(1).forEach(index -> foundIndexes.add(index.name()));
    }
    return describe(found, foundIndexes);
  }

  private static String describe(Map<String, Map<Long, String>> tables, Set<String> indexes) {
    StringBuilder text = new StringBuilder(indexes.toString());
    tables.forEach((name, rows) ->
        text.append(" %s:%d:%x".formatted(name, rows.size(), rows.toString().hashCode())));
    return text.toString();
  }

  private void open(Directory directory) {
    belfry = Fixtures.open(directory, SETTINGS);
    db = belfry.database("belfry");
  }

  private void commit(Consumer<WriteTransaction> work) {
    db.write(work.andThen(tx -> states.add(describe(tables, indexes))));
    acknowledged = states.size() - 1;
  }

  private void commitAsGroup(Table table) {
    List<CompletableFuture<Void>> commits = new ArrayList<>();
    for (int i = 0; i < 6; i++) {
      WriteTransaction tx = db.beginWrite(Isolation.READ_COMMITTED);
      tx.insert(newRow(table, nextFreshId++, 900));
      states.add(describe(tables, indexes));
      commits.add(tx.commitAsync());
    }
    commits.forEach(CompletableFuture::join);
    acknowledged = states.size() - 1;
  }

  private void recreate(WriteTransaction tx, Table table) {
    if (tables.put(table.name(), new TreeMap<>()) != null) {
      tx.drop(table);
      indexes.remove(table.name() + "_code");
    }
    tx.create(table);
  }

  private void createIndex(WriteTransaction tx, Table table) {
    indexes.add(table.name() + "_code");
    tx.create(Index.builder(table.name() + "_code", table)
        .key(CODE.asc())
        .include(CENTS)
        .build());
    tx.upsert(newRow(table, 0, 10));
  }

  /** A migration of several steps, of which a crash must leave all or none. */
  private void moveAway(WriteTransaction tx, Table table) {
    tx.create(ObjectDefinition.of(CatalogObject.SCHEMA, CatalogObject.NO_SCHEMA, "away"));
    tx.addColumn(table, Column.text("note").withDefault("old"));
    tx.addColumn(table, Column.int4("number").serial());
    tx.rename(table, "away", "moved");
    tables.put("moved", tables.remove(table.name()));
  }

  private void moveBack(WriteTransaction tx, Table table) {
    Table back = tx.rename(tx.findTable("away", "moved").orElseThrow(), Table.PUBLIC, table.name());
    tx.dropColumn(tx.dropColumn(back, "note"), "number");
    tx.dropObject(tx.findObjects(CatalogObject.SCHEMA, CatalogObject.NO_SCHEMA, "away")
        .get(0)
        .oid());
    tables.put(table.name(), tables.remove("moved"));
  }

  private void load(WriteTransaction tx, Table table) {
    try (Loader loader = tx.load(table)) {
      for (int left = 400 + random.nextInt(900); left > 0; left--) {
        loader.add(newRow(table, nextFreshId++ ^ 5, 60));
      }
      loader.finish();
    }
    nextFreshId += 16;
  }

  private void writeSome(Table table) {
    for (int commits = 0; commits < 5; commits++) {
      commit(tx -> {
        for (int writes = 1 + random.nextInt(6); writes > 0; writes--) {
          long id = random.nextInt(30);
          if (random.nextInt(4) == 0) {
            delete(tx, table, id);
          } else {
            tx.upsert(newRow(table, id, 600));
          }
        }
      });
    }
  }

  /** Spills, and includes the keys that the next commits write while it is being folded. */
  private void rewriteMany(WriteTransaction tx, Table table) {
    List<Long> ids = List.copyOf(tables.get(table.name()).keySet());
    ids.stream().limit(300).forEach(id -> tx.upsert(newRow(table, id, 60)));
    Savepoint savepoint = tx.savepoint();
    ids.stream().limit(400).forEach(id -> tx.delete(table.row().set(ID, id).build()));
    savepoint.rollback();
  }

  private void deleteMost(WriteTransaction tx, Table table) {
    List.copyOf(tables.get(table.name()).keySet()).stream()
        .filter(id -> id % 8 != 0)
        .limit(700)
        .forEach(id -> delete(tx, table, id));
  }

  private void delete(WriteTransaction tx, Table table, long id) {
    tables.get(table.name()).remove(id);
    tx.delete(table.row().set(ID, id).build());
  }

  private Row newRow(Table table, long id, int maxLength) {
    String code = random.nextInt(1000) + "x".repeat(random.nextInt(maxLength));
    tables.get(table.name()).put(id, code);
    return table.row().set(ID, id).set(CODE, code).set(CENTS, id).build();
  }
}
