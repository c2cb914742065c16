package dev.belfry.raft;

import com.google.common.collect.Maps;
import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.raft.link.Network;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.ratis.protocol.RaftPeer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An operator's changes to the cluster, each checked for what would leave it worse off. */
final class Reconfiguration {
  private static final Logger LOG = LoggerFactory.getLogger(Reconfiguration.class);

  private final Consensus consensus;
  private final Network network;
  private final String node;

  Reconfiguration(Consensus consensus, Network network) {
    this.consensus = consensus;
    this.network = network;
    this.node = consensus.settings.node();
  }

  void add(String member, String address) {
    ClusterSettings.check(member, address);
    alone(() -> {
      List<RaftPeer> members = new ArrayList<>(consensus.configuration().getCurrentPeers());
      if (consensus.voters().contains(member)) {
        throw new BelfryException(
            SqlState.DUPLICATE_OBJECT, "\"%s\" is a member already".formatted(member));
      } else if (members.size() >= ClusterSettings.MAX_MEMBERS) {
        throw new BelfryException(
            SqlState.LIMIT_EXCEEDED,
            "a cluster has at most " + ClusterSettings.MAX_MEMBERS + " members");
      }
      network.learn(member, address);
      Introduction newcomer = reach(member, "add");
      if (newcomer.cluster().isEmpty() && newcomer.hasData()) {
        throw refusal("add", member, "its directory has other data. Start it on an empty one");
      }
      members.add(Consensus.peer(member, address));
      setMembers(members, "add", member);
    });
  }

  void remove(String member) {
    alone(() -> {
      checkIsMember(member);
      if (member.equals(node)) {
        throw refusal("remove", member, "it is the leader. Transfer the leadership first");
      }
      List<RaftPeer> members = consensus.configuration().getCurrentPeers().stream()
          .filter(peer -> !peer.getId().toString().equals(member))
          .toList();
      long answering =
          members.stream().filter(peer -> answers(peer.getId().toString())).count();
      if (answering <= members.size() / 2) {
        throw refusal("remove", member, "too few of the others answer to make a majority");
      }
      setMembers(members, "remove", member);
    });
  }

  void transfer(String member) {
    alone(() -> transferTo(member));
  }

  private void transferTo(String member) {
    checkIsMember(member);
    if (!member.equals(node)) {
      var unused = reach(member, "transfer the leadership to");
      try {
        consensus.transferTo(member);
      } catch (IOException e) {
        throw refusal(
            "transfer the leadership to",
            member,
            "it was not elected in time, so an election follows");
      }
    }
  }

  /** Spares the others the wait for a silent leader. */
  void handOverIfLeading() {
    if (consensus.info().isLeader()) {
      try {
        Maps.filterKeys(
                consensus.commitIndexes(),
                name -> !name.equals(node) && network.troubleWith(name).isEmpty())
            .entrySet()
            .stream()
            .max(Map.Entry.comparingByValue())
            .ifPresent(furthest -> transfer(furthest.getKey()));
      } catch (BelfryException e) {
        LOG.debug("the others will elect a leader by themselves", e);
      }
    }
  }

  private void alone(Runnable change) {
    if (!consensus.changing.tryLock()) {
      throw new BelfryException(
          SqlState.IN_USE,
          "another change to the cluster is under way. Try again when it has ended.");
    }
    try {
      change.run();
    } finally {
      consensus.changing.unlock();
    }
  }

  private void setMembers(List<RaftPeer> members, String action, String member) {
    try {
      consensus.setMembers(members);
    } catch (IOException e) {
      String trouble = network.troubleWith(member);
      throw new BelfryException(
          SqlState.WRONG_STATE,
          "the change to %s \"%s\" did not finish: %s. See cluster:status for who the members are."
              .formatted(action, member, trouble.isEmpty() ? e.getMessage() : "it " + trouble),
          e);
    }
  }

  private void checkIsMember(String member) {
    if (!consensus.voters().contains(member)) {
      throw new BelfryException(
          SqlState.UNKNOWN_OBJECT,
          "there is no member \"%.80s\". Choose one of %s.".formatted(member, consensus.voters()));
    }
  }

  private boolean answers(String member) {
    try {
      return member.equals(node) || !Introduction.ask(network, member).cluster().isEmpty();
    } catch (IOException e) {
      return false;
    }
  }

  private Introduction reach(String member, String action) {
    try {
      return Introduction.ask(network, member);
    } catch (IOException e) {
      throw refusal(action, member, "it " + network.troubleWith(member));
    }
  }

  private static BelfryException refusal(String action, String member, String problem) {
    return new BelfryException(
        SqlState.WRONG_STATE, "cannot %s \"%s\": %s.".formatted(action, member, problem));
  }
}
