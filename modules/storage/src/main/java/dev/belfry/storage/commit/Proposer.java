package dev.belfry.storage.commit;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.spi.log.Leadership;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The leader's half of a cluster's commits: it has one group at a time agreed on, before anything
 * of it is applied. It outlives a {@link Storage}. Thread-safe.
 */
public final class Proposer {
  /** A group that waits for its entry. Whoever takes it out of {@link #waiting} completes it. */
  private record Proposal(
      long id, List<Commit> group, Pipeline pipeline, CompletableFuture<Void> applied) {}

  private final Supplier<Optional<String>> leaderName;

  /** Starts at random, so that no other leader's ids are the same. It is never 0. */
  private final AtomicLong lastId = new AtomicLong(new SecureRandom().nextLong() >>> 2);

  /** Held from a group's admission to its outcome. Fair, like the turn. */
  private final ReentrantLock proposing = new ReentrantLock(true);

  private final AtomicReference<@Nullable Proposal> waiting = new AtomicReference<>();
  private volatile @Nullable Proposal latest;
  private volatile @Nullable Leadership leadership;

  /** The leadership whose first group has been proposed. Written while {@link #proposing}. */
  private volatile @Nullable Leadership opened;

  /** {@code leaderName} gives that of another member who is known to lead. */
  public Proposer(Supplier<Optional<String>> leaderName) {
    this.leaderName = leaderName;
  }

  /** Commits a new leader's first group, and then lets others commit. */
  public void lead(Leadership begun, Storage storage) {
    Changes first = new Changes(null, storage.metadata().positionsForNewLeader(), List.of());
    Storage.await(storage.commit(first, Map.of(), () -> null, new Storage.Mode(true, true, begun)));
    leadership = begun;
  }

  /** That under which this member takes writes; null if it does not. */
  public @Nullable Leadership leadership() {
    Leadership last = leadership;
    return last == null || last.isOver() ? null : last;
  }

  /** Returns a leadership, or fails if there is none or it is over. */
  public Leadership require(@Nullable Leadership begunUnder) {
    if (begunUnder == null) {
      throw refusal("this member of the cluster cannot write, since it is a follower");
    } else if (begunUnder.isOver()) {
      throw deposed();
    }
    return begunUnder;
  }

  /** The error for work that was begun under a leadership which is over. */
  public BelfryException deposed() {
    return refusal("nothing was committed, since this member is no longer the cluster's leader");
  }

  private BelfryException refusal(String problem) {
    String remedy = leadership() != null
        ? "It has been elected since this transaction began, so retry."
        : leaderName
            .get()
            .map("The leader is \"%s\": connect to that member."::formatted)
            .orElse("No leader is known just now: retry on the member that is elected.");
    return new BelfryException(SqlState.READ_ONLY_TRANSACTION, problem + ". " + remedy);
  }

  /** Sends ahead what is too large for a commit's group, and makes that commit. */
  Commit upload(Map<Long, BulkTree> trees, Supplier<Commit> make, Storage.Mode mode) {
    Leadership under = require(mode.leadership());
    Commit commit = trees.isEmpty() ? make.get() : null;
    if (commit == null || hasBulk(commit)) {
      Upload upload = new Upload(lastId.incrementAndGet(), under, this::deposed, mode.checkStop());
      try {
        DataOutputStream out = new DataOutputStream(upload);
        TreeFormat.write(Maps.transformValues(trees, BulkTree::tree), out);
        commit = commit == null ? make.get() : commit; // late, since it holds plugins' leases
        if (hasBulk(commit)) {
          requireNonNull(commit.participant).writeBulk(out);
        }
        var unused = upload.append(EntryFormat.Kind.PART);
        commit.uploadId = upload.id;
      } catch (IOException | RuntimeException | Error e) {
        upload.discard();
        BelfryException failure = asRefusal(e);
        if (commit != null) {
          commit.fail(failure);
        }
        throw failure;
      }
    }
    commit.leadership = under;
    return commit;
  }

  /** Does what {@link Pipeline#run} does without a cluster. */
  Runnable run(List<Commit> arrived, Pipeline pipeline) {
    List<Commit> group = new ArrayList<>();
    List<Commit> stale = new ArrayList<>(0);
    BelfryException failure;
    proposing.lock();
    try {
      List<Commit> free = pipeline.held.sift(arrived);
      Leadership under = free.stream()
          .map(commit -> requireNonNull(commit.leadership))
          .filter(one -> !one.isOver())
          .findFirst()
          .orElse(null);
      free.forEach(commit -> (commit.leadership == under ? group : stale).add(commit));
      failure = under == null ? null : tryPropose(group, under, pipeline);
    } finally {
      proposing.unlock();
    }
    return () -> {
      stale.forEach(commit -> commit.fail(deposed()));
      group.forEach(commit -> finish(commit, failure));
    };
  }

  /** Gives up the group that is under way, since whoever applies it hangs in the store. */
  void abandon(BelfryException hang) {
    Proposal stranded = latest;
    if (stranded != null) {
      stranded.applied().completeExceptionally(hang);
    }
  }

  /** Waits for the outcome of the group that is under way. */
  @SuppressWarnings("LockNotBeforeTry") // Getting it is all.
  void awaitGroup() {
    proposing.lock();
    proposing.unlock();
  }

  /**
   * Applies an entry if it is the group that is waiting, whose commits then keep what they have
   * prepared. It needs no lease, since those commits hold theirs. Says whether it was.
   */
  public boolean applyIfOwn(ByteBuffer entry, Spools spools) {
    EntryFormat.Header header = EntryFormat.readHeader(entry.duplicate());
    Proposal own = waiting.get();
    if (own == null
        || header.id() != own.id()
        || header.kind() != EntryFormat.Kind.GROUP
        || !waiting.compareAndSet(own, null)) {
      return false;
    }
    try {
      own.pipeline()
          .commitReplicated(own.group().stream()
              .map(commit -> Commit.replicated(commit.changes, commit.payload, commit.participant))
              .toList());
    } catch (RuntimeException | Error e) {
      own.applied().completeExceptionally(e);
      throw e;
    }
    own.applied().complete(null);
    spools.discard(own.id());
    own.group().forEach(commit -> spools.discard(commit.uploadId));
    return true;
  }

  private @Nullable BelfryException tryPropose(
      List<Commit> group, Leadership under, Pipeline pipeline) {
    Upload entry = new Upload(lastId.incrementAndGet(), under, this::deposed, () -> {});
    Proposal proposal = new Proposal(entry.id, group, pipeline, new CompletableFuture<>());
    boolean isFirst = opened != under;
    CompletableFuture<Void> appended;
    try {
      pipeline.admitForReplication(group);
      EntryFormat.writeGroup(group, new DataOutputStream(entry));
      latest = proposal;
      waiting.set(proposal);
      appended = entry.append(isFirst ? EntryFormat.Kind.FIRST_GROUP : EntryFormat.Kind.GROUP);
      opened = under;
    } catch (IOException | RuntimeException | Error e) {
      waiting.set(null);
      entry.discard();
      return asRefusal(e);
    }
    // A first group is applied like another member's, so only the log can tell that it has been.
    var unused = appended.whenComplete((nothing, lost) -> {
      if (waiting.compareAndSet(proposal, null)) {
        var unusedCompletion = lost == null
            ? proposal.applied().complete(null)
            : proposal.applied().completeExceptionally(lost);
      }
    });
    try {
      proposal.applied().join();
      return null;
    } catch (CompletionException e) {
      group.forEach(commit -> commit.isInDoubt = true);
      return inDoubt(requireNonNull(e.getCause()));
    } finally {
      latest = null;
    }
  }

  private static void finish(Commit commit, @Nullable BelfryException failure) {
    if (failure == null) {
      commit.outcome.complete(commit.number);
      return;
    }
    if (commit.uploadId != 0 && !commit.isInDoubt) {
      Upload.discard(commit.uploadId, requireNonNull(commit.leadership));
    }
    commit.fail(failure);
  }

  private static boolean hasBulk(Commit commit) {
    return commit.participant != null && commit.participant.hasBulk();
  }

  private static BelfryException asRefusal(Throwable failure) {
    return failure instanceof BelfryException known
        ? known
        : new BelfryException(
            SqlState.INTERNAL_ERROR, "nothing was committed: " + failure, failure);
  }

  private static BelfryException inDoubt(Throwable cause) {
    return new BelfryException(
        SqlState.OUTCOME_UNKNOWN,
        "the commit may or may not take effect: %s. Look for it on the next leader before you retry."
            .formatted(WriteGate.describe(cause)),
        cause);
  }
}
