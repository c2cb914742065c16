package dev.belfry.raft;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Health;
import dev.belfry.api.Report;
import dev.belfry.api.SqlState;
import dev.belfry.raft.link.Credentials;
import dev.belfry.raft.link.Link;
import dev.belfry.raft.link.Network;
import dev.belfry.spi.log.Replica;
import dev.belfry.spi.log.ReplicatedLog;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One member, from before it has a cluster until it is closed. A thread of its own keeps a
 * {@link Consensus} running, and starts another if that stops, as it does when the disk is full.
 */
final class Member implements ReplicatedLog {
  private static final Logger LOG = LoggerFactory.getLogger(Member.class);

  private static final Duration TICK = Duration.ofMillis(50);
  private static final Duration FORMATION_INTERVAL = Duration.ofMillis(100);
  private static final Duration RESTART_DELAY = Duration.ofSeconds(2);

  /** Keeps links ready for an election, and what is known of others' troubles fresh. */
  private static final Duration GREETING_INTERVAL = Duration.ofSeconds(1);

  /** A call may take this many times {@code belfry.cluster_timeout}. */
  private static final int TIMEOUTS_PER_CALL = 2;

  private final ClusterSettings settings;
  private final Replica replica;
  private final Network network;
  private final Formation formation;
  private final Copies copies;
  private final Semaphore wakeUps = new Semaphore(0);
  private final Thread keeper = new Thread(this::keepRunning, "belfry-raft");

  private volatile @Nullable MemberFile file;
  private volatile @Nullable Consensus consensus;

  /** Why it is not running, unless it is only waiting for others. */
  private volatile String fault = "";

  private volatile boolean closing;

  private Member(Path folder, ClusterSettings settings, Replica replica) {
    this.settings = settings;
    this.replica = replica;
    this.file = MemberFile.read(folder, settings.node());
    this.network = new Network(
        settings.node(),
        settings.members(),
        Credentials.read(settings.secret()),
        this::clusterId,
        settings.timeout().multipliedBy(TIMEOUTS_PER_CALL));
    this.formation = new Formation(folder, settings, network, replica);
    this.copies = new Copies(network, replica);
  }

  static Member start(Path folder, ClusterSettings settings, Replica replica) {
    Member member = new Member(folder, settings, replica);
    try {
      member.network.serve(member::serve);
      if (member.file == null && replica.commitNumber() > 0) {
        member.file = member.formation.attempt(); // so that a wrong directory fails its start
      }
    } catch (RuntimeException e) {
      member.network.close();
      throw e;
    }
    member.keeper.setDaemon(true);
    member.keeper.setContextClassLoader(Member.class.getClassLoader()); // Ratis finds classes by it
    member.keeper.start();
    member.network.start("belfry-raft-greetings", member::keepGreeting);
    return member;
  }

  @Override
  public String node() {
    return settings.node();
  }

  @Override
  public Optional<String> leader() {
    return Optional.ofNullable(consensus).flatMap(Consensus::leader);
  }

  @Override
  public Report members() {
    return view().members();
  }

  @Override
  public Health health() {
    return view().health();
  }

  @Override
  public Map<String, Object> status() {
    return view().figures();
  }

  @Override
  public void add(String member, String address) {
    changes().add(member, address);
  }

  @Override
  public void remove(String member) {
    changes().remove(member);
  }

  @Override
  public void transfer(String member) {
    changes().transfer(member);
  }

  @Override
  public void close() {
    Consensus running = consensus;
    if (running != null && !closing) {
      new Reconfiguration(running, network).handOverIfLeading();
    }
    closing = true;
    wakeUps.release();
    network.hangUp();
    if (running != null) {
      running.abandon();
    }
    Uninterruptibles.joinUninterruptibly(keeper);
    network.close();
  }

  private void keepRunning() {
    while (!closing) {
      try {
        MemberFile known = file;
        if (known == null) {
          file = formation.attempt();
          fault = "";
          pause(file == null ? FORMATION_INTERVAL : Duration.ZERO);
        } else {
          run(known);
        }
      } catch (IOException | RuntimeException | LinkageError e) {
        noteFault(e);
        var unused = network.awaitClose(RESTART_DELAY);
      }
    }
  }

  /** Returns once the member is closing, and fails if it has stopped before. */
  private void run(MemberFile known) throws IOException {
    var unused = replica.flush(); // fails while the replica can apply nothing
    long leastTerm = known.standing() == MemberFile.Standing.REFILLING ? formation.latestTerm() : 0;
    try (Consensus started =
        new Consensus(settings, known, leastTerm, replica, network, copies, wakeUps::release)) {
      consensus = started;
      fault = "";
      while (!closing) {
        started.tend();
        pause(TICK);
      }
    } finally {
      consensus = null;
    }
  }

  private void noteFault(Throwable failure) {
    Throwable cause = Throwables.getCausalChain(failure).stream()
        .filter(BelfryException.class::isInstance)
        .findFirst()
        .orElseGet(() -> Throwables.getRootCause(failure));
    String reason =
        cause instanceof BelfryException ? String.valueOf(cause.getMessage()) : cause.toString();
    if (!reason.equals(fault) && !closing) {
      LOG.error("this member takes no part in its cluster for now: {}", reason);
      LOG.debug("the member's fault", failure);
    }
    fault = reason;
  }

  private void pause(Duration time) {
    var unused = Uninterruptibles.tryAcquireUninterruptibly(wakeUps, time);
    wakeUps.drainPermits();
  }

  private void keepGreeting() {
    while (!network.awaitClose(GREETING_INTERVAL)) {
      for (String member : view().others()) {
        try {
          var unused = Introduction.ask(network, member);
        } catch (IOException alreadyNoted) {
          // The next round tries again.
        }
      }
    }
  }

  private boolean serve(String caller, Link.Frame request, Link link) throws IOException {
    Consensus running = consensus;
    if (request.type() == Request.INTRODUCE) {
      link.answer(introduce(running).encode());
    } else if (running == null) {
      link.refuse(fault.isEmpty() ? "it is still starting" : fault);
    } else if (request.type() == Request.COPY) {
      copies.send(caller, new String(request.bytes(), UTF_8).equals(clusterId()), link);
      return false;
    } else {
      running.inbound.serve(caller, request, link);
    }
    return true;
  }

  private Introduction introduce(@Nullable Consensus running) {
    return new Introduction(
        clusterId(),
        replica.commitNumber() > 0,
        settings.members().keySet(),
        running == null ? Set.of() : running.voters(),
        running == null || running.isRefilling()
            ? Introduction.NO_TERM
            : running.info().getCurrentTerm());
  }

  private String clusterId() {
    MemberFile known = file;
    return known == null ? "" : known.cluster;
  }

  private ClusterView view() {
    return new ClusterView(settings, network, copies, consensus, fault);
  }

  private Reconfiguration changes() {
    Consensus running = consensus;
    if (running == null) {
      throw new BelfryException(SqlState.WRONG_STATE, "this member has stopped: " + fault);
    }
    return new Reconfiguration(running, network);
  }
}
