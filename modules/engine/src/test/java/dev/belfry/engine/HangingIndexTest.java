package dev.belfry.engine;

import static dev.belfry.engine.Fixtures.ACCOUNTS;
import static dev.belfry.engine.Fixtures.account;
import static dev.belfry.engine.Fixtures.assertFails;
import static dev.belfry.testkit.support.Latches.awaitOrFail;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.reflect.Reflection;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.belfry.api.Belfry;
import dev.belfry.api.Database;
import dev.belfry.api.Isolation;
import dev.belfry.api.Settings;
import dev.belfry.api.SqlState;
import dev.belfry.api.WriteTransaction;
import dev.belfry.slots.Plugins;
import dev.belfry.spi.index.IndexPlugin;
import dev.belfry.spi.index.Store;
import dev.belfry.spi.io.Directory;
import dev.belfry.testkit.SimulatedDisk;
import java.lang.reflect.InvocationTargetException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An index plugin stops in one of its calls, and ignores interrupts. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class HangingIndexTest {
  /** The shortest that there is. */
  private static final Duration TIMEOUT = Duration.ofSeconds(1);

  private final SimulatedDisk disk = new SimulatedDisk(1);
  private final Plugins plugins = EngineProvider.discoverPlugins();
  private final IndexPlugin nbtree = plugins.find(IndexPlugin.class, "nbtree").orElseThrow();
  private final CountDownLatch hanging = new CountDownLatch(1);
  private final CountDownLatch resume = new CountDownLatch(1);
  private volatile String hangsIn = "";
  private Belfry belfry;
  private Database db;

  @BeforeEach
  void createData() {
    plugins.add(new HangingPlugin());
    open();
    db.createIfAbsent(ACCOUNTS);
    db.write(tx -> tx.insert(account(1)));
  }

  @AfterEach
  void close() {
    resume.countDown();
    belfry.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"create", "build", "update", "ensureRoom", "checkpoint", "snapshot"})
  void swapFailsAndTheOldPluginServes(String call) {
    hangsIn = call;
    assertThat(assertFails(SqlState.WRONG_STATE, this::swap))
        .hasMessageContainingAll("\"hanging\" made no progress", "\"nbtree\" keeps serving");
    db.write(tx -> tx.insert(account(2)));
    belfry.management().checkpoint();
    assertRestartFinds(1L, 2L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"update", "ensureRoom"})
  void commitsAreRefusedAndReadsGoOn(String call) {
    swap();
    hangsIn = call;
    CompletableFuture<Void> stuck = insertAsync(2);
    awaitOrFail(hanging);
    assertThat(assertFails(SqlState.IO_ERROR, () -> db.write(tx -> tx.insert(account(3)))))
        .hasMessageContainingAll("made no progress", "Nothing was committed");
    assertThatThrownBy(stuck::join).hasMessageContaining("Nothing was committed");
    assertThat(db.<List<Long>>read(Fixtures::ids)).containsExactly(1L);
    assertRestartFinds(1L);
  }

  @Test
  void swapThatIsTriedAfterAHangDoesNotHoldUpClosing() {
    swap();
    hangsIn = "update";
    assertThatThrownBy(insertAsync(2)::join).hasMessageContaining("Nothing was committed");
    assertThat(CompletableFuture.runAsync(() -> belfry.management().usePlugin("index", "nbtree")))
        .failsWithin(Duration.ofSeconds(30))
        .withThrowableThat()
        .withMessageContaining("made no progress");
    assertRestartFinds(1L);
  }

  @Test
  void commitOfABuiltTreeIsRefusedToo() {
    swap();
    try (WriteTransaction tx = db.beginWrite(Isolation.READ_COMMITTED)) {
      tx.truncate(ACCOUNTS);
      Fixtures.load(tx, LongStream.range(2, 6_000));
      tx.insert(account(0));
      hangsIn = "ensureRoom";
      assertFails(SqlState.IO_ERROR, tx::commit);
    }
    assertRestartFinds(1L);
  }

  @Test
  void checkpointStopsWritesAndLosesNothing() {
    swap();
    db.write(tx -> tx.insert(account(2)));
    hangsIn = "checkpoint";
    assertFails(SqlState.WRONG_STATE, belfry.management()::checkpoint);
    assertFails(SqlState.IO_ERROR, () -> db.write(tx -> tx.insert(account(3))));
    assertRestartFinds(1L, 2L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"open", "metadata"})
  void openingFailsAndFreesTheDirectory(String call) {
    swap();
    belfry.close();
    hangsIn = call;
    assertThat(assertFails(SqlState.WRONG_STATE, this::open)).hasMessageContaining("no progress");
    assertRestartFinds(1L);
  }

  @Test
  void closingEnds() {
    swap();
    hangsIn = "close";
    assertRestartFinds(1L);
  }

  @Test
  void slowDiskIsNoHang() {
    disk.beforeNextFlush(
        path -> path.startsWith("index-"),
        () -> Uninterruptibles.sleepUninterruptibly(TIMEOUT.multipliedBy(2)));
    belfry.management().checkpoint();
    db.write(tx -> tx.insert(account(2)));
    assertRestartFinds(1L, 2L);
  }

  private void open() {
    Settings settings = Settings.defaults().with("belfry.plugin_timeout", "0");
    belfry = Engine.open(disk.root(), settings, plugins);
    db = belfry.database("belfry");
  }

  private void swap() {
    belfry.management().usePlugin("index", "hanging");
  }

  private CompletableFuture<Void> insertAsync(long id) {
    WriteTransaction tx = db.openSession().beginWrite(Isolation.READ_COMMITTED);
    tx.insert(account(id));
    return tx.commitAsync();
  }

  private void assertRestartFinds(Long... ids) {
    belfry.close();
    hangsIn = "";
    open();
    assertThat(db.<List<Long>>read(Fixtures::ids)).containsExactly(ids);
  }

  private void enter(String call) {
    if (call.equals(hangsIn)) {
      hanging.countDown();
      Uninterruptibles.awaitUninterruptibly(resume);
    }
  }

  private final class HangingPlugin implements IndexPlugin {
    @Override
    public String name() {
      return "hanging";
    }

    @Override
    public Store create(Directory directory, Settings settings) {
      enter("create");
      return hangingIn(nbtree.create(directory, settings));
    }

    @Override
    public Store open(Directory directory, Settings settings) {
      enter("open");
      return hangingIn(nbtree.open(directory, settings));
    }

    private Store hangingIn(Store store) {
      return Reflection.newProxy(Store.class, (proxy, method, arguments) -> {
        enter(method.getName());
        try {
          return method.invoke(store, arguments);
        } catch (InvocationTargetException e) {
          throw e.getCause();
        }
      });
    }
  }
}
