package dev.belfry.raft;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.raft.MemberFile.Standing;
import dev.belfry.raft.link.Network;
import dev.belfry.spi.log.Replica;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Collectors;
import org.apache.ratis.proto.RaftProtos.CommitInfoProto;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftClientAsynchronousProtocol;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.protocol.RaftClientRequest;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.protocol.SetConfigurationRequest;
import org.apache.ratis.protocol.SnapshotManagementRequest;
import org.apache.ratis.protocol.TransferLeadershipRequest;
import org.apache.ratis.server.DivisionInfo;
import org.apache.ratis.server.RaftConfiguration;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.storage.RaftStorage;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of Ratis's server, and the leaderships that come of it. */
final class Consensus implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Consensus.class);

  /** A request for a snapshot waits for the entry that is being applied, which may take long. */
  private static final long SNAPSHOT_INTERVAL_NANOS = MILLISECONDS.toNanos(200);

  final ClusterSettings settings;
  final Inbound inbound;
  final Followers followers;

  /** Held during an operator's change, and a hand-over. */
  final ReentrantLock changing = new ReentrantLock();

  private final MemberFile file;
  private final Replica replica;
  private final Network network;
  private final Copies copies;
  private final Runnable wakeUp;
  private final ReplicaMachine machine;
  private final RaftServer server;
  private final RaftServer.Division division;
  private final ClientId client = ClientId.randomId();
  private final AtomicLong lastCall = new AtomicLong();

  private volatile @Nullable Term term;

  /** While set, an end of the leadership is no reason to step down. */
  private volatile boolean isHandingOver;

  private volatile boolean isRemoved;

  // The tending thread's own.
  private long lastTermLed;
  private long nextSnapshotNanos = System.nanoTime();

  /**
   * Starts Ratis, which will follow no leader of a term before {@code leastTerm}. {@code wakeUp}
   * asks for {@link #tend} to be called soon.
   */
  Consensus(
      ClusterSettings settings,
      MemberFile file,
      long leastTerm,
      Replica replica,
      Network network,
      Copies copies,
      Runnable wakeUp)
      throws IOException {
    this.settings = settings;
    this.file = file;
    this.replica = replica;
    this.network = network;
    this.copies = copies;
    this.wakeUp = wakeUp;
    LogRepair.mend(file.ratisFolder(), file.mark().index());
    machine =
        new ReplicaMachine(replica, file, settings.logBytes(), wakeUp, () -> endTerm(Term.DEPOSED));
    followers = new Followers(settings.node(), network);
    RaftGroupId group = RaftGroupId.valueOf(UUID.fromString(file.cluster));
    // Anybody but a founder stands for no election until a leader has told it who the members are.
    List<RaftPeer> first =
        file.standing() == Standing.FOUNDING ? List.of(listed(settings.node())) : List.of();
    server = RaftServer.newBuilder()
        .setServerId(RaftPeerId.valueOf(settings.node()))
        .setGroup(RaftGroup.valueOf(group, first))
        .setOption(
            Files.exists(file.ratisFolder())
                ? RaftStorage.StartupOption.RECOVER
                : RaftStorage.StartupOption.FORMAT)
        .setProperties(RatisOptions.of(
            settings, requireNonNull(file.ratisFolder().getParent()), !first.isEmpty()))
        .setParameters(
            new Transport(network, followers, file, () -> isRemoved = true).asParameters())
        .setStateMachine(machine)
        .build();
    try {
      server.start();
      division = server.getDivision(group);
    } catch (IOException | RuntimeException e) {
      followers.close();
      server.close();
      throw e;
    }
    VoteGuard guard = new VoteGuard(RatisOptions.patience(settings.timeout()));
    inbound = new Inbound(
        division, machine.marks, file, leastTerm, replica, copies, guard, () -> isRemoved = false);
  }

  /** Does whatever is due. Fails once Ratis or the replica has stopped. For one thread. */
  void tend() throws IOException {
    checkRunning();
    Term current = term;
    if (current != null) {
      if (!isLeaderIn(current.number) || current.hasLapsed(settings.timeout())) {
        current.end(Term.DEPOSED);
      }
      if (current.isOver() && !isHandingOver) {
        follow(current);
      }
    }
    long number = info().getCurrentTerm();
    if (term == null && info().isLeaderReady() && isLeaderIn(number)) {
      if (file.standing() == Standing.FOUNDING) {
        found();
      } else if (number > lastTermLed) {
        lead(number);
      } else {
        stepDown(); // A leadership that has ended never goes on in the same term.
      }
    }
    snapshotIfDue();
  }

  DivisionInfo info() {
    return division.getInfo();
  }

  RaftConfiguration configuration() {
    return division.getRaftConf();
  }

  Optional<String> leader() {
    return Optional.ofNullable(info().getLeaderId()).map(RaftPeerId::toString);
  }

  Set<String> voters() {
    return configuration().getAllPeers().stream()
        .map(peer -> peer.getId().toString())
        .collect(Collectors.toCollection(TreeSet::new));
  }

  boolean isRefilling() {
    return file.standing() == Standing.REFILLING;
  }

  boolean isVoter() {
    return !isRemoved && voters().contains(settings.node());
  }

  /** How far each member knows the log to be committed, as far as this one has heard. */
  Map<String, Long> commitIndexes() {
    Map<String, Long> indexes = new HashMap<>();
    for (CommitInfoProto member : division.getCommitInfos()) {
      indexes.put(member.getServer().getId().toStringUtf8(), member.getCommitIndex());
    }
    return indexes;
  }

  /** Appends on this thread, so entries keep the order of the calls. */
  CompletableFuture<RaftClientReply> submit(Message entry) {
    try {
      return ((RaftClientAsynchronousProtocol) division)
          .submitClientRequestAsync(RaftClientRequest.newBuilder()
              .setClientId(client)
              .setServerId(server.getId())
              .setGroupId(group())
              .setCallId(lastCall.incrementAndGet())
              .setMessage(entry)
              .setType(RaftClientRequest.writeRequestType())
              .build());
    } catch (IOException | RuntimeException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  /** Blocks until the new members have caught up, and a majority of them has the change. */
  void setMembers(List<RaftPeer> members) throws IOException {
    check(server.setConfiguration(new SetConfigurationRequest(
        client, server.getId(), group(), lastCall.incrementAndGet(), members)));
  }

  /** Ends the leadership even if the transfer fails, and an election then follows. */
  void transferTo(String member) throws IOException {
    Term current = term;
    isHandingOver = true;
    try {
      if (current != null) {
        current.resign("this member has handed over the leadership");
        current.drain(settings.timeout());
        current.end(Term.DEPOSED);
      }
      check(server.transferLeadership(transferRequest(RaftPeerId.valueOf(member))));
    } finally {
      isHandingOver = false;
      wakeUp.run();
    }
  }

  static RaftPeer peer(String name, String address) {
    return RaftPeer.newBuilder().setId(name).setAddress(address).build();
  }

  /** Ends whatever {@link #tend} may be waiting for, since the member is closing. */
  void abandon() {
    endTerm("this member has stopped");
    machine.stop();
    division.close();
  }

  @Override
  public void close() throws IOException {
    try (server;
        followers) {
      abandon();
    } finally {
      replica.follow();
    }
  }

  private void checkRunning() throws IOException {
    Optional<String> fault = replica.fault();
    if (fault.isPresent()) {
      throw new BelfryException(SqlState.IO_ERROR, "Belfry needs a restart: " + fault.get());
    } else if (machine.failure().isPresent() || !info().isAlive()) {
      throw new IOException("Ratis has stopped", machine.failure().orElse(null));
    }
  }

  private boolean isLeaderIn(long number) {
    return info().isLeader() && info().getCurrentTerm() == number;
  }

  private void lead(long number) {
    Term begun = new Term(number, this, followers, wakeUp);
    lastTermLed = number;
    term = begun;
    try {
      replica.lead(begun);
      LOG.info("member \"{}\" is the leader, in term {}", settings.node(), number);
    } catch (BelfryException e) {
      LOG.warn("this member was elected, but cannot lead: {}", e.getMessage());
      begun.end(Term.DEPOSED);
    }
  }

  private void follow(Term ended) {
    term = null;
    LOG.info("member \"{}\" is no longer the leader of term {}", settings.node(), ended.number);
    replica.follow();
  }

  private void endTerm(String reason) {
    Term current = term;
    if (current != null) {
      current.end(reason);
    }
  }

  private void stepDown() throws IOException {
    var unused = server.transferLeadershipAsync(transferRequest(null));
  }

  /** Adds the listed members, unless an earlier attempt has. */
  private void found() throws IOException {
    if (voters().size() == 1) {
      try {
        setMembers(settings.members().keySet().stream().map(this::listed).toList());
      } catch (IOException e) {
        LOG.debug("the other members are not there yet", e);
        return;
      }
    }
    file.becomeMember();
    wakeUp.run();
  }

  private void snapshotIfDue() throws IOException {
    if (!copies.needLog(followers::isCatchingUp)
        && machine.isSnapshotDue()
        && System.nanoTime() - nextSnapshotNanos >= 0) {
      nextSnapshotNanos = System.nanoTime() + SNAPSHOT_INTERVAL_NANOS;
      var unused = server.snapshotManagementAsync(SnapshotManagementRequest.newCreate(
          client,
          server.getId(),
          group(),
          lastCall.incrementAndGet(),
          settings.timeout().toMillis(),
          1));
    }
  }

  private TransferLeadershipRequest transferRequest(@Nullable RaftPeerId successor) {
    return new TransferLeadershipRequest(
        client,
        server.getId(),
        group(),
        lastCall.incrementAndGet(),
        successor,
        2 * settings.timeout().toMillis());
  }

  private RaftPeer listed(String name) {
    return peer(name, network.addressOf(name));
  }

  private RaftGroupId group() {
    return division.getMemberId().getGroupId();
  }

  private static void check(RaftClientReply reply) throws IOException {
    if (!reply.isSuccess()) {
      throw reply.getException() == null
          ? new IOException("Ratis has refused")
          : reply.getException();
    }
  }
}
