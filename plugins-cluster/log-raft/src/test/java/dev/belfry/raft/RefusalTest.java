package dev.belfry.raft;

import static dev.belfry.raft.Members.assertFails;
import static dev.belfry.raft.Members.ids;
import static dev.belfry.raft.Members.row;
import static dev.belfry.raft.Members.table;
import static dev.belfry.testkit.support.Latches.awaitOrFail;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Bytes;
import dev.belfry.api.Belfry;
import dev.belfry.api.Database;
import dev.belfry.api.Loader;
import dev.belfry.api.SequenceDefinition;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import dev.belfry.api.Type;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whatever cannot be a member is refused by name, and keeps its data. */
class RefusalTest {
  private static final Table OWN = table("own");

  @TempDir
  Path folder;

  @ParameterizedTest
  @CsvSource(delimiter = '|', textBlock = """
      cluster=a                      | lists members as
      cluster=a=host                 | must be HOST:PORT
      cluster=a=h:1,a=h:2            | repeats
      cluster=a b=h:1                | a member's name
      node=z                         | must be one of the members
      cluster_secret=                | must name a file
      cluster_timeout=1ms            | from 100ms
      log=local                      | runs alone
      """)
  void badSetting(String setting, String message) throws IOException {
    try (Members members = new Members(folder, "a")) {
      assertThat(assertFails(SqlState.INVALID_PARAMETER, () -> members.start("a", setting)))
          .hasMessageContaining(message);
    }
  }

  @Test
  void shortOrWrongSecret() throws IOException {
    try (Members members = new Members(folder, "ab")) {
      Path other = Files.writeString(folder.resolve("other"), "short");
      assertFails(SqlState.INVALID_PARAMETER, () -> members.start("b", "cluster_secret=" + other));
      Files.writeString(other, "another secret that is just as long as the first");
      members.start("a");
      members.start("b", "cluster_secret=" + other);
      awaitNote(members, "a", "different secrets");
      awaitNote(members, "b", "different secrets");
      assertThat(members.directory("b").resolve("cluster")).doesNotExist();
      assertThat(members.figure("a", "cluster")).isEqualTo("down: waiting for the other members");
    }
  }

  @Test
  void strangerThatSendsRubbishIsHungUpOn() throws IOException {
    try (Members members = new Members(folder, "a")) {
      members.start("a");
      try (Socket socket =
          new Socket(InetAddress.getLoopbackAddress(), members.wire("b", "a").port())) {
        socket.getOutputStream().write("GET / HTTP/1.1\r\n\r\n".getBytes(UTF_8));
        assertThat(socket.getInputStream().readAllBytes().length).isLessThan(100);
      }
      members.db(members.leader()).createIfAbsent(OWN);
    }
  }

  @Test
  void twoDirectoriesWithData() throws IOException {
    try (Members members = new Members(folder, "ab")) {
      for (String name : List.of("a", "b")) {
        try (Belfry alone = Members.open(members.directory(name))) {
          alone.database("belfry").createIfAbsent(OWN);
        }
      }
      members.start("a");
      assertThat(assertFails(SqlState.WRONG_STATE, () -> members.start("b")))
          .hasMessageContaining("[a, b] each have data");
      assertThat(members.directory("a").resolve("cluster")).doesNotExist();
    }
  }

  @Test
  void memberOfAnotherClusterUnderAnotherNameAloneOrNewer() throws IOException {
    try (Members members = new Members(folder, "")) {
      members.start("a");
      members.db(members.leader()).createIfAbsent(OWN);
      members.start("b");
      awaitOrFail("b's own cluster", () -> members.cluster("b").isLeader());
      assertThat(assertFails(
              SqlState.WRONG_STATE, () -> members.cluster("a").add("b", members.address("b"))))
          .hasMessageContaining("members of different clusters");
      assertThat(assertFails(
              SqlState.WRONG_STATE, () -> members.cluster("a").add("c", members.address("b"))))
          .hasMessageContaining("looks for member \"c\" at the address of \"b\"");
      members.stop("a");

      assertThat(assertFails(
              SqlState.WRONG_STATE,
              () -> members.start("a", "node=z", "cluster=z=" + members.address("a"))))
          .hasMessageContaining("the directory of member \"a\"");
      assertThat(assertFails(SqlState.WRONG_STATE, () -> Members.open(members.directory("a"))))
          .hasMessageContaining("belongs to a member of a cluster");
      Path file = members.directory("a").resolve("cluster/member");
      String whole = Files.readString(file);
      Files.writeString(file, whole.replace("belfry 1", "belfry 2"));
      assertFails(SqlState.NOT_SUPPORTED, () -> members.start("a"));
      Files.writeString(file, whole.replace(" a ", " b "));
      assertFails(SqlState.DATA_CORRUPTED, () -> members.start("a"));
      try (Belfry alone = Members.open(members.directory("a"), "log=local")) {
        alone.database("belfry").write(tx -> tx.insert(row(OWN, 1)));
      }
    }
  }

  @Test
  void sequenceGoesOnThroughManyLeaderships() throws IOException {
    try (Members members = new Members(folder, "", "cluster_timeout=100ms")) {
      members.start("a");
      long oid = members
          .db(members.leader())
          .writeAndGet(
              tx -> tx.create(SequenceDefinition.of(2200, "numbers", Type.INT8)).oid());
      for (long expected = 1; expected <= 5; expected++) {
        assertThat(members.db(members.leader()).<Long>writeAndGet(tx -> tx.nextValue(oid)))
            .isEqualTo(expected);
        members.stop("a");
        members.start("a");
      }
    }
  }

  @Test
  void tornLastEntryIsCutAndOtherDamageIsNot() throws IOException {
    try (Members members = new Members(folder, "", "cluster_timeout=200ms")) {
      members.start("a");
      members.db(members.leader()).createIfAbsent(OWN);
      members.db("a").write(tx -> tx.insert(row(OWN, 1)));
      members.stop("a");
      Path segment;
      try (Stream<Path> files = Files.walk(members.directory("a"))) {
        segment = files
            .filter(file -> file.toString().contains("log_inprogress"))
            .findAny()
            .orElseThrow();
      }
      byte[] whole = Files.readAllBytes(segment);
      byte[] damaged = whole.clone();
      damaged[12] ^= 1;
      Files.write(segment, damaged);
      members.start("a");
      awaitNote(members, "a", "checksum is wrong");
      members.stop("a");

      Files.write(segment, Bytes.concat(whole, new byte[] {40, 1, 2, 3}, new byte[100]));
      members.start("a");
      members.db(members.leader()).write(tx -> tx.insert(row(OWN, 2)));
      assertThat(ids(members.db("a"), OWN)).containsExactly(1L, 2L);
    }
  }

  @Test
  void memberWithoutRoomStandsAsideUntilItHasSome() throws IOException {
    try (Members members = new Members(folder, "abc", "cluster_timeout=20s")) {
      members.start("a");
      members.start("b");
      members.start("c", "index=memory", "memory_index_limit=1MB");
      Database leader = members.db(members.leader());
      leader.createIfAbsent(OWN);
      leader.write(tx -> {
        try (Loader loader = tx.load(OWN)) {
          LongStream.range(0, 60_000).forEach(id -> loader.add(row(OWN, id)));
          loader.finish();
        }
      });
      awaitNote(members, "c", "over its limit");
      members.get("c").management().usePlugin("index", "nbtree");
      members.awaitCaughtUp(List.of("c"));
      assertThat(ids(members.db("c"), OWN)).hasSize(60_000);
    }
  }

  private static void awaitNote(Members members, String name, String note) {
    awaitOrFail(note, () -> members.cluster(name).members().rows().toString().contains(note));
  }
}
