package dev.belfry.raft;

import com.google.common.collect.Maps;
import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.raft.MemberFile.Standing;
import dev.belfry.raft.link.Network;
import dev.belfry.spi.log.Replica;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Finds the cluster of a directory that has none yet. It joins one that any listed member is in. If
 * none is, and all answer, the one with data founds it, or else the first by name.
 */
final class Formation {
  private final Path folder;
  private final ClusterSettings settings;
  private final Network network;
  private final Replica replica;

  Formation(Path folder, ClusterSettings settings, Network network, Replica replica) {
    this.folder = folder;
    this.settings = settings;
    this.network = network;
    this.replica = replica;
  }

  /** Null if it has to wait for others. Fails, and writes nothing, if it cannot be a member. */
  @Nullable
  MemberFile attempt() {
    Map<String, Introduction> answers = askOthers();
    Map<String, Introduction> inClusters =
        Maps.filterValues(answers, one -> !one.cluster().isEmpty());
    if (!inClusters.isEmpty()) {
      return join(inClusters);
    }
    return answers.size() == settings.others().size() ? foundIfChosen(answers) : null;
  }

  /**
   * For a member that has lost its disk: a term as late as any whose leader it has helped to elect.
   * Fails unless every majority has another member who has answered.
   */
  long latestTerm() {
    Map<String, Introduction> answers = askOthers();
    Introduction latest = answers.values().stream()
        .max(Comparator.comparingLong(Introduction::term))
        .orElse(null);
    if (latest != null && !latest.voters().isEmpty()) {
      long unheard = latest.voters().stream()
          .map(answers::get)
          .filter(answer -> answer == null || answer.term() == Introduction.NO_TERM)
          .count();
      if (unheard <= latest.voters().size() / 2) {
        return latest.term();
      }
    }
    throw new BelfryException(
        SqlState.WRONG_STATE,
        "it has lost its log, and waits to hear from most of the other members. List them all in belfry.cluster");
  }

  private Map<String, Introduction> askOthers() {
    Map<String, Introduction> answers = new TreeMap<>();
    for (String member : settings.others()) {
      try {
        answers.put(member, Introduction.ask(network, member));
      } catch (IOException alreadyNoted) {
        // It may not have been started yet.
      }
    }
    return answers;
  }

  private @Nullable MemberFile join(Map<String, Introduction> members) {
    Set<String> clusters = new HashSet<>();
    Set<String> voters = new HashSet<>();
    for (Introduction member : members.values()) {
      clusters.add(member.cluster());
      voters.addAll(member.voters());
    }
    if (clusters.size() > 1) {
      throw refusal("%s are members of different clusters".formatted(members.keySet()));
    } else if (replica.commitNumber() > 0) {
      throw refusal(
          "%s has other data than the cluster of %s. Start this member on an empty directory"
              .formatted(folder.getParent(), members.keySet()));
    } else if (voters.isEmpty()) {
      return null; // None can tell yet whether this name has been a member before.
    }
    Standing standing = voters.contains(settings.node()) ? Standing.REFILLING : Standing.MEMBER;
    return MemberFile.create(
        folder, clusters.iterator().next(), settings.node(), standing, SnapshotMark.NONE);
  }

  private @Nullable MemberFile foundIfChosen(Map<String, Introduction> others) {
    others.forEach((name, other) -> {
      if (!other.listed().equals(settings.members().keySet())) {
        throw refusal("belfry.cluster lists %s here, but %s on \"%s\""
            .formatted(settings.members().keySet(), other.listed(), name));
      }
    });
    Set<String> withData =
        new TreeSet<>(Maps.filterValues(others, Introduction::hasData).keySet());
    if (replica.commitNumber() > 0) {
      withData.add(settings.node());
    }
    if (withData.size() > 1 && withData.contains(settings.node())) {
      throw refusal(("the directories of %s each have data of their own, and only one can be the"
              + " first member. Start the others on empty directories")
          .formatted(withData));
    }
    String founder =
        (withData.isEmpty() ? settings.members().keySet() : withData).iterator().next();
    return founder.equals(settings.node())
        ? MemberFile.create(
            folder,
            UUID.randomUUID().toString(),
            founder,
            Standing.FOUNDING,
            SnapshotMark.ofFounder(replica.commitNumber()))
        : null;
  }

  private BelfryException refusal(String problem) {
    return new BelfryException(
        SqlState.WRONG_STATE,
        "\"%s\" cannot join a cluster: %s. Nothing was changed."
            .formatted(settings.node(), problem));
  }
}
