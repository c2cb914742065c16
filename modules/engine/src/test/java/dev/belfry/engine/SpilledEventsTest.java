package dev.belfry.engine;

import static dev.belfry.engine.Fixtures.ACCOUNTS;
import static dev.belfry.engine.Fixtures.ID;
import static dev.belfry.engine.Fixtures.account;
import static dev.belfry.engine.Fixtures.assertFails;
import static dev.belfry.testkit.support.Latches.awaitOrFail;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Channel;
import dev.belfry.api.Feed;
import dev.belfry.api.Listener;
import dev.belfry.api.Notification;
import dev.belfry.api.Retention;
import dev.belfry.api.Savepoint;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Feeds of transactions whose events spill, which here they do after a few hundred. */
class SpilledEventsTest extends ChannelTestBase {
  private static final String[] LITTLE_MEMORY = {
    "notify_transaction_size=64kB", "transaction_memory=1MB"
  };
  private static final Channel CHANGES = Channel.feed("changes", ACCOUNTS);
  private static final int ROWS = 3_000;

  @BeforeEach
  void createFeed() {
    restart(LITTLE_MEMORY);
    db.createIfAbsent(CHANGES);
  }

  @Test
  void everyKindOfListenerGetsThemAllInOrderAndTheFileThenGoes() {
    db.createIfAbsent(Channel.feed("plain", ACCOUNTS).retain(Retention.none()));
    insert(0);
    List<String> expected = new ArrayList<>();
    try (Listener listener = db.listen("plain", "bell");
        Listener idle = db.listen("other");
        Listener replaying = db.listenFrom("changes", 1);
        Feed feed = db.openFeed("changes")) {
      db.write(tx -> {
        for (long id = 1; id <= ROWS; id++) {
          tx.insert(account(id));
          expected.add(insertOf(id));
          if (id % 1000 == 0) {
            Savepoint savepoint = tx.savepoint();
            LongStream.range(1, 700).forEach(undone -> tx.delete(account(undone)));
            tx.publish("bell", "undone");
            savepoint.rollback();
            tx.publish("bell", "at " + id);
            expected.add("at " + id);
          }
        }
      });
      assertThat(eventFiles()).isOne();

      List<Notification> got = new ArrayList<>(listener.drain(1));
      got.addAll(listener.drain(777));
      got.addAll(drain(listener));
      assertThat(got).map(Notification::payload).isEqualTo(expected);
      assertThat(feed.poll(PATIENCE)).hasSize(ROWS);
      assertIsOneCommit(drain(replaying), 2, ROWS);
      awaitOrFail("the file to go", () -> eventFiles() == 0);
      assertThat(idle.drain(1)).isEmpty();
    }
    insert(-1);
    crashAndRestart();
    assertThat(replay("changes", ROWS))
        .containsExactly(ROWS + 1 + " " + insertOf(ROWS), ROWS + 2 + " " + insertOf(-1));
  }

  @Test
  void rollbackDeletesTheFileAndAnnouncesNothing() {
    try (WriteTransaction tx = begin()) {
      Savepoint savepoint = tx.savepoint();
      Fixtures.load(tx, LongStream.range(0, ROWS));
      assertThat(eventFiles()).isOne();
      savepoint.rollback();
      tx.insert(account(1));
      tx.commit();
    }
    assertThat(eventFiles()).isZero();
    assertThat(replay("changes", 0)).containsExactly("1 " + insertOf(1));
  }

  @Test
  void otherCommitsOnTheFeedWaitForTheirPositionsAndTheRestGoOn() throws Exception {
    Table other = Fixtures.tableNamed("other");
    db.createIfAbsent(other);
    CountDownLatch checkpointing = new CountDownLatch(1);
    CountDownLatch resume = new CountDownLatch(1);
    try (WriteTransaction large = begin();
        WriteTransaction small = begin()) {
      LongStream.rangeClosed(1, ROWS).forEach(id -> large.insert(account(id)));
      small.insert(account(0));
      disk.beforeNextFlush(path -> path.startsWith("index-"), () -> {
        checkpointing.countDown();
        awaitOrFail(resume);
      });
      CompletableFuture<Void> first = large.commitAsync();
      awaitOrFail(checkpointing);
      CompletableFuture<Void> second = small.commitAsync();
      db.write(tx -> tx.insert(other.row().set(ID, 1L).build()));
      assertThat(second).isNotDone();
      resume.countDown();
      resultOf(first);
      resultOf(second);
    }
    assertThat(replay("changes", ROWS - 1))
        .containsExactly(ROWS + " " + insertOf(ROWS), ROWS + 1 + " " + insertOf(0));
  }

  @Test
  void feedThatIsMadeAnewKeepsOnlyWhatFollowsAndStartsBeyondItsNamesake() {
    insert(0);
    db.write(tx -> {
      LongStream.rangeClosed(1, ROWS).forEach(id -> tx.insert(account(id)));
      tx.drop(CHANGES);
      tx.create(CHANGES);
      Fixtures.load(tx, LongStream.rangeClosed(ROWS + 1, 2 * ROWS));
    });
    try (Listener listener = db.listenFrom("changes", 0)) {
      List<Notification> kept = drain(listener);
      assertIsOneCommit(kept, 3, ROWS);
      assertThat(kept.get(0).payload()).isEqualTo(insertOf(ROWS + 1));
    }
  }

  @Test
  void listenerThatKeepsMoreFilesThanTheQueueHoldsIsDropped() {
    restart(LITTLE_MEMORY[0], "queue=memory", "memory_queue_size=256kB");
    belfry.management().usePlugin("queue", "memory");
    try (Listener stalled = db.listen("changes")) {
      db.write(tx -> Fixtures.load(tx, LongStream.range(0, ROWS)));
      db.write(tx -> Fixtures.load(tx, LongStream.range(ROWS, 2 * ROWS)));
      assertFails(SqlState.LIMIT_EXCEEDED, () -> drain(stalled));
    }
    awaitOrFail("the files to go", () -> eventFiles() == 0);
  }

  @Test
  void damagedFileEndsItsListenerAndGivesNoWrongEvent() {
    try (Listener listener = db.listen("changes")) {
      db.write(tx -> Fixtures.load(tx, LongStream.range(0, ROWS)));
      disk.flipByte("queue/events-1", 50_000);
      assertFails(SqlState.DATA_CORRUPTED, () -> drain(listener));
    }
  }

  private static void assertIsOneCommit(List<Notification> events, long first, int count) {
    assertThat(events)
        .map(Notification::position)
        .isEqualTo(LongStream.range(first, first + count).boxed().toList());
    assertThat(events).filteredOn(Notification::endsCommit).containsExactly(events.get(count - 1));
  }

  private static String insertOf(long id) {
    return "{\"op\":\"insert\",\"key\":{\"id\":%d},\"row\":{\"id\":%d,\"code\":\"c%d\",\"cents\":100}}"
        .formatted(id, id, id);
  }

  private long eventFiles() {
    return disk.files().keySet().stream()
        .filter(path -> path.contains("events-"))
        .count();
  }
}
