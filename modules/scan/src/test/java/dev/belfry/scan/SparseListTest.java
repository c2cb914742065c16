package dev.belfry.scan;

import static dev.belfry.scan.Fixture.inPool;
import static dev.belfry.testkit.support.Latches.awaitOrFail;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.belfry.api.Aggregate;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Column;
import dev.belfry.api.Cursor;
import dev.belfry.api.Scan;
import dev.belfry.api.Settings;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** How a list of keys that workers share ends: by a limit, a failure, a cancel or a close. */
class SparseListTest {
  private static final int KEYS = 600;
  private static final int KEYS_APART = 20;
  private static final Column<Integer> ID = Column.int4("id");
  private static final Table TABLE =
      Table.builder("t").columns(ID).primaryKey(ID).build();
  private static final Scan LIST = Scan.of(TABLE)
      .where(ID.in(IntStream.range(0, KEYS).mapToObj(i -> i * KEYS_APART).toList()));

  private static Fixture fixture;

  @BeforeAll
  static void fill() {
    Settings settings = Settings.of(Map.of(
        "belfry.nbtree_page_entries", "4",
        "belfry.scan_parallel_threshold", "1",
        "belfry.scan_queue_leaves", "1",
        "belfry.scan_threads", "1"));
    fixture = new Fixture(TABLE.primaryIndex(), "nbtree", "partition", settings)
        .write(rows -> IntStream.range(0, KEYS * KEYS_APART).forEach(id -> rows.insert(id)));
  }

  @AfterAll
  static void close() {
    fixture.close();
  }

  @BeforeEach
  void workersShareTheList() {
    assumeTrue(Runtime.getRuntime().availableProcessors() > 1);
    fixture.onCheck = () -> {};
    fixture.closes.set(0);
    assertThat(fixture.explain(LIST).get(0, "coordinator")).isEqualTo("list");
  }

  @Test
  void batchesWithoutARowHoldUpNeitherTheOrderNorALimit() {
    Scan ends = LIST.backward().filter(row -> row.get(ID) < 50 || row.get(ID) > 11_950);
    assertThat(ids(ends)).containsExactly(11_980, 11_960, 40, 20, 0);
    assertThat(ids(ends.limit(3))).containsExactly(11_980, 11_960, 40);
    assertThat(ids(ends.limit(3).parallel(2))).containsExactly(11_980, 11_960, 40);
    assertThat(fixture.aggregate(ends.limit(3), Aggregate.min(ID))).containsExactly(40);
  }

  @Test
  void whatAWorkerThrowsReachesTheCallerInsteadOfAShortResult() {
    CountDownLatch helped = new CountDownLatch(1);
    RuntimeException fault = new IllegalStateException("in the user's function");
    Cursor cursor = fixture.open(LIST.filter(row -> {
      if (inPool()) {
        helped.countDown();
        throw fault;
      }
      awaitOrFail(helped);
      return true;
    }));
    assertThatThrownBy(cursor::toList).isSameAs(fault);
    assertThat(fixture.closes).hasValue(1);
  }

  @Test
  void aCancelStopsEveryWorkerWithinABatch() {
    AtomicInteger checks = new AtomicInteger();
    fixture.onCheck = () -> {
      if (checks.incrementAndGet() > 4) {
        throw new BelfryException(SqlState.CANCELLED, "cancelled");
      }
    };
    assertThatThrownBy(() -> fixture.aggregate(LIST, Aggregate.count())).hasMessage("cancelled");
    assertThat(checks).hasValueLessThanOrEqualTo(4 + 2);
  }

  @Test
  void closingWaitsForAWorkersBatchAndStartsNoOther() throws Exception {
    CountDownLatch reading = new CountDownLatch(1);
    CountDownLatch resume = new CountDownLatch(1);
    AtomicInteger readInPool = new AtomicInteger();
    Cursor cursor = fixture.open(LIST.unordered().filter(row -> {
      if (inPool()) {
        readInPool.incrementAndGet();
        reading.countDown();
        awaitOrFail(resume);
        return false;
      }
      awaitOrFail(reading);
      return true;
    }));
    assertThat(cursor.next()).isTrue();
    fixture.assertClosingWaitsFor(resume, cursor);
    assertThat(readInPool).hasValue(64);
  }

  private static List<Integer> ids(Scan scan) {
    return fixture.open(scan).toList().stream().map(row -> row.get(ID)).toList();
  }
}
