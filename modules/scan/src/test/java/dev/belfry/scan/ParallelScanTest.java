package dev.belfry.scan;

import static dev.belfry.scan.Fixture.inPool;
import static dev.belfry.testkit.support.Latches.awaitOrFail;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.api.Aggregate;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Column;
import dev.belfry.api.Cursor;
import dev.belfry.api.Report;
import dev.belfry.api.Row;
import dev.belfry.api.Scan;
import dev.belfry.api.Settings;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How parallel scans end: with full queues, a full pool, failures, cancels and early closes. */
class ParallelScanTest {
  private static final int ROWS = 2000;
  private static final Column<Integer> ID = Column.int4("id");
  private static final Table TABLE =
      Table.builder("t").columns(ID).primaryKey(ID).build();
  private static final Scan ALL = Scan.of(TABLE).parallel(3);

  /** P8 to P11. The caller's first leaf yields no row, so it seizes again without draining. */
  @Test
  void theCallerMakesAScheduledDescentWhileTheWorkersOutputIsFull() {
    try (Fixture fixture = fixture("handoff")) {
      Thread caller = Thread.currentThread();
      int firstOfLeaf2 = firstOfSecondLeaf(fixture);
      CountDownLatch callerHasLeaf1 = new CountDownLatch(1);
      AtomicReference<Thread> worker = new AtomicReference<>();
      fixture.onCheck = () -> {
        if (!Thread.currentThread().equals(caller)) {
          awaitOrFail(callerHasLeaf1);
        }
      };
      Scan scan = Scan.of(TABLE)
          .parallel(2)
          .unordered()
          .where(ID.in(firstOfLeaf2 - 1, firstOfLeaf2, 1000, 1900))
          .filter(row -> {
            if (row.get(ID) == firstOfLeaf2 - 1) { // step 1
              callerHasLeaf1.countDown();
              awaitOrFail(
                  "the worker has filled its queue and given its thread back",
                  () -> worker.get() != null
                      && worker.get().getState() == Thread.State.TIMED_WAITING);
              return false; // on to step 4
            }
            if (row.get(ID) == firstOfLeaf2) { // step 2: the descent to 1000 is scheduled by now
              worker.set(Thread.currentThread());
            }
            if (row.get(ID) == 1000) { // step 5
              assertThat(Thread.currentThread()).isSameAs(caller);
            }
            return true;
          });
      assertThat(ids(fixture.open(scan))).containsExactlyInAnyOrder(firstOfLeaf2, 1000, 1900);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"handoff", "partition"})
  void aScanFinishesWhileThePoolIsFull(String plugin) throws Exception { // P13
    try (Fixture fixture = fixture(plugin)) {
      CountDownLatch poolTaken = new CountDownLatch(1);
      CountDownLatch resume = new CountDownLatch(1);
      Scan hog = ALL.filter(row -> {
        if (inPool()) {
          poolTaken.countDown();
        }
        awaitOrFail(resume);
        return true;
      });
      CompletableFuture<List<Object>> counted =
          CompletableFuture.supplyAsync(() -> fixture.aggregate(hog, Aggregate.count()));
      awaitOrFail(poolTaken);
      assertThat(ids(fixture.open(ALL)))
          .isEqualTo(IntStream.range(0, ROWS).boxed().toList());
      assertThat(fixture.aggregate(ALL, Aggregate.count())).containsExactly((long) ROWS);
      resume.countDown();
      assertThat(counted.get(30, SECONDS)).containsExactly((long) ROWS);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"handoff", "partition"})
  void anIdleCursorHoldsNoThreadAndFewRows(String plugin) {
    try (Fixture fixture = fixture(plugin)) {
      AtomicInteger read = new AtomicInteger();
      Cursor idle = fixture.open(ALL.filter(row -> read.incrementAndGet() > 0));
      assertThat(idle.next()).isTrue();
      CountDownLatch helped = new CountDownLatch(1);
      fixture.aggregate(ALL.filter(row -> meet(helped)), Aggregate.count()); // needs the one thread
      assertThat(read).hasValueLessThanOrEqualTo(4 * 8);
      idle.close();
      idle.close();
      assertThat(fixture.closes).hasValue(1);
      assertThat(fixture.leases).hasValue(0);
      assertThatThrownBy(idle::next).isInstanceOf(BelfryException.class);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"handoff", "partition"})
  void whatAWorkerThrowsReachesTheCallerAndEndsTheScan(String plugin) { // P12
    try (Fixture fixture = fixture(plugin)) {
      CountDownLatch helped = new CountDownLatch(1);
      RuntimeException fault = new IllegalStateException("in the user's function");
      Cursor cursor = fixture.open(ALL.filter(row -> {
        if (meet(helped) && inPool()) {
          throw fault;
        }
        return true;
      }));
      assertThatThrownBy(cursor::toList).isSameAs(fault);
      assertThat(fixture.closes).hasValue(1);
      assertThat(fixture.leases).hasValue(0);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"handoff", "partition"})
  void aCancelStopsEveryWorkerWithinALeaf(String plugin) { // P12
    try (Fixture fixture = fixture(plugin)) {
      for (int workers : new int[] {1, 3}) {
        AtomicInteger checks = new AtomicInteger();
        fixture.onCheck = () -> {
          if (checks.incrementAndGet() > 10) {
            throw new BelfryException(SqlState.CANCELLED, "cancelled");
          }
        };
        assertThatThrownBy(() -> fixture.aggregate(ALL.parallel(workers), Aggregate.count()))
            .hasMessage("cancelled");
        assertThat(checks).hasValueLessThanOrEqualTo(10 + workers);
        assertThat(fixture.leases).hasValue(0);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"handoff", "partition"})
  void closingWaitsForAWorkerThatIsStillOnALeaf(String plugin) throws Exception { // P12
    try (Fixture fixture = fixture(plugin)) {
      CountDownLatch reading = new CountDownLatch(1);
      CountDownLatch resume = new CountDownLatch(1);
      Cursor cursor = fixture.open(ALL.unordered().filter(row -> {
        if (meet(reading) && inPool()) {
          awaitOrFail(resume);
        }
        return true;
      }));
      assertThat(cursor.next()).isTrue();
      fixture.assertClosingWaitsFor(resume, cursor);
    }
  }

  @Test
  void anOpenScanOutlivesThePool() {
    try (Fixture fixture = fixture("partition")) {
      Cursor cursor = fixture.open(ALL);
      assertThat(cursor.next()).isTrue();
      fixture.scanner.close();
      assertThat(ids(cursor)).isEqualTo(IntStream.range(1, ROWS).boxed().toList());
    }
  }

  @Test
  void explainingGivesEachWorkersShareAndSmallScansStaySerial() {
    try (Fixture fixture = fixture("partition")) {
      Report shares = fixture.scanner.explain(fixture.target(ALL), ALL, fixture).workers();
      assertThat(shares.rows()).hasSize(3);
      assertThat(
              IntStream.range(0, 3).mapToLong(i -> (Long) shares.get(i, "rows")).sum())
          .isEqualTo(ROWS);
      assertThat(fixture.explain(ALL).get(0, "coordinator")).isEqualTo("partition");
      assertThat(fixture.explain(ALL.parallel(0).filter(row -> true)).get(0, "coordinator"))
          .isEqualTo("serial");
    }
  }

  /** Holds the caller back until the pool's thread has come here too. */
  @Test
  void anExhaustedCursorKeepsNoneOfItsWorkersBatches() {
    try (Fixture fixture = fixture("partition")) {
      Cursor cursor = fixture.open(ALL);
      assertThat(fixture.lastRelease.get()).isNotNull();
      assertThat(ids(cursor)).hasSize(ROWS);
      awaitOrFail("its run is collected", () -> {
        System.gc();
        return fixture.lastRelease.get() == null;
      });
      assertThat(cursor.next()).isFalse();
    }
  }

  private static boolean meet(CountDownLatch helped) {
    if (inPool()) {
      helped.countDown();
    }
    awaitOrFail(helped);
    return true;
  }

  private static int firstOfSecondLeaf(Fixture fixture) {
    try (var leaf = fixture.target(ALL).tableTree().cursor()) {
      leaf.seek(new byte[0], 0);
      return leaf.count();
    }
  }

  private static List<Integer> ids(Cursor cursor) {
    return cursor.toList().stream().map((Row row) -> row.get(ID)).toList();
  }

  private static Fixture fixture(String plugin) {
    Settings settings = Settings.of(Map.of(
        "belfry.memory_leaf_entries",
        "8",
        "belfry.scan_queue_leaves",
        "1",
        "belfry.scan_threads",
        "1"));
    return new Fixture(TABLE.primaryIndex(), "memory", plugin, settings)
        .write(writes -> IntStream.range(0, ROWS).forEach(id -> writes.insert(id)));
  }
}
