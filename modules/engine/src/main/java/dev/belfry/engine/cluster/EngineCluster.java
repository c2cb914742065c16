package dev.belfry.engine.cluster;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Cluster;
import dev.belfry.api.Health;
import dev.belfry.api.Report;
import dev.belfry.api.SqlState;
import dev.belfry.api.StatusSource;
import dev.belfry.spi.log.Leadership;
import dev.belfry.spi.log.ReplicatedLog;
import dev.belfry.storage.commit.Proposer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The cluster as operators see it. */
public final class EngineCluster implements Cluster, StatusSource {
  /** The name of its health and figures. */
  public static final String COMPONENT = "cluster";

  private final LogSlot slot;
  private final Proposer proposer;
  private final EngineReplica replica;
  private final String node;

  /** Starts the slot's log. */
  public EngineCluster(LogSlot slot, Proposer proposer, EngineReplica replica) {
    this.slot = slot;
    this.proposer = proposer;
    this.replica = replica;
    slot.start(replica);
    this.node = log().node();
  }

  @Override
  public String node() {
    return node;
  }

  @Override
  public boolean isLeader() {
    Leadership leadership = proposer.leadership();
    return leadership != null && leadership.confirm();
  }

  @Override
  public Optional<String> leader() {
    return slot.log().flatMap(ReplicatedLog::leader);
  }

  @Override
  public Report members() {
    return log().members();
  }

  @Override
  public void add(String member, String address) {
    logOfLeader().add(member, address);
  }

  @Override
  public void remove(String member) {
    logOfLeader().remove(member);
  }

  @Override
  public void transfer(String member) {
    logOfLeader().transfer(member);
  }

  @Override
  public long receivedDefinitions() {
    return replica.receivedDefinitions();
  }

  @Override
  public Health health() {
    return slot.log().map(ReplicatedLog::health).orElse(Health.down("the log plugin is missing"));
  }

  @Override
  public Map<String, Object> status() {
    Map<String, Object> figures = new LinkedHashMap<>();
    figures.put("node", node);
    figures.put("is_leader", proposer.leadership() != null);
    figures.put("leader", leader().orElse(""));
    slot.log().ifPresent(log -> figures.putAll(log.status()));
    return figures;
  }

  private ReplicatedLog logOfLeader() {
    var unused = proposer.require(proposer.leadership());
    return log();
  }

  private ReplicatedLog log() {
    return slot.log()
        .orElseThrow(() -> new BelfryException(
            SqlState.PLUGIN_UNAVAILABLE,
            "the log plugin \"%s\" has left".formatted(slot.chosen())));
  }
}
