package dev.belfry.raft;

import static dev.belfry.testkit.support.Latches.awaitOrFail;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.belfry.api.Belfry;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Cluster;
import dev.belfry.api.Column;
import dev.belfry.api.Database;
import dev.belfry.api.Row;
import dev.belfry.api.Scan;
import dev.belfry.api.Settings;
import dev.belfry.api.Table;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Engines in this process that call each other through {@link Wire}s. */
final class Members implements AutoCloseable {
  static final Column<Long> ID = Column.int8("id");
  static final Column<String> TEXT = Column.text("text");

  private static final int FIRST_PORT = 16_100;
  private static final int PORTS = 100;

  /** Held here, since an unused logger forgets its level. */
  private static final Logger RATIS = Logger.getLogger("org.apache.ratis");

  static {
    RATIS.setLevel(Level.SEVERE);
  }

  private final Path folder;
  private final List<String> listed;
  private final List<String> common;
  private final Map<String, Integer> ports = new HashMap<>();
  private final List<ServerSocket> twins = new ArrayList<>();
  private final Map<List<String>, Wire> wires = new HashMap<>();
  private final Map<String, Belfry> running = new TreeMap<>();

  /** Settings are {@code name=value}. Each letter of {@code names} is a member. */
  Members(Path folder, String names, String... common) throws IOException {
    this.folder = Files.createDirectories(folder);
    this.listed = names.chars().mapToObj(Character::toString).toList();
    this.common = List.of(common);
    Files.writeString(folder.resolve("secret"), "one secret that is long enough for all\n");
  }

  Belfry start(String name, String... settings) throws IOException {
    List<String> members = new ArrayList<>(List.of(name + "=" + address(name)));
    for (String other : listed) {
      if (!other.equals(name)) {
        members.add(other + "=127.0.0.1:" + wire(name, other).port());
      }
    }
    List<String> all = new ArrayList<>(List.of(
        "cluster=" + String.join(",", members),
        "node=" + name,
        "cluster_secret=" + folder.resolve("secret")));
    all.addAll(common);
    all.addAll(List.of(settings));
    Belfry member = open(directory(name), all.toArray(String[]::new));
    running.put(name, member);
    return member;
  }

  static Belfry open(Path directory, String... settings) {
    Settings all = Settings.defaults().with("belfry.jmx", "off");
    for (String setting : settings) {
      all = all.with(
          "belfry." + setting.substring(0, setting.indexOf('=')),
          setting.substring(setting.indexOf('=') + 1));
    }
    return Belfry.open(directory, all);
  }

  void stop(String name) {
    running.remove(name).close();
  }

  Path directory(String name) {
    return folder.resolve(name);
  }

  String address(String name) throws IOException {
    return "127.0.0.1:" + port(name);
  }

  Belfry get(String name) {
    return running.get(name);
  }

  Database db(String name) {
    return get(name).database("belfry");
  }

  Cluster cluster(String name) {
    return get(name).management().cluster().orElseThrow();
  }

  Object figure(String name, String figure) {
    return get(name).management().status().rows().stream()
        .filter(row -> row.get(0).equals(figure))
        .map(row -> row.get(1))
        .findAny()
        .orElse("");
  }

  /** Waits for there to be one. */
  String leader() {
    String[] found = {null};
    awaitOrFail("a leader", () -> {
      found[0] = running.keySet().stream()
          .filter(name -> cluster(name).isLeader())
          .findAny()
          .orElse(null);
      return found[0] != null;
    });
    return found[0];
  }

  List<String> followers() {
    String leader = leader();
    return running.keySet().stream().filter(name -> !name.equals(leader)).toList();
  }

  /** Waits until each of these has what the leader has now. */
  void awaitCaughtUp(List<String> names) {
    long wanted = (Long) figure(leader(), "commit_number");
    names.forEach(name ->
        awaitOrFail(name + " to catch up", () -> (Long) figure(name, "commit_number") >= wanted));
  }

  void setCutOff(String name, boolean cut) throws IOException {
    for (Map.Entry<List<String>, Wire> wire : wires.entrySet()) {
      if (wire.getKey().contains(name)) {
        wire.getValue().setCut(cut);
      }
    }
  }

  Wire wire(String from, String to) throws IOException {
    if (!wires.containsKey(List.of(from, to))) {
      wires.put(List.of(from, to), new Wire(port(to)));
    }
    return wires.get(List.of(from, to));
  }

  @Override
  public void close() throws IOException {
    for (Wire wire : wires.values()) {
      wire.close();
    }
    running.values().parallelStream().forEach(Belfry::close);
    for (ServerSocket twin : twins) {
      twin.close();
    }
  }

  static Table table(String name) {
    return Table.builder(name).columns(ID, TEXT).primaryKey(ID).build();
  }

  static Row row(Table table, long id) {
    return table.row().set(ID, id).set(TEXT, "row " + id).build();
  }

  static List<Long> ids(Database db, Table table) {
    return db.read(
        tx -> tx.scan(Scan.of(table)).toList().stream().map(row -> row.get(ID)).toList());
  }

  static BelfryException assertFails(String code, ThrowingCallable call) {
    BelfryException failure = catchThrowableOfType(BelfryException.class, call);
    assertThat(failure).as("a failure with code %s", code).isNotNull();
    assertThat(failure.code()).as(failure.getMessage()).isEqualTo(code);
    return failure;
  }

  /**
   * One below those that the system gives out by itself, so that it is still free at a restart.
   * Tests in other processes leave it alone for as long as its twin is bound.
   */
  private int port(String name) {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    for (int port = FIRST_PORT; !ports.containsKey(name); port++) {
      assertThat(port).as("a free port").isLessThan(FIRST_PORT + PORTS);
      try {
        twins.add(new ServerSocket(port + PORTS, 0, loopback));
        new ServerSocket(port, 0, loopback).close();
        ports.put(name, port);
      } catch (IOException taken) {
        // The next one is tried.
      }
    }
    return ports.get(name);
  }
}
