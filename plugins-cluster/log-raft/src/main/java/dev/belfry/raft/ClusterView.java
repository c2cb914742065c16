package dev.belfry.raft;

import com.google.common.collect.Maps;
import dev.belfry.api.Health;
import dev.belfry.api.Report;
import dev.belfry.raft.link.Network;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What a member can tell operators at one moment. It answers from memory.
 *
 * @param fault why there is no consensus; empty if it is waiting for others
 */
record ClusterView(
    ClusterSettings settings,
    Network network,
    Copies copies,
    @Nullable Consensus consensus,
    String fault) {
  /** Each entry is a group of commits, so this is some seconds of a busy leader's. */
  private static final long TOLERATED_LAG = 5000;

  /** The other members of its cluster; until it has one, those that are listed. */
  List<String> others() {
    Set<String> voters = consensus == null ? Set.of() : consensus.voters();
    return voters.isEmpty()
        ? settings.others()
        : voters.stream().filter(name -> !name.equals(settings.node())).toList();
  }

  Report members() {
    Report.Builder report = Report.builder("member", "address", "role", "lag", "note");
    Set<String> names = new TreeSet<>(others());
    names.add(settings.node());
    String leader = consensus == null ? "" : consensus.leader().orElse("");
    Map<String, Long> lags = lags();
    for (String name : names) {
      report.row(
          name,
          network.addressOf(name),
          name.equals(leader) ? "leader" : leader.isEmpty() ? "unknown" : "follower",
          lags.get(name),
          name.equals(settings.node()) ? ownNote() : network.troubleWith(name));
    }
    return report.build();
  }

  Health health() {
    if (consensus == null) {
      return Health.down(
          fault.isEmpty() ? "waiting for the other members" : "stopped after a fault");
    } else if (copies.isReceiving()) {
      return Health.down("receiving a copy of the data");
    } else if (!consensus.isVoter()) {
      return Health.down("not a member of the cluster");
    } else if (consensus.leader().isEmpty()) {
      return Health.down("no leader");
    } else if (consensus.isRefilling()) {
      return Health.degraded("catching up after the loss of its log");
    } else if (others().stream().anyMatch(name -> !network.troubleWith(name).isEmpty())) {
      return Health.degraded("a member does not answer");
    }
    return lag() > TOLERATED_LAG ? Health.degraded("a follower lags") : Health.up();
  }

  Map<String, Object> figures() {
    Map<String, Object> figures = new LinkedHashMap<>();
    figures.put("members", others().size() + 1L);
    figures.put("term", consensus == null ? 0 : consensus.info().getCurrentTerm());
    figures.put("lag", lag());
    figures.put("copies_received", copies.received());
    if (!ownNote().isEmpty()) {
      figures.put("note", ownNote());
    }
    return figures;
  }

  /** A follower's own, or that of a leader's slowest follower. */
  private long lag() {
    Map<String, Long> lags = lags();
    return consensus != null && consensus.info().isLeader()
        ? lags.values().stream().max(Long::compare).orElse(0L)
        : lags.getOrDefault(settings.node(), 0L);
  }

  /** The entries that each has yet to learn are committed; for this one, has yet to apply. */
  private Map<String, Long> lags() {
    if (consensus == null) {
      return Map.of();
    }
    Map<String, Long> reached = consensus.commitIndexes();
    long furthest = reached.values().stream().max(Long::compare).orElse(0L);
    reached.put(settings.node(), consensus.info().getLastAppliedIndex());
    return Maps.transformValues(reached, index -> Math.max(0, furthest - index));
  }

  private String ownNote() {
    if (consensus == null) {
      return fault.isEmpty() ? "waits for the other members to form the cluster" : fault;
    } else if (copies.isReceiving()) {
      return "is receiving a copy of the data";
    } else if (consensus.isRefilling()) {
      return "has lost its log, and does not vote until it has caught up";
    }
    return consensus.isVoter()
        ? ""
        : "is not in the cluster. Add it with cluster:add on the leader";
  }
}
