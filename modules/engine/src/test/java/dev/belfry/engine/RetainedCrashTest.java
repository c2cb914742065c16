package dev.belfry.engine;

import static dev.belfry.engine.Fixtures.ACCOUNTS;
import static dev.belfry.engine.Fixtures.CODE;
import static dev.belfry.engine.Fixtures.account;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Belfry;
import dev.belfry.api.Bookmark;
import dev.belfry.api.Channel;
import dev.belfry.api.Database;
import dev.belfry.api.Listener;
import dev.belfry.api.Notification;
import dev.belfry.api.Scan;
import dev.belfry.api.Session;
import dev.belfry.api.Transactional;
import dev.belfry.testkit.SimulatedDisk;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Cuts the power before every I/O step of a producer and an exactly-once consumer. */
class RetainedCrashTest {
  private static final Bookmark BILLING = Bookmark.subscription("orders", "billing");
  private static final int ROUNDS = 12;

  /** What a crash left, and how many notifications had been heard by then. */
  private record Wreck(SimulatedDisk disk, long heard) {}

  @Test
  void everyCrashKeepsWhatWasHeardAndEachNotificationIsProcessedOnce() {
    SimulatedDisk disk = new SimulatedDisk(7);
    List<Wreck> wrecks = Collections.synchronizedList(new ArrayList<>());
    AtomicLong heard = new AtomicLong();
    try (Belfry belfry = Fixtures.open(disk.root())) {
      Database db = belfry.database("belfry");
      db.createIfAbsent(ACCOUNTS);
      db.createIfAbsent(Channel.of("orders"));
      db.createIfAbsent(Channel.feed("changes", ACCOUNTS));
      Session session = db.openSession();
      session.setSynchronousCommit(false);
      disk.beforeEachStep(step -> wrecks.add(new Wreck(disk.image(), heard.get())));
      for (int round = 0; round < ROUNDS; round++) {
        String name = "r" + round;
        session.write(tx -> List.of("a", "b").forEach(part -> tx.publish("orders", name + part)));
        heard.addAndGet(2);
        consume(db, session);
        if (round % 4 == 1) {
          belfry.management().checkpoint();
        } else if (round == 6) {
          belfry.management().usePlugin("index", "memory");
        }
      }
    }
    assertThat(wrecks).hasSizeGreaterThan(4 * ROUNDS);
    List.copyOf(wrecks).forEach(RetainedCrashTest::verify);
  }

  @Test
  void everyCrashKeepsASpilledTransactionsRowsAndEventsTogether() {
    int rows = 800;
    SimulatedDisk disk = new SimulatedDisk(7);
    List<Wreck> wrecks = Collections.synchronizedList(new ArrayList<>());
    AtomicLong acknowledged = new AtomicLong();
    try (Belfry belfry =
        Fixtures.open(disk.root(), "transaction_memory=1MB", "notify_transaction_size=16kB")) {
      Database db = belfry.database("belfry");
      db.createIfAbsent(ACCOUNTS);
      db.createIfAbsent(Channel.feed("changes", ACCOUNTS));
      disk.beforeEachStep(step -> {
        long before = acknowledged.get();
        wrecks.add(new Wreck(disk.image(), before));
      });
      for (int round = 0; round < 2; round++) {
        LongStream ids = LongStream.range(acknowledged.get(), acknowledged.get() + rows);
        db.write(tx -> ids.forEach(id -> tx.insert(account(id))));
        acknowledged.addAndGet(rows);
      }
    }
    for (Wreck wreck : List.copyOf(wrecks)) {
      try (Belfry belfry = Fixtures.open(wreck.disk().root())) {
        Database db = belfry.database("belfry");
        int found = db.read(Fixtures::ids).size();
        assertThat((long) found).isIn(wreck.heard(), wreck.heard() + rows);
        assertThat(ChannelTestBase.drain(db.listenFrom("changes", 0))).hasSize(found);
      }
    }
  }

  private static void consume(Database db, Transactional transactions) {
    try (Listener listener = db.resume(BILLING)) {
      for (Notification next : ChannelTestBase.drain(listener)) {
        transactions.write(tx -> {
          tx.acknowledge(BILLING, List.of(next));
          tx.insert(account(next.position(), next.payload(), 0));
        });
      }
    }
  }

  private static void verify(Wreck wreck) {
    try (Belfry belfry = Fixtures.open(wreck.disk().root())) {
      Database db = belfry.database("belfry");
      long last = db.read(tx -> tx.lastPosition("orders"));
      assertThat(last).isIn(wreck.heard(), wreck.heard() + 2);
      consume(db, db);
      List<String> processed = db.read(tx -> tx.scan(Scan.of(ACCOUNTS)).toList()).stream()
          .map(row -> row.get(CODE))
          .toList();
      assertThat(processed)
          .isEqualTo(LongStream.range(0, last)
              .mapToObj(i -> "r" + i / 2 + (i % 2 == 0 ? "a" : "b"))
              .toList());
      assertThat(ChannelTestBase.drain(db.listenFrom("changes", 0))).hasSize((int) last);
    }
  }
}
