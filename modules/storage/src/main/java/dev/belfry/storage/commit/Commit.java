package dev.belfry.storage.commit;

import dev.belfry.spi.log.Leadership;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A prepared commit on its way through the pipeline. */
public final class Commit {
  // The group's leader adds to these three what its participant needs.
  Changes changes;
  byte[] payload;

  /** Whether the log must be flushed before this is published. */
  boolean synchronous;

  long number;

  /** Whether it is the one that {@link HeldCommits} wait for. */
  boolean hasLateTrees;

  /** In a cluster, that under which its transaction worked. */
  @Nullable
  Leadership leadership;

  /** The {@link Upload} that holds its trees and its participant's bulk, or 0. */
  long uploadId;

  /** Whether it has failed here, although a later leader may still have it applied. */
  volatile boolean isInDoubt;

  private boolean isReplicated;

  final @Nullable Participant participant;

  /** Completes with its commit number. */
  final CompletableFuture<Long> outcome = new CompletableFuture<>();

  Commit(Changes changes, byte[] payload, boolean synchronous, @Nullable Participant participant) {
    this.changes = changes;
    this.payload = payload;
    this.synchronous = synchronous;
    this.participant = participant;
  }

  /** One that a majority has flushed, so that this member's own log need not be. */
  static Commit replicated(Changes changes, byte[] payload, @Nullable Participant participant) {
    Commit commit = new Commit(changes, payload, false, participant);
    commit.isReplicated = true;
    return commit;
  }

  /** Whether the cluster has agreed on it, so that nothing may be added. */
  public boolean isReplicated() {
    return isReplicated;
  }

  public Changes changes() {
    return changes;
  }

  public @Nullable Participant participant() {
    return participant;
  }

  boolean mustBeAlone() {
    Metadata.Change change = changes.metadata();
    return change != null && change.commitsAlone();
  }

  /** About the most that its log record can come to. */
  long bytes() {
    return (long) payload.length + (participant == null ? 0 : participant.bytes());
  }

  /** Adds changes that nobody may see before they are flushed. */
  public void addDurably(List<Changes.TreeChanges> more) {
    List<Changes.TreeChanges> trees = new ArrayList<>(changes.trees());
    trees.addAll(more);
    changes = new Changes(changes.metadata(), changes.sequences(), trees, changes.deltas());
    payload = ChangesFormat.encode(changes);
    synchronous = true;
  }

  /** Only the first failure counts: a leader that hung may wake, and fail its group again. */
  void fail(RuntimeException failure) {
    try {
      if (participant != null && !outcome.isDone()) {
        participant.abort();
      }
    } finally {
      outcome.completeExceptionally(failure);
    }
  }
}
