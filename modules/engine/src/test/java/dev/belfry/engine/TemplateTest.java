package dev.belfry.engine;

import static dev.belfry.engine.Fixtures.ACCOUNTS;
import static dev.belfry.engine.Fixtures.account;
import static dev.belfry.engine.Fixtures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Belfry;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Channel;
import dev.belfry.api.Column;
import dev.belfry.api.Database;
import dev.belfry.api.Listener;
import dev.belfry.api.Notification;
import dev.belfry.api.Row;
import dev.belfry.api.Scan;
import dev.belfry.api.Session;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import dev.belfry.testkit.SimulatedDisk;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A database that is made as a copy of another. */
class TemplateTest extends EngineTestBase {
  /** Too many for one log record. */
  private static final int MANY = 40_000;

  @Test
  void copyAndTemplateGoTheirOwnWaysThroughReplayAndCheckpoint() {
    Column<Long> serial = Column.int8("n").serial();
    Table keyless = Table.builder("keyless").columns(serial).build();
    db.createIfAbsent(keyless);
    db.write(tx -> tx.insert(keyless.row().build()));
    insert(1, 2);
    belfry.createDatabase("copy", "belfry").write(tx -> tx.insert(account(3)));
    insert(4);

    for (Runnable interruption : List.<Runnable>of(this::crashAndRestart, this::restart)) {
      interruption.run();
      Database copy = belfry.database("copy");
      assertThat(idsIn(copy)).containsExactly(1L, 2L, 3L);
      assertThat(faultsIn(copy)).isEmpty();
      assertThat(committedIds()).containsExactly(1L, 2L, 4L);
      copy.write(tx -> tx.insert(keyless.row().build()));
    }
    belfry.dropDatabase("belfry");
    Database copy = belfry.database("copy");
    copy.write(tx -> tx.insert(keyless.row().build()));
    List<Row> rows = copy.read(tx -> tx.scan(Scan.of(keyless)).toList());
    assertThat(rows).extracting(row -> row.get(serial)).containsExactly(1L, 2L, 3L, 4L);
  }

  @Test
  void retainedChannelsAndFeedsContinueInTheCopy() {
    db.createIfAbsent(Channel.of("news"));
    db.createIfAbsent(Channel.feed("changes", ACCOUNTS));
    db.write(tx -> tx.publish("news", "old"));
    insert(1);
    belfry.createDatabase("copy", "belfry");
    crashAndRestart();

    Database copy = belfry.database("copy");
    db.write(tx -> tx.publish("news", "elsewhere"));
    copy.write(tx -> {
      tx.publish("news", "new");
      tx.insert(account(2));
    });
    assertThat(replay(copy, "news"))
        .extracting(Notification::payload)
        .containsExactly("old", "new");
    assertThat(replay(copy, "changes")).extracting(Notification::position).containsExactly(1L, 2L);
  }

  @Test
  void copyLacksWhatIsNotCommitted() {
    insert(1);
    try (WriteTransaction open = begin()) {
      open.insert(account(2));
      assertThat(idsIn(belfry.createDatabase("copy", "belfry"))).containsExactly(1L);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {10, MANY})
  void everyCrashLeavesTheWholeCopyOrNone(int rows) {
    db.write(tx -> Fixtures.load(tx, LongStream.range(0, rows)));
    List<SimulatedDisk> wrecks = Collections.synchronizedList(new ArrayList<>());
    disk.beforeEachStep(step -> {
      if (rows < MANY || step % 16 == 0) {
        wrecks.add(disk.image());
      }
    });
    belfry.createDatabase("copy", "belfry");
    disk.beforeEachStep(step -> {});
    SimulatedDisk acknowledged = disk.image();
    wrecks.add(acknowledged);

    for (SimulatedDisk wreck : wrecks) {
      try (Belfry recovered = Fixtures.open(wreck.root())) {
        if (wreck == acknowledged || recovered.databases().contains("copy")) {
          assertThat(idsIn(recovered.database("copy"))).hasSize(rows);
          assertThat(faultsIn(recovered.database("copy"))).isEmpty();
        }
      }
    }
  }

  @Test
  void refusalsLeaveNothing() {
    db.write(tx -> Fixtures.load(tx, LongStream.range(0, MANY)));
    AtomicInteger checks = new AtomicInteger();
    assertFails(
        SqlState.CANCELLED,
        () -> belfry.createDatabase("copy", "belfry", () -> {
          if (checks.incrementAndGet() == 10) {
            throw new BelfryException(SqlState.CANCELLED, "enough");
          }
        }));
    assertFails(SqlState.UNKNOWN_DATABASE, () -> belfry.createDatabase("copy", "absent"));
    assertFails(SqlState.DUPLICATE_DATABASE, () -> belfry.createDatabase("belfry", "belfry"));
    assertThat(belfry.databases()).containsExactly("belfry");
  }

  private static List<Long> idsIn(Database database) {
    return database.read(Fixtures::ids);
  }

  private static List<String> faultsIn(Database database) {
    return database.read(Fixtures::faults);
  }

  private static List<Notification> replay(Database database, String channel) {
    try (Session session = database.openSession()) {
      session.write(tx -> tx.listenFrom(channel, 0));
      Listener listener = session.listener();
      List<Notification> heard = new ArrayList<>();
      while (heard.size() < 2) {
        heard.addAll(listener.poll(Duration.ofSeconds(10)));
      }
      return heard;
    }
  }
}
