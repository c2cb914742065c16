package dev.belfry.engine;

import static dev.belfry.engine.Fixtures.ACCOUNTS;
import static dev.belfry.engine.Fixtures.account;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.api.ChangeTracker;
import dev.belfry.api.Loader;
import dev.belfry.api.Session;
import dev.belfry.api.TrackedChanges;
import dev.belfry.api.WriteTransaction;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The net changes between snapshots, and transactions on those. */
class ChangeTrackerTest extends EngineTestBase {

  private final AtomicInteger signals = new AtomicInteger();
  private ChangeTracker tracker;
  private long oid;

  @BeforeEach
  void track() {
    db.createIfAbsent(ACCOUNTS);
    insert(1, 2);
    oid = db.read(tx -> tx.oidOf(ACCOUNTS));
    tracker = db.track(signals::incrementAndGet);
    tracker.watch(oid);
    tracker.take().close();
  }

  @Test
  void givesTheNetChangeOfSeveralCommitsAfterOneSignal() {
    insert(3, 4);
    db.write(tx -> {
      tx.delete(account(1));
      tx.delete(account(3));
      tx.upsert(account(2));
    });
    assertThat(signals).hasValue(1);
    assertThat(take()).containsExactlyInAnyOrder("-1", "+4");
    tracker.unwatch(oid);
    insert(5);
    assertThat(signals).hasValue(1);
  }

  @Test
  void tellsTheRowsOfALoadButNotThoseOfATruncation() {
    db.write(tx -> {
      try (Loader loader = tx.load(ACCOUNTS)) {
        LongStream.range(10, 5010).forEach(id -> loader.add(account(id)));
        loader.finish();
      }
    });
    assertThat(take()).hasSize(5000);
    db.write(tx -> tx.truncate(ACCOUNTS));
    assertThat(take()).containsExactly("unknown");
  }

  @Test
  void transactionAtASnapshotSeesNothingLaterAndCannotCommit() {
    try (TrackedChanges changes = tracker.take();
        Session session = db.openSession()) {
      db.write(tx -> tx.drop(ACCOUNTS));
      WriteTransaction earlier = session.beginAt(changes.snapshot());
      assertThat(earlier.get(ACCOUNTS, 1L)).isPresent();
      assertThatThrownBy(earlier::commit).hasMessageContaining("cannot commit");
    }
  }

  private List<String> take() {
    List<String> rows = new ArrayList<>();
    try (TrackedChanges changes = tracker.take()) {
      assertThat(changes.tables()).containsExactly(oid);
      return changes.read(oid, row -> rows.add("-" + row.get(0)), row -> rows.add("+" + row.get(0)))
          ? rows
          : List.of("unknown");
    }
  }
}
