package dev.belfry.engine;

import dev.belfry.api.Belfry;
import dev.belfry.api.Cursor;
import dev.belfry.api.Database;
import dev.belfry.api.Isolation;
import dev.belfry.api.Row;
import dev.belfry.api.WriteTransaction;
import dev.belfry.testkit.support.Domain.Value;
import dev.belfry.testkit.support.RandomTable;
import dev.belfry.testkit.support.RandomTable.Query;
import dev.belfry.testkit.support.TestSize;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Through the API, scans see their transaction's earlier writes and nobody else's (K15). */
class OwnWritesScanTest {
  private static final int SEEDS = TestSize.of("belfry.test.seeds", 2, 5);

  @TempDir
  Path folder;

  @ParameterizedTest
  @CsvSource({
    "memory, handoff, 0",
    "memory, partition, 1",
    "nbtree, handoff, 2",
    "nbtree, partition, 3"
  })
  void scansAgreeWithTheOracle(String indexPlugin, String scanPlugin, int series) {
    for (int round = 0; round < SEEDS; round++) {
      int seed = 4 * round + series;
      Random random = new Random(seed);
      try (Belfry belfry = Belfry.open(
          folder.resolve("seed" + seed),
          RandomTable.tinySizes(random)
              .with("belfry.index", indexPlugin)
              .with("belfry.scan", scanPlugin))) {
        scanWhileWriting(belfry.database("belfry"), random, "seed " + seed);
      }
    }
  }

  private static void scanWhileWriting(Database db, Random random, String context) {
    RandomTable model = new RandomTable(random);
    db.createIfAbsent(model.table, model.index);
    Map<Row, Value[]> visible = new LinkedHashMap<>();
    db.write(tx -> change(tx, model, visible, random, 400));
    List<Row> others =
        Stream.generate(() -> toRow(model, model.newRow())).limit(30).toList();
    try (WriteTransaction tx = db.beginWrite(Isolation.REPEATABLE_READ)) {
      tx.scan(model.newQuery().scan()).close(); // takes the snapshot
      CompletableFuture<Void> writer = CompletableFuture.runAsync(
          () -> others.forEach(row -> db.write(other -> other.insert(row))));
      for (int i = 0; i < 30; i++) {
        Query query = model.newQuery();
        List<Value[]> before = List.copyOf(visible.values());
        Cursor cursor = tx.scan(query.scan());
        change(tx, model, visible, random, 20);
        model.verify(query, before, cursor, context);
      }
      writer.join();
    }
  }

  private static void change(
      WriteTransaction tx, RandomTable model, Map<Row, Value[]> visible, Random random, int most) {
    List<Row> rows = new ArrayList<>(visible.keySet());
    for (int i = Math.min(rows.size(), random.nextInt(most)); i > 0; i--) {
      Row gone = rows.remove(random.nextInt(rows.size()));
      visible.remove(gone);
      tx.delete(gone);
    }
    for (int i = random.nextInt(most); i > 0; i--) {
      Value[] row = model.newRow();
      visible.put(tx.insert(toRow(model, row)), row);
    }
  }

  private static Row toRow(RandomTable model, Value[] values) {
    Row.Builder row = model.table.row();
    Object[] objects = RandomTable.objects(values);
    for (int position = 0; position < objects.length; position++) {
      row.set(position, objects[position]);
    }
    return row.build();
  }
}
