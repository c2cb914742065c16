package dev.belfry.raft;

import static dev.belfry.raft.Members.ID;
import static dev.belfry.raft.Members.TEXT;
import static dev.belfry.raft.Members.assertFails;
import static dev.belfry.raft.Members.ids;
import static dev.belfry.raft.Members.row;
import static dev.belfry.raft.Members.table;
import static dev.belfry.testkit.support.Latches.awaitOrFail;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.belfry.api.AdvisoryLock;
import dev.belfry.api.Belfry;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Channel;
import dev.belfry.api.Cluster;
import dev.belfry.api.Database;
import dev.belfry.api.Index;
import dev.belfry.api.Isolation;
import dev.belfry.api.Listener;
import dev.belfry.api.Loader;
import dev.belfry.api.LockStrength;
import dev.belfry.api.LockWait;
import dev.belfry.api.Notification;
import dev.belfry.api.Row;
import dev.belfry.api.SequenceDefinition;
import dev.belfry.api.SequencePosition;
import dev.belfry.api.Session;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import dev.belfry.api.Type;
import dev.belfry.api.WriteTransaction;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What three members do together. The tests share them, and each leaves them all running. */
class ReplicationTest {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  @TempDir
  static Path folder;

  private static Members members;

  @BeforeAll
  static void startWithAnExistingDirectoryAsTheFirstMember() throws IOException {
    members = new Members(
        folder,
        "abc",
        "cluster_timeout=2s",
        "cluster_log_size=256kB",
        "transaction_memory=1MB",
        "notify_transaction_size=64kB");
    try (Belfry alone = Members.open(members.directory("b"))) {
      alone.database("belfry").createIfAbsent(table("earlier"));
      alone.database("belfry").write(tx -> tx.insert(row(table("earlier"), 1)));
    }
    members.start("a");
    members.start("c", "index=memory");
    members.start("b");
  }

  @AfterAll
  static void stop() throws IOException {
    members.close();
  }

  @Test
  void allHaveTheFirstMembersDataAndNothingTravelsInTheClear() throws IOException {
    members.awaitCaughtUp(members.followers());
    for (String name : List.of("a", "b", "c")) {
      assertThat(ids(members.db(name), table("earlier"))).containsExactly(1L);
    }
    assertThat(members.wire("a", "b").carried()).isNotEmpty().doesNotContain("earlier", "row 1");
  }

  @Test
  void followerHearsInOrderFindsTheRowsAndRefusesWrites() {
    Table orders = created("orders");
    String leader = members.leader();
    Database follower = members.db(members.followers().get(0));
    try (Listener listener = follower.listen("bell")) {
      for (long id = 1; id <= 20; id++) {
        long order = id;
        members.db(leader).write(tx -> {
          tx.insert(row(orders, order));
          tx.publish("bell", "" + order);
        });
        members.db(leader).write(tx -> tx.publish("bell", "bare"));
        assertThat(listener.poll(1, PATIENCE)).map(Notification::payload).containsExactly("" + id);
        assertThat(ids(follower, orders)).contains(id);
        assertThat(listener.poll(1, PATIENCE)).map(Notification::payload).containsExactly("bare");
      }
    }
    follower.write(tx -> tx.lock(orders, LockStrength.KEY_SHARE, LockWait.WAIT)); // as pg_dump does
    List<Consumer<WriteTransaction>> writes = List.of(
        tx -> tx.insert(row(orders, 0)),
        tx -> tx.publish("bell", ""),
        tx -> tx.create(table("other")));
    for (Consumer<WriteTransaction> write : writes) {
      assertThat(assertFails(SqlState.READ_ONLY_TRANSACTION, () -> follower.write(write)))
          .hasMessageContaining("The leader is \"" + leader + "\"");
    }
    assertFails(
        SqlState.READ_ONLY_TRANSACTION,
        () -> members.get(members.followers().get(0)).createDatabase("x"));
  }

  @Test
  void droppedDatabaseEndsItsSessionsOnFollowers() {
    Belfry leader = members.get(members.leader());
    leader.createDatabase("brief");
    members.awaitCaughtUp(members.followers());
    Database onFollower = members.get(members.followers().get(0)).database("brief");
    try (Listener listener = onFollower.listen("bell")) {
      leader.dropDatabase("brief");
      assertThat(assertFails(SqlState.CLOSED, () -> listener.poll(PATIENCE)))
          .hasMessageContaining("dropped database \"brief\"");
    }
    assertFails(SqlState.UNKNOWN_DATABASE, onFollower::openSession);
  }

  @Test
  void loadsIndexBuildsAndSpilledTransactionsArriveWithTheirEvents() {
    Table big = created("big");
    Database leader = members.db(members.leader());
    leader.write(tx -> {
      try (Loader loader = tx.load(big)) {
        LongStream.range(0, 40_000).forEach(id -> loader.add(row(big, id)));
        loader.finish();
      }
    });
    Index byText = Index.builder("by_text", big).key(TEXT.asc()).build();
    leader.write(tx -> tx.create(byText));
    leader.createIfAbsent(Channel.feed("big_changes", big));
    members.awaitCaughtUp(members.followers());
    Database follower = members.db(members.followers().get(0));
    try (Listener plain = follower.listen("big_changes");
        Listener replaying = follower.listenFrom("big_changes", 0)) {
      leader.write(tx -> LongStream.range(0, 4000).forEach(id -> tx.delete(row(big, id))));
      assertThat(take(plain, 4000).get(3999).payload()).contains("3999");
      assertThat(take(replaying, 4000).get(3999).position()).isEqualTo(4000);
    }
    members.awaitCaughtUp(members.followers());
    for (String name : members.followers()) {
      assertThat(ids(members.db(name), big)).hasSize(36_000).startsWith(4000L);
      assertThat(members.db(name).<List<String>>read(tx -> tx.check(byText))).isEmpty();
    }
  }

  @Test
  void leaderThatIsCutOffEndsItsWorkAndSaysWhatIsInDoubt() throws IOException {
    Table jobs = created("jobs");
    String old = members.leader();
    Database deposed = members.db(old);
    deposed.createIfAbsent(Channel.of("kept"));
    deposed.write(tx -> tx.publish("kept", "first"));
    long sequence = deposed.writeAndGet(tx -> {
      long oid = tx.create(SequenceDefinition.of(2200, "numbers", Type.INT8)).oid();
      assertThat(tx.nextValue(oid)).isOne();
      return oid;
    });
    try (Session locking = deposed.openSession();
        Session waiting = deposed.openSession();
        Listener staying = deposed.listenFrom("kept", 1);
        WriteTransaction open = deposed.beginWrite(Isolation.READ_COMMITTED);
        WriteTransaction doomed = deposed.beginWrite(Isolation.READ_COMMITTED)) {
      assertThat(locking.lock(AdvisoryLock.exclusive(7), LockWait.WAIT)).isTrue();
      assertThat(open.lock(AdvisoryLock.exclusive(8), LockWait.WAIT)).isTrue();
      CompletableFuture<Boolean> inherited = CompletableFuture.supplyAsync(
          () -> waiting.lock(AdvisoryLock.exclusive(8), LockWait.WAIT));
      awaitOrFail(
          "a wait for the lock",
          () -> members.get(old).management().sessions().rows().toString().contains("waiting"));
      open.insert(row(jobs, 1));
      open.setValue(sequence, new SequencePosition(1, false));
      doomed.publish("kept", "lost");
      try (Loader loader = doomed.load(jobs)) {
        LongStream.range(10, 20).forEach(id -> loader.add(row(jobs, id)));
        loader.finish();
      }
      members.setCutOff(old, true);
      assertFails(SqlState.OUTCOME_UNKNOWN, doomed::commit);
      assertThat(assertFails(SqlState.CLOSED, open::commit))
          .hasMessageContaining("no longer the cluster's leader");
      awaitOrFail("the lock to end", locking::isClosed);
      assertThat(inherited)
          .failsWithin(PATIENCE)
          .withThrowableThat()
          .withMessageContaining("no longer the cluster's leader");
      assertThat(members.cluster(old).isLeader()).isFalse();

      Database next = members.db(members.leader());
      next.write(tx -> {
        tx.insert(row(jobs, tx.nextValue(sequence)));
        tx.publish("kept", "second");
      });
      members.setCutOff(old, false);
      Notification heard = staying.poll(1, PATIENCE).get(0);
      assertThat(heard.position() + " " + heard.payload()).isEqualTo("2 second");
    }
    assertThat(ids(deposed, jobs)).containsExactly(2L);
    members.cluster(members.leader()).transfer(old);
    assertThat(members.leader()).isEqualTo(old);
    assertThat(deposed.<Long>writeAndGet(tx -> tx.nextValue(sequence))).isEqualTo(3);
  }

  @Test
  void memberThatIsFarBehindOrHasLostItsDiskGetsACopy() throws IOException {
    Table wide = created("wide");
    String away = members.followers().get(0);
    Database leader = members.db(members.leader());
    long copies = (Long) members.figure(away, "cluster_copies_received");
    try (Listener listener = members.db(away).listen("bell")) {
      members.setCutOff(away, true);
      long missed = 0;
      for (long id = 0; id < 40; id++) {
        Row row = wide.row().set(ID, id).set(TEXT, "x".repeat(30_000)).build();
        leader.write(tx -> tx.insert(row));
        missed = id == 10 ? segments(members.leader()).getMax() : missed;
      }
      long cutBeyond = missed;
      awaitOrFail("the log to be cut", () -> segments(members.leader()).getMin() > cutBeyond);
      members.setCutOff(away, false);
      assertThat(assertFails(SqlState.CLOSED, () -> listener.poll(PATIENCE)))
          .hasMessageContaining("may have been missed");
    }
    members.awaitCaughtUp(List.of(away));
    awaitOrFail("the count", () -> (Long) members.figure(away, "cluster_copies_received") > copies);
    members.stop(away);
    members.start(away);
    assertThat(idsBetweenCopies(away, wide)).hasSize(40);

    members.stop(away);
    MoreFiles.deleteRecursively(members.directory(away), RecursiveDeleteOption.ALLOW_INSECURE);
    String other = members.followers().get(0);
    members.wire(away, other).setCut(true);
    members.start(away);
    awaitOrFail( // The leader alone cannot tell it that the third has elected nobody else.
        "it to wait for the third",
        () -> members.figure(away, "cluster_note").toString().contains("has lost its log"));
    assertThat(members.figure(away, "commit_number")).isEqualTo(0L);
    members.stop(away);
    members.wire(away, other).setCut(false);
    members.start(away);
    members.awaitCaughtUp(List.of(away));
    assertThat(idsBetweenCopies(away, wide)).hasSize(40);
  }

  /** The leader may send a member that has just started another copy, which closes its sessions. */
  private List<Long> idsBetweenCopies(String member, Table table) {
    while (true) {
      try {
        return ids(members.db(member), table);
      } catch (BelfryException e) {
        assertThat(e).hasMessageContaining("its data was replaced");
      }
    }
  }

  @Test
  void membersAreAddedAndRemovedAndSwapTheirOwnPlugins() throws IOException {
    Table table = created("changing");
    String leader = members.leader();
    Cluster cluster = members.cluster(leader);
    assertThat(assertFails(SqlState.WRONG_STATE, () -> cluster.add("d", members.address("d"))))
        .hasMessageContaining("cannot be reached");
    members.start("d");
    cluster.add("d", members.address("d"));
    members.get("d").management().usePlugin("index", "memory");
    members.db(leader).write(tx -> tx.insert(row(table, 1)));
    members.awaitCaughtUp(List.of("d"));
    assertThat(ids(members.db("d"), table)).containsExactly(1L);
    assertThat(cluster.members().rows()).hasSize(4);

    assertFails(SqlState.DUPLICATE_OBJECT, () -> cluster.add("d", members.address("d")));
    assertFails(SqlState.INVALID_PARAMETER, () -> cluster.add("e", "nowhere"));
    assertFails(SqlState.UNKNOWN_OBJECT, () -> cluster.transfer("e"));
    assertFails(SqlState.WRONG_STATE, () -> cluster.remove(leader));
    assertFails(SqlState.READ_ONLY_TRANSACTION, () -> members.cluster("d").remove("a"));
    assertFails(
        SqlState.WRONG_STATE, () -> members.get("d").management().usePlugin("log", "local"));
    cluster.remove("d");
    members.stop("d");
    assertThat(cluster.members().rows()).hasSize(3);
  }

  @Test
  void followersBackupOpensAloneAndCannotJoinAgain() {
    Table saved = created("saved");
    Path backup = members.directory("e");
    members.get(members.followers().get(0)).management().backup(backup);
    assertThat(assertFails(SqlState.WRONG_STATE, () -> members.start("e")))
        .hasMessageContaining("has other data");
    try (Belfry alone = Members.open(backup)) {
      alone.database("belfry").write(tx -> tx.insert(row(saved, 1)));
      assertThat(alone.management().cluster()).isEmpty();
    }
  }

  private static Table created(String name) {
    Table table = table(name);
    members.db(members.leader()).createIfAbsent(table);
    members.awaitCaughtUp(members.followers());
    return table;
  }

  private static List<Notification> take(Listener listener, int count) {
    List<Notification> taken = new ArrayList<>();
    while (taken.size() < count) {
      List<Notification> more = listener.poll(PATIENCE);
      assertThat(more).isNotEmpty();
      taken.addAll(more);
    }
    return taken;
  }

  /** The indexes at which the segments of a member's log start. */
  private static LongSummaryStatistics segments(String name) {
    File[] groups =
        members.directory(name).resolve("cluster").toFile().listFiles(File::isDirectory);
    return Arrays.stream(new File(groups[0], "current").list())
        .filter(file -> file.startsWith("log_"))
        .mapToLong(file -> Long.parseLong(file.replaceAll("log_(inprogress_)?(\\d+).*", "$2")))
        .summaryStatistics();
  }
}
