package dev.belfry.engine;

import static dev.belfry.engine.Fixtures.account;
import static dev.belfry.engine.Fixtures.assertFails;
import static dev.belfry.testkit.support.Latches.awaitOrFail;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Belfry;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Bookmark;
import dev.belfry.api.Channel;
import dev.belfry.api.ChannelPattern;
import dev.belfry.api.Isolation;
import dev.belfry.api.Listener;
import dev.belfry.api.Notification;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Report;
import dev.belfry.api.Retention;
import dev.belfry.api.Savepoint;
import dev.belfry.api.Session;
import dev.belfry.api.Settings;
import dev.belfry.api.SqlState;
import dev.belfry.api.WriteTransaction;
import dev.belfry.slots.Plugins;
import dev.belfry.spi.index.IndexPlugin;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Positions, replay, retention and named subscriptions. */
class RetainedChannelTest extends ChannelTestBase {
  private static final Channel ORDERS = Channel.of("orders");
  private static final Bookmark BILLING = Bookmark.subscription("orders", "billing");

  @BeforeEach
  void createChannel() {
    db.createIfAbsent(ORDERS);
  }

  @Test
  void replaysWhatFollowsAPositionAndThenGoesLive() {
    send("orders", "a", "b", "a");
    send("orders", "a");
    try (Listener from = db.listenFrom("orders", 1);
        Listener plain = db.listen("orders")) {
      assertThat(drain(from)).extracting(Notification::endsCommit).containsExactly(true, true);
      send("orders", "c", "");
      assertThat(heard(from)).containsExactly("4 c", "5 ");
      assertThat(drain(plain))
          .allMatch(Notification::isRetained)
          .extracting(Notification::payload)
          .containsExactly("c", "");
      assertThat(from.channels()).containsExactly("orders");
    }
    assertThat(replay("orders", 0)).containsExactly("1 a", "2 b", "3 a", "4 c", "5 ");
    assertThat(replay("orders", 5)).isEmpty();
  }

  @Test
  void keepsPayloadsOfEverySizeAndOriginsThroughACrashAndABackup(@TempDir Path copy) {
    Random random = new Random(1);
    List<byte[]> payloads = IntStream.of(0, 63, 64, 1990, 5000, 1, Notification.MAX_PAYLOAD_BYTES)
        .mapToObj(byte[]::new)
        .peek(random::nextBytes)
        .toList();
    try (Listener plain = db.listen("orders", "plain")) {
      db.write(tx -> {
        payloads.forEach(payload -> tx.publish("orders", payload));
        List.of("orders", "orders", "plain", "plain")
            .forEach(channel -> tx.forward(channel, new byte[0], "é".repeat(127)));
      });
      assertThat(drain(plain).subList(7, 11))
          .allMatch(each -> each.origin().equals(Optional.of("é".repeat(127))))
          .extracting(Notification::isRetained)
          .containsExactly(true, true, false, false);
    }
    crashAndRestart();
    List<Notification> kept = drain(db.listenFrom("orders", 0));
    assertThat(kept.subList(0, 7))
        .map(Notification::payloadBytes)
        .containsExactlyElementsOf(payloads);
    assertThat(kept).map(each -> each.origin().isPresent()).endsWith(false, true, true);
    belfry.management().backup(copy);
    send("orders", "later");
    assertThat(replay("orders", 9)).containsExactly("10 later");
    try (Belfry restored = Belfry.open(copy)) {
      assertThat(drain(restored.database("belfry").listenFrom("orders", 0))).isEqualTo(kept);
    }
  }

  @Test
  void refusesBadRequestsByName() {
    send("orders", "a");
    assertThat(assertFails(SqlState.INVALID_PARAMETER, () -> replay("orders", 2)))
        .hasMessageContaining("position 2");
    assertFails(SqlState.INVALID_PARAMETER, () -> replay("orders", -1));
    assertFails(SqlState.UNKNOWN_OBJECT, () -> replay("plain", 0));
    assertFails(SqlState.DUPLICATE_OBJECT, () -> db.write(tx -> tx.create(ORDERS)));
    assertFails(SqlState.UNKNOWN_OBJECT, () -> db.write(tx -> tx.drop(Channel.of("plain"))));
    assertFails(
        SqlState.INVALID_DEFINITION,
        () -> db.createIfAbsent(Channel.feed("orders", Fixtures.ACCOUNTS)));
    assertFails(SqlState.INVALID_PARAMETER, () -> ORDERS.retain(Retention.none()));
    assertFails(SqlState.INVALID_PARAMETER, () -> Channel.of("x".repeat(64)));
    assertFails(
        SqlState.INVALID_PARAMETER, () -> db.write(tx -> tx.forward("orders", new byte[0], "")));
    assertFails(SqlState.WRONG_STATE, () -> db.openFeed("orders"));
    assertThat(statistic("sessions")).isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "90s,90s",
    "1 Day 12 hours,36h",
    "1.5 h,90min",
    "1 day 01:30:00,1530min",
    "0:05,5min",
    "2 weeks,14d",
    "1 month,30d",
    "1024 kB,1MB",
    "1.5GiB,1536MB",
    "7 bytes,7B",
    "forever,forever",
    "none,none"
  })
  void readsRetentions(String text, String canonical) {
    assertThat(Retention.parse(text)).hasToString(canonical).isEqualTo(Retention.parse(canonical));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "10",
        "0s",
        "0MB",
        "-1h",
        "soon",
        "512M",
        "1h 1MB",
        "1 fortnight",
        "0.1ms",
        "99999999999 TB",
        "1:99"
      })
  void refusesBadRetentions(String text) {
    assertThat(assertFails(SqlState.INVALID_PARAMETER, () -> Retention.parse(text)))
        .hasMessageContaining('"' + text + '"');
  }

  @Test
  void whatIsRolledBackTakesNoPosition() {
    try (WriteTransaction tx = begin()) {
      tx.publish("orders", "never");
    }
    db.write(tx -> {
      tx.publish("orders", "a");
      Savepoint point = tx.savepoint();
      tx.publish("orders", "undone");
      tx.drop(ORDERS);
      point.rollback();
      tx.publish("orders", "b");
    });
    assertThat(replay("orders", 0)).containsExactly("1 a", "2 b");
  }

  @Test
  void whetherANotificationIsRetainedIsDecidedAtItsCommit() {
    try (WriteTransaction bare = begin();
        WriteTransaction withRows = begin()) {
      bare.publish("late", "bare");
      bare.publish("orders", "plain by now");
      withRows.insert(account(1));
      withRows.publish("late", "rows");
      db.write(tx -> {
        tx.publish("late", "own");
        tx.create(Channel.of("late"));
        tx.drop(ORDERS);
      });
      Listener plain = db.listen("orders");
      bare.commit();
      withRows.commitAsync().join();
      assertThat(drain(plain)).singleElement().matches(each -> !each.isRetained());
    }
    assertThat(replay("late", 0)).containsExactly("1 own", "2 bare", "3 rows");
  }

  @Test
  void aDroppedChannelEndsItsReplaysAndANamesakeReusesNoPosition() {
    send("orders", "a", "b");
    db.write(tx -> tx.setPosition(BILLING, 2));
    Listener caughtUp = db.resume(BILLING);
    assertThat(heard(caughtUp)).isEmpty();
    List<Channel> before = db.channels();
    insert(1);
    assertThat(db.channels()).isSameAs(before);
    db.write(tx -> tx.drop(ORDERS));
    assertFails(SqlState.UNKNOWN_OBJECT, () -> caughtUp.poll(PATIENCE));
    assertThat(db.channels()).isEmpty();
    restart();
    Session session = db.openSession();
    session.write(tx -> {
      tx.create(ORDERS);
      tx.listenFrom("orders", 0);
      tx.publish("orders", "c");
    });
    assertThat(heard(session.listener())).containsExactly("4 c");
    assertFails(SqlState.POSITION_GONE, () -> replay("orders", 2));
    assertThat(db.read(tx -> tx.position(BILLING)).isEmpty()).isTrue();
  }

  @Test
  void listensFromAPositionAreStagedAndReplaceOtherWaysOfHearing() {
    send("orders", "a", "b");
    Session session = db.openSession();
    Listener listener = session.listener();
    session.write(tx -> {
      Savepoint point = tx.savepoint();
      tx.listenFrom("orders", 0);
      point.rollback();
      tx.listen("orders");
      tx.listen(ChannelPattern.of("%"));
    });
    send("orders", "c");
    session.write(tx -> tx.listenFrom("orders", 1));
    session.write(tx -> tx.listen("orders"));
    send("orders", "d");
    try (ReadTransaction open = session.beginRead()) {
      assertThat(heard(listener)).isEmpty();
    }
    assertThat(heard(listener)).containsExactly("2 b", "3 c", "4 d");
    session.write(tx -> tx.listenFrom("orders", 0));
    assertThat(listener.drain(1)).hasSize(1);
    session.write(tx -> {
      tx.unlistenAll();
      tx.listen("orders");
    });
    send("orders", "e");
    assertThat(heard(listener)).containsExactly("e");
  }

  @Test
  void anIdleChannelIsEmptiedAndItsPositionsGoOn() {
    db.createIfAbsent(Channel.of("brief").retain(Retention.parse("1ms")));
    Listener paused = db.listenFrom("brief", 0);
    send("brief", "a");
    send("brief", "b", "c");
    awaitOrFail("the trimming", () -> described("brief", "notifications") == 0);
    assertFails(SqlState.POSITION_GONE, () -> paused.poll(PATIENCE));
    restart();
    assertFails(SqlState.POSITION_GONE, () -> replay("brief", 2));
    assertThat(replay("brief", 3)).isEmpty();
    assertThat(described("brief", "bytes")).isZero();
    send("brief", "d");
    assertThat(described("brief", "last_position")).isEqualTo(4);
  }

  @Test
  void aNewRetentionKeepsPositionsListenersAndSubscriptions() {
    send("orders", "a", "b");
    db.write(tx -> tx.setPosition(BILLING, 2));
    Listener listener = db.resume(BILLING);
    db.write(tx -> tx.alter(ORDERS.retain(Retention.parse("1ms"))));
    db.createIfAbsent(ORDERS);
    awaitOrFail("the trimming", () -> described("orders", "notifications") == 0);
    db.write(tx -> {
      tx.alter(ORDERS);
      tx.publish("orders", "c");
    });
    assertThat(heard(listener)).containsExactly("3 c");
    crashAndRestart();
    assertThat(db.channels()).containsExactly(ORDERS);
    assertThat(heard(db.resume(BILLING))).containsExactly("3 c");
  }

  @Test
  void aReplayWaitsOutTheIndexPluginsAbsence() {
    Plugins plugins = EngineProvider.discoverPlugins();
    IndexPlugin nbtree = plugins.find(IndexPlugin.class, "nbtree").orElseThrow();
    send("orders", "a");
    belfry.close();
    belfry = Engine.open(disk.root(), Settings.defaults(), plugins);
    Listener listener = belfry.database("belfry").listenFrom("orders", 0);
    plugins.remove(nbtree);
    assertThat(heard(listener)).isEmpty();
    AtomicBoolean ready = new AtomicBoolean();
    listener.onReady(() -> ready.set(true));
    assertThat(ready).isFalse();
    plugins.add(nbtree);
    awaitOrFail("the ready callback", ready::get);
    assertThat(heard(listener)).containsExactly("1 a");
  }

  @Test
  void neitherAReplayNorTheQueueStarvesTheOther() {
    db.createIfAbsent(Channel.of("other"));
    Session session = db.openSession();
    session.write(tx -> {
      tx.listenFrom("orders", 0);
      tx.listenFrom("other", 0);
      tx.listen("plain");
    });
    String[] pages = IntStream.range(0, 200).mapToObj("%8000d"::formatted).toArray(String[]::new);
    List.of("orders", "other", "plain").forEach(channel -> send(channel, pages));
    assertThat(
            Stream.generate(() -> session.listener().drain(1).get(0).channel()).limit(50))
        .contains("orders", "other", "plain");
    assertThat(drain(session.listener())).hasSize(550);
  }

  @Test
  void aSizeKeepsTheNewestAndAPausedReplayHoldsNothing() {
    restart("queue_size=256kB", "queue_cache_size=32kB", "queue_full=fail_commit");
    db.createIfAbsent(Channel.of("bounded").retain(Retention.parse("64kB")));
    Listener paused = db.listenFrom("orders", 0);
    String page = "x".repeat(4000);
    for (int i = 0; i < 200; i++) {
      send("bounded", page);
      send("orders", page);
    }
    db.write(tx -> tx.setPosition(Bookmark.subscription("bounded", "slow"), 3));
    awaitOrFail("the trimming", () -> described("bounded", "notifications") == 17);
    assertThat(described("bounded", "bytes")).isBetween(65_536L, 70_000L);
    assertThat(replay("bounded", 0)).hasSize(17).startsWith("184 " + page);
    assertThat(db.read(ReadTransaction::describeBookmarks).rows())
        .containsExactly(List.of("bounded", "slow", 3L, 197L, 180L));
    assertThat(heard(paused)).hasSize(200);
  }

  @Test
  void nothingIsReplayedBeforeItIsFlushedEvenWithoutSynchronousCommit() throws Exception {
    CountDownLatch flushing = new CountDownLatch(1);
    CountDownLatch resume = new CountDownLatch(1);
    Listener listener = db.listenFrom("orders", 0);
    Session session = db.openSession();
    session.setSynchronousCommit(false);
    disk.beforeNextFlush(() -> {
      flushing.countDown();
      awaitOrFail(resume);
    });
    Future<?> commit = threads.submit(() -> session.write(tx -> tx.publish("orders", "a")));
    awaitOrFail(flushing);
    List<String> early = heard(listener);
    resume.countDown();
    assertThat(early).isEmpty();
    resultOf(commit);
    assertThat(heard(listener)).containsExactly("1 a");
  }

  @Test
  void onlyOneTransactionCanAcknowledgeANotification() throws Exception {
    send("orders", "a", "b", "c", "d");
    List<Notification> all = drain(db.resume(BILLING));
    try (WriteTransaction first = begin();
        WriteTransaction rival = begin()) {
      first.acknowledge(BILLING, all.subList(0, 2));
      Future<BelfryException> refusal =
          blocked(() -> assertFails(SqlState.WRONG_STATE, () -> rival.acknowledge(BILLING, all)));
      first.commit();
      assertThat(resultOf(refusal)).hasMessageContaining("twice");
      assertFails(SqlState.WRONG_STATE, () -> rival.acknowledge(BILLING, 4, 4));
      assertFails(SqlState.INVALID_PARAMETER, () -> rival.acknowledge(BILLING, 3, 5));
      assertFails(
          SqlState.INVALID_PARAMETER,
          () -> rival.acknowledge(BILLING, List.of(all.get(3), all.get(2))));
      rival.acknowledge(BILLING, 3, 3);
    }
    Bookmark stream = Bookmark.external("stream");
    db.write(tx -> tx.setPosition(stream, Long.MAX_VALUE));
    belfry.management().usePlugin("index", "memory");
    crashAndRestart();
    assertThat(heard(db.resume(BILLING))).containsExactly("3 c", "4 d");
    assertThat(db.read(tx -> tx.position(stream)).getAsLong()).isEqualTo(Long.MAX_VALUE);
    db.write(tx -> assertThat(List.of(tx.removePosition(BILLING), tx.removePosition(BILLING)))
        .containsExactly(true, false));
    assertThat(heard(db.resume(BILLING))).hasSize(4);
  }

  @ParameterizedTest
  @ValueSource(strings = {"new", "orders"})
  void aListenerThatCreatedItsChannelIsToldWhatRetentionTook(String name) {
    send("orders", "of the namesake");
    Session session = db.openSession();
    session.write(tx -> {
      tx.drop(ORDERS);
      tx.create(Channel.of(name).retain(Retention.parse("1ms")));
      tx.listenFrom(name, 0);
    });
    send(name, "a");
    awaitOrFail("the trimming", () -> described(name, "notifications") == 0);
    assertFails(SqlState.POSITION_GONE, () -> session.listener().drain(1));
  }

  @Test
  void aNewSubscriptionCannotSkipItsFirstBatch() {
    send("orders", "a", "b", "c");
    assertThat(
            assertFails(SqlState.WRONG_STATE, () -> db.write(tx -> tx.acknowledge(BILLING, 2, 3))))
        .hasMessageContaining("gap");
    db.write(tx -> tx.alter(ORDERS.retain(Retention.parse("1ms"))));
    awaitOrFail("the trimming", () -> described("orders", "notifications") == 0);
    db.write(tx -> tx.acknowledge(BILLING, 2, 3));
  }

  @Test
  void underRepeatableReadAPositionThatHasMovedIsNotOverwritten() {
    Bookmark stream = Bookmark.external("stream");
    try (WriteTransaction stale = db.beginWrite(Isolation.REPEATABLE_READ)) {
      assertThat(stale.position(stream)).isEmpty();
      stale.setPosition(BILLING, 0);
      assertThat(stale.removePosition(BILLING)).isTrue();
      db.write(tx -> tx.setPosition(stream, 1));
      assertFails(SqlState.SERIALIZATION_FAILURE, () -> stale.setPosition(stream, 1));
      assertFails(SqlState.SERIALIZATION_FAILURE, () -> stale.removePosition(stream));
    }
  }

  @Test
  void aPatternDoesNotRepeatWhatAReplayThatHasEndedGave() {
    Session session = db.openSession();
    session.write(tx -> {
      tx.listen(ChannelPattern.of("%"));
      tx.listenFrom("orders", 0);
    });
    send("plain", "p", "q");
    send("orders", "a");
    assertThat(session.listener().drain(1)).map(Notification::payload).containsExactly("p");
    assertThat(session.listener().drain(1)).map(Notification::payload).containsExactly("a");
    session.write(tx -> tx.unlisten("orders"));
    send("orders", "b");
    assertThat(heard(session.listener())).containsExactly("q", "b");
  }

  @Test
  void aSubscriberGetsEachPositionOnceUnderWritersAndSwaps() throws Exception {
    int each = 150;
    List<Future<?>> writers = new ArrayList<>();
    for (int writer = 0; writer < 4; writer++) {
      writers.add(
          threads.submit(() -> IntStream.range(0, each).forEach(i -> send("orders", "a", "b"))));
    }
    Queue<Long> positions = new ConcurrentLinkedQueue<>();
    db.listenFrom("orders", 0).subscribe(threads, heard -> positions.add(heard.position()));
    for (String swap :
        List.of("index memory", "registry database", "queue memory", "index nbtree")) {
      belfry.management().usePlugin(swap.split(" ", 2)[0], swap.split(" ", 2)[1]);
    }
    for (Future<?> writer : writers) {
      resultOf(writer);
    }
    awaitOrFail("all notifications", () -> positions.size() >= 8 * each);
    assertThat(List.copyOf(positions))
        .isEqualTo(LongStream.rangeClosed(1, 8L * each).boxed().toList());
  }

  private long described(String channel, String column) {
    Report report = db.read(ReadTransaction::describeChannels);
    return (Long)
        report.get(report.rows().stream().map(row -> row.get(0)).toList().indexOf(channel), column);
  }
}
