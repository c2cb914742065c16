package dev.belfry.scan;

import static dev.belfry.testkit.support.Latches.awaitOrFail;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Aggregate;
import dev.belfry.api.Column;
import dev.belfry.api.Cursor;
import dev.belfry.api.Index;
import dev.belfry.api.Report;
import dev.belfry.api.Reservation;
import dev.belfry.api.Scan;
import dev.belfry.api.Settings;
import dev.belfry.spi.Plugin;
import dev.belfry.spi.codec.IndexLayout;
import dev.belfry.spi.codec.StoredRow;
import dev.belfry.spi.codec.TableLayout;
import dev.belfry.spi.index.IndexPlugin;
import dev.belfry.spi.index.Snapshot;
import dev.belfry.spi.index.Store;
import dev.belfry.spi.index.Update;
import dev.belfry.spi.scan.ScanPlugin;
import dev.belfry.testkit.SimulatedDisk;
import dev.belfry.testkit.support.UnboundedMemory;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.ServiceLoader;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** A table and one index in a real store, and a scanner with a real plugin. */
final class Fixture implements AutoCloseable, ScanControl {
  private static final long TABLE = 1;
  private static final long INDEX = 2;

  final Scanner scanner;
  final AtomicInteger leases = new AtomicInteger();
  final AtomicInteger closes = new AtomicInteger();
  volatile Runnable onCheck = () -> {};

  /** What only the last parallel run leads to. */
  volatile WeakReference<Runnable> lastRelease = new WeakReference<>(null);

  private final TableLayout table;
  private final IndexLayout index;
  private final Store store;
  private Snapshot snapshot;
  private Update update;
  private long commitNumber;

  Fixture(Index definition, String indexPlugin, String scanPlugin, Settings settings) {
    table = TableLayout.of(definition.table());
    index = definition.isPrimary() ? null : IndexLayout.of(definition);
    store = plugin(IndexPlugin.class, indexPlugin).create(new SimulatedDisk(1).root(), settings);
    snapshot = store.snapshot();
    ScanPlugin plugin = plugin(ScanPlugin.class, scanPlugin);
    scanner = new Scanner(settings, () -> {
      leases.incrementAndGet();
      Runnable release = leases::decrementAndGet;
      lastRelease = new WeakReference<>(release);
      return new ScanLease(plugin, release);
    });
  }

  static <P extends Plugin> P plugin(Class<P> slot, String name) {
    return ServiceLoader.load(slot).stream()
        .map(ServiceLoader.Provider::get)
        .filter(plugin -> plugin.name().equals(name))
        .findFirst()
        .orElseThrow();
  }

  /** Commits whatever {@code writes} inserts and deletes. */
  Fixture write(Consumer<Fixture> writes) {
    update = store.update(++commitNumber);
    writes.accept(this);
    snapshot.close();
    snapshot = update.finish();
    return this;
  }

  /** Makes commits on another thread, which scans see only after {@link #catchUp}. */
  CompletableFuture<Void> writeBeside(List<Consumer<Fixture>> commits) {
    return CompletableFuture.runAsync(() -> {
      for (int i = 0; i < commits.size(); i++) {
        update = store.update(++commitNumber);
        commits.get(i).accept(this);
        update.finish().close();
      }
    });
  }

  void catchUp() {
    snapshot.close();
    snapshot = store.snapshot();
  }

  /** The first value is also the row id. */
  void insert(Object... values) {
    insert(row(values));
  }

  void insert(StoredRow row) {
    update.put(TABLE, row.key(), row.value());
    if (index != null) {
      update.put(INDEX, index.key(row), index.value(row));
    }
  }

  void delete(Object... values) {
    StoredRow row = row(values);
    update.delete(TABLE, row.key());
    update.delete(INDEX, index.key(row));
  }

  void deleteFromTableOnly(Object... values) {
    update.delete(TABLE, row(values).key());
  }

  StoredRow row(Object... values) {
    return new StoredRow(
        table, table.key(values, ((Number) values[0]).longValue()), table.value(values));
  }

  ScanTarget target(Scan scan) {
    return scan.index().isPrimary()
        ? ScanTarget.of(table, snapshot.tree(TABLE))
        : new ScanTarget(table, snapshot.tree(TABLE), index, snapshot.tree(INDEX));
  }

  Cursor open(Scan scan) {
    return scanner.open(target(scan), scan, this, closes::incrementAndGet);
  }

  List<Object> aggregate(Scan scan, Aggregate<?>... aggregates) {
    return scanner.aggregate(target(scan), scan, this, List.of(aggregates));
  }

  List<List<Object>> group(Scan scan, Column<?> by, Aggregate<?>... aggregates) {
    return scanner.group(target(scan), scan, this, List.of(by), List.of(aggregates));
  }

  Report explain(Scan scan) {
    return scanner.explain(target(scan), scan, this).summary();
  }

  /** Closes a cursor whose worker waits for {@code resume}, and then lets that worker go. */
  void assertClosingWaitsFor(CountDownLatch resume, Cursor cursor) throws InterruptedException {
    Thread closer = new Thread(cursor::close);
    closer.start();
    awaitOrFail("closing waits", () -> closer.getState() == Thread.State.WAITING);
    assertThat(closes).hasValue(0);
    resume.countDown();
    closer.join();
    assertThat(closes).hasValue(1);
  }

  static boolean inPool() {
    return Thread.currentThread().getName().startsWith("belfry-scan-");
  }

  @Override
  public void check() {
    onCheck.run();
  }

  @Override
  public Reservation reserve(String purpose) {
    return new UnboundedMemory().reserve(purpose);
  }

  @Override
  public int forcedWorkers() {
    return 0;
  }

  @Override
  public void close() {
    scanner.close();
    snapshot.close();
    store.close();
  }
}
