package dev.belfry.engine;

import static dev.belfry.engine.Fixtures.ACCOUNTS;
import static dev.belfry.engine.Fixtures.account;
import static dev.belfry.engine.Fixtures.assertFails;
import static dev.belfry.testkit.support.Latches.awaitOrFail;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Belfry;
import dev.belfry.api.Cursor;
import dev.belfry.api.Database;
import dev.belfry.api.Isolation;
import dev.belfry.api.Listener;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Scan;
import dev.belfry.api.Session;
import dev.belfry.api.Settings;
import dev.belfry.api.SqlState;
import dev.belfry.api.Transactional;
import dev.belfry.api.WriteTransaction;
import dev.belfry.slots.Origin;
import dev.belfry.slots.Plugins;
import dev.belfry.spi.index.IndexPlugin;
import dev.belfry.spi.index.Store;
import dev.belfry.spi.io.Directory;
import dev.belfry.testkit.SimulatedDisk;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The index plugin leaves, returns and misbehaves under open sessions. */
class IndexSlotTest {
  private final SimulatedDisk disk = new SimulatedDisk(1);
  private final Plugins plugins = EngineProvider.discoverPlugins();
  private final IndexPlugin nbtree = plugins.find(IndexPlugin.class, "nbtree").orElseThrow();
  private Belfry belfry;
  private Database db;

  @BeforeEach
  void open() {
    plugins.remove(nbtree);
    plugins.add(nbtree, new Origin("trees", "1.0.0"));
    belfry =
        Engine.open(disk.root(), Settings.defaults().with("belfry.plugin_timeout", "2s"), plugins);
    db = belfry.database("belfry");
    db.createIfAbsent(ACCOUNTS);
    db.write(tx -> tx.insert(account(1)));
  }

  @AfterEach
  void close() {
    belfry.close();
    assertThat(disk.openFiles()).isZero();
  }

  @Test
  void sessionsAndListenersOutliveThePlugin() {
    try (Session session = db.openSession();
        Listener listener = db.listen("news")) {
      plugins.remove(nbtree);
      assertThat(assertFails(SqlState.PLUGIN_UNAVAILABLE, () -> session.read(Fixtures::ids)))
          .hasMessageContaining("dev.belfry.nbtree");
      assertThat(states("nbtree")).containsExactly("missing");
      assertThat(belfry.management().status().toString()).contains("waiting: the data in");
      belfry.database("belfry").write(tx -> tx.publish("news", "still here"));
      assertThat(listener.poll(Duration.ofSeconds(30))).hasSize(1);

      plugins.add(nbtree);
      session.write(tx -> tx.insert(account(2)));
      assertThat(idsIn(session)).containsExactly(1L, 2L);
    }
  }

  @Test
  void stragglersGetARetryableErrorAndCommitNothing() {
    db.write(tx -> Fixtures.load(tx, LongStream.range(10, 20_000)));
    try (WriteTransaction writer = db.beginWrite(Isolation.READ_COMMITTED);
        ReadTransaction reader = db.beginRead();
        Cursor cursor = reader.scan(Scan.of(ACCOUNTS))) {
      writer.insert(account(2));
      assertThat(cursor.next()).isTrue();
      plugins.remove(nbtree);
      plugins.add(nbtree);
      assertFails(SqlState.PLUGIN_UNAVAILABLE, () -> reader.get(ACCOUNTS, 1L));
      assertFails(SqlState.PLUGIN_UNAVAILABLE, cursor::toList);
      assertFails(SqlState.PLUGIN_UNAVAILABLE, writer::commit);
    }
    db.write(tx -> tx.insert(account(2)));
    assertThat(db.<List<String>>read(Fixtures::faults)).isEmpty();
  }

  @Test
  void newVersionTakesOverOnce() {
    AtomicInteger opens = new AtomicInteger();
    plugins.add(variant("nbtree", opens::incrementAndGet), new Origin("trees", "1.10.0"));
    assertThat(states("nbtree")).containsExactly("in use", "hidden");
    plugins.remove(nbtree);
    assertThat(opens).hasValue(1);
    assertThat(idsIn(db)).containsExactly(1L);
  }

  @Test
  void olderVersionAndStrangerOfTheSameNameStayOut() {
    AtomicInteger opens = new AtomicInteger();
    plugins.add(variant("nbtree", opens::incrementAndGet), new Origin("trees", "0.9.0"));
    plugins.add(variant("nbtree", opens::incrementAndGet), new Origin("other", "2.0.0"));
    assertThat(states("nbtree")).containsExactly("in use", "hidden", "hidden");
    assertThat(opens).hasValue(0);
  }

  @Test
  void newVersionThatThrowsLeavesTheOldServing() {
    plugins.add(variant("nbtree", IndexSlotTest::breakDown), new Origin("trees", "2.0.0"));
    assertThat(states("nbtree")).containsExactly("failed", "in use");
    assertThat(idsIn(db)).containsExactly(1L);
  }

  @Test
  void newVersionThatThrowsIsPassedOverAtTheNextStart() {
    belfry.close();
    plugins.add(variant("nbtree", IndexSlotTest::breakDown), new Origin("trees", "2.0.0"));
    belfry = Engine.open(disk.root(), Settings.defaults(), plugins);
    assertThat(states("nbtree")).containsExactly("failed", "in use");
    assertThat(idsIn(belfry.database("belfry"))).containsExactly(1L);
  }

  @Test
  void whenEveryVersionThrowsTheStartFailsAndNoneIsBlamed() {
    belfry.close();
    plugins.remove(nbtree);
    plugins.add(variant("nbtree", IndexSlotTest::breakDown), new Origin("trees", "2.0.0"));
    plugins.add(variant("nbtree", IndexSlotTest::breakDown), new Origin("trees", "3.0.0"));
    assertThat(assertFails(
            SqlState.INTERNAL_ERROR, () -> Engine.open(disk.root(), Settings.defaults(), plugins)))
        .hasMessageContaining("a/Missing");
    assertThat(plugins.named(IndexPlugin.class, "nbtree"))
        .allMatch(plugin -> plugins.failure(plugin).isEmpty());
  }

  @Test
  void chosenPluginThatThrowsOrHangsLeavesTheOldServing() {
    CountDownLatch resume = new CountDownLatch(1);
    plugins.add(variant("broken", IndexSlotTest::breakDown));
    plugins.add(variant("stuck", () -> {
      awaitOrFail(resume);
      breakDown();
    }));
    assertThat(assertFails(
            SqlState.INTERNAL_ERROR, () -> belfry.management().usePlugin("index", "broken")))
        .hasMessageContainingAll("a/Missing", "\"nbtree\" keeps serving");
    assertThat(assertFails(
            SqlState.WRONG_STATE, () -> belfry.management().usePlugin("index", "stuck")))
        .hasMessageContainingAll("no progress", "\"nbtree\" keeps serving");
    resume.countDown();
    db.write(tx -> tx.insert(account(2)));
    assertThat(idsIn(db)).containsExactly(1L, 2L);
  }

  @Test
  void swapEndsWhenItsTargetLeaves() {
    IndexPlugin leaving = variant("leaving", () -> {});
    plugins.add(leaving);
    assertFails(
        SqlState.PLUGIN_UNAVAILABLE,
        () -> belfry.management().usePlugin("index", "leaving", share -> plugins.remove(leaving)));
    assertThat(belfry.management().pluginInUse("index")).isEqualTo("nbtree");
  }

  private static List<Long> idsIn(Transactional source) {
    return source.read(Fixtures::ids);
  }

  private List<Object> states(String plugin) {
    return belfry.management().plugins().rows().stream()
        .filter(row -> row.get(1).equals(plugin))
        .map(row -> row.get(2))
        .toList();
  }

  private static void breakDown() {
    throw new NoClassDefFoundError("a/Missing");
  }

  private IndexPlugin variant(String name, Runnable first) {
    return new IndexPlugin() {
      @Override
      public String name() {
        return name;
      }

      @Override
      public Store create(Directory directory, Settings settings) {
        first.run();
        return nbtree.create(directory, settings);
      }

      @Override
      public Store open(Directory directory, Settings settings) {
        first.run();
        return nbtree.open(directory, settings);
      }
    };
  }
}
