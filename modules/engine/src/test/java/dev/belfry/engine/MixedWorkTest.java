package dev.belfry.engine;

import static dev.belfry.engine.Fixtures.ACCOUNTS;
import static dev.belfry.engine.Fixtures.BY_CENTS;
import static dev.belfry.engine.Fixtures.BY_CODE;
import static dev.belfry.engine.Fixtures.CENTS;
import static dev.belfry.engine.Fixtures.CODE;
import static dev.belfry.engine.Fixtures.ID;
import static dev.belfry.engine.Fixtures.account;
import static dev.belfry.engine.Fixtures.ids;
import static dev.belfry.testkit.support.Latches.awaitOrFail;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Column;
import dev.belfry.api.Index;
import dev.belfry.api.Isolation;
import dev.belfry.api.Loader;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Savepoint;
import dev.belfry.api.Scan;
import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import dev.belfry.testkit.support.TestSize;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Transactions that mix writes and loads with changes of definition. */
class MixedWorkTest extends EngineTestBase {
  private static final int ROWS = 5_100;

  private final List<String> steps = new ArrayList<>();
  private long lastId;

  @Test
  void indexBuiltBetweenTwoWritesToAnEmptyTableKeepsAllItsEntries() {
    restart("transaction_memory=1MB");
    db.write(tx -> {
      tx.drop(BY_CODE);
      LongStream.range(0, 2_000).forEach(id -> tx.insert(account(id)));
      tx.create(BY_CODE);
      tx.insert(account(-1));
    });
    assertThat(db.read(Fixtures::faults)).isEmpty();
  }

  @Test
  void indexThatIsMadeAnewShowsTheEarlierWritesOfARepeatableRead() {
    insert(1, 2);
    try (WriteTransaction tx = db.beginWrite(Isolation.REPEATABLE_READ)) {
      tx.delete(account(1));
      tx.insert(account(3));
      tx.drop(BY_CODE);
      tx.create(BY_CODE);
      assertThat(ids(tx, Scan.of(BY_CODE))).containsExactly(2L, 3L);
    }
  }

  @Test
  void snapshotTakenWhileANewTableCommitsHasNoneOfItsRows() throws Exception {
    db.write(tx -> tx.drop(ACCOUNTS));
    CountDownLatch checkpointing = new CountDownLatch(1);
    CountDownLatch resume = new CountDownLatch(1);
    try (WriteTransaction loading = begin();
        WriteTransaction reading = db.beginWrite(Isolation.REPEATABLE_READ)) {
      loading.create(ACCOUNTS);
      Fixtures.load(loading, LongStream.range(0, ROWS));
      disk.beforeNextFlush(path -> path.contains("log"), () -> {
        checkpointing.countDown();
        awaitOrFail(resume);
      });
      Future<?> commit = loading.commitAsync();
      awaitOrFail(checkpointing); // its tree is attached, and no record claims it yet
      assertThat(reading.tables()).isEmpty();
      resume.countDown();
      resultOf(commit);
      assertThat(ids(reading).size()).isZero();
    }
  }

  @Test
  void loadDoesNotTakeAKeyForOneThatStartsWithIt() {
    Table words = Table.builder("words").columns(CODE).primaryKey(CODE).build();
    db.createIfAbsent(words);
    db.write(tx -> tx.insert(words.row().set(CODE, "1x").build()));
    db.write(tx -> {
      try (Loader loader = tx.load(words)) {
        LongStream.range(0, ROWS)
            .forEach(id -> loader.add(words.row().set(CODE, "" + id).build()));
        assertThat(loader.finish()).isEqualTo(ROWS);
      }
    });
  }

  @ParameterizedTest
  @EnumSource(Isolation.class)
  void randomMixMatchesAModel(Isolation isolation) {
    restart("transaction_memory=1MB");
    for (int seed = 0; seed < Integer.getInteger("seeds", TestSize.of(3, 40)); seed++) {
      steps.clear();
      db.write(tx -> tx.drop(ACCOUNTS));
      db.createIfAbsent(ACCOUNTS, BY_CODE, BY_CENTS);
      SplittableRandom random = new SplittableRandom(seed);
      steps.add("seed " + seed);
      NavigableMap<Long, Long> model = new TreeMap<>();
      for (int round = 0; round < 2; round++) {
        try (WriteTransaction tx = db.beginWrite(isolation)) {
          model = mix(tx, model, random);
          tx.commit();
        }
        steps.add("commit");
        try (ReadTransaction tx = db.beginRead()) {
          assertHas(tx, model);
        }
      }
    }
  }

  private NavigableMap<Long, Long> mix(
      WriteTransaction tx, NavigableMap<Long, Long> committed, SplittableRandom random) {
    NavigableMap<Long, Long> model = committed;
    Savepoint savepoint = tx.savepoint();
    NavigableMap<Long, Long> saved = new TreeMap<>(model);
    for (int step = 0; step < 8; step++) {
      int kind = random.nextInt(12);
      steps.add("" + kind);
      if (kind == 10) {
        savepoint = tx.savepoint();
        saved = new TreeMap<>(model);
      } else if (kind == 11) {
        savepoint.rollback();
        model = new TreeMap<>(saved);
      } else {
        change(kind, tx, model, random);
      }
      if (random.nextInt(3) == 0) {
        assertHas(tx, model);
      }
    }
    return model;
  }

  private void change(
      int kind, WriteTransaction tx, Map<Long, Long> model, SplittableRandom random) {
    int count = random.nextBoolean() ? 5 : 1_200;
    List<Long> some = model.keySet().stream().limit(count).toList();
    switch (kind) {
      case 0, 1, 2 -> fresh(count, model).forEach(id -> tx.insert(account(id)));
      case 3 -> Fixtures.load(tx, fresh(ROWS, model));
      case 4 ->
        some.forEach(id -> tx.update(
            account(id),
            row -> row.toBuilder().set(CENTS, model.merge(id, 1L, Long::sum)).build()));
      case 5 -> {
        some.forEach(id -> tx.delete(account(id)));
        some.forEach(model::remove);
      }
      case 6, 7 -> {
        Index index = random.nextBoolean() ? BY_CODE : BY_CENTS;
        tx.drop(index);
        tx.create(index);
      }
      case 8 -> {
        tx.truncate(ACCOUNTS);
        model.clear();
      }
      default -> {
        Column<?> added = Column.timestamptz("added" + ++lastId);
        tx.addColumn(ACCOUNTS, random.nextBoolean() ? added : added.withDefaultNow());
      }
    }
  }

  private LongStream fresh(int count, Map<Long, Long> model) {
    long first = lastId;
    lastId += count;
    LongStream.range(first, lastId).forEach(id -> model.put(id, 100L));
    return LongStream.range(first, lastId);
  }

  private void assertHas(ReadTransaction tx, Map<Long, Long> model) {
    Map<Long, Long> found = new TreeMap<>();
    tx.scan(Scan.of(ACCOUNTS)).forEach(row -> found.put(row.get(ID), row.get(CENTS)));
    assertThat(found).as("after %s", steps).isEqualTo(model);
    assertThat(Fixtures.faults(tx)).as("after %s", steps).isEmpty();
  }
}
