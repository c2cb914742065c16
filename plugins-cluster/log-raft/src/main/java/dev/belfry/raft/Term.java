package dev.belfry.raft;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.spi.log.Leadership;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.jspecify.annotations.Nullable;

/** This member's leadership in one of Raft's terms. */
@SuppressWarnings("CollectionUndefinedEquality") // A future is its identity.
final class Term implements Leadership {
  /** What the state machine answers for an entry that it has not applied. */
  static final ByteString PASSED_OVER = ByteString.copyFromUtf8("passed over");

  static final String DEPOSED =
      "this member lost the leadership before a majority was known to have it";

  private static final long CONFIRM_INTERVAL_NANOS = MILLISECONDS.toNanos(1);

  /**
   * While entries follow commits this closely, each tells the followers of the one before. A
   * heartbeat for that would cost a round trip, and hold the next entry up.
   */
  private static final long BUSY_NANOS = MILLISECONDS.toNanos(3);

  final long number;

  private final Consensus consensus;
  private final Followers followers;
  private final Runnable onEnd;
  private final Set<CompletableFuture<Void>> pending = ConcurrentHashMap.newKeySet();
  private volatile long leaseEndNanos = System.nanoTime();
  private volatile long lastAppliedNanos = System.nanoTime() - BUSY_NANOS;

  /** Why it is over, if it is. */
  private final AtomicReference<@Nullable String> ending = new AtomicReference<>();

  Term(long number, Consensus consensus, Followers followers, Runnable onEnd) {
    this.number = number;
    this.consensus = consensus;
    this.followers = followers;
    this.onEnd = onEnd;
  }

  @Override
  public Optional<CompletableFuture<Void>> append(byte[] entry) {
    CompletableFuture<Void> applied = new CompletableFuture<>();
    pending.add(applied);
    if (isOver()) { // either this sees the end, or the end sees the future
      pending.remove(applied);
      return Optional.empty();
    }
    boolean isBusy = System.nanoTime() - lastAppliedNanos < BUSY_NANOS;
    var unused = consensus
        .submit(ReplicaMachine.entryOf(number, entry))
        .whenComplete((reply, failure) -> {
          if (failure == null
              && reply.isSuccess()
              && !reply.getMessage().getContent().equals(PASSED_OVER)) {
            pending.remove(applied);
            lastAppliedNanos = System.nanoTime();
            applied.complete(null);
            followers.announceCommitIn(isBusy ? BUSY_NANOS : 0);
          } else {
            // No entry may follow one that is in doubt, since it would build on it.
            end(DEPOSED);
          }
        });
    return Optional.of(applied);
  }

  @Override
  public boolean confirm() {
    long asked = System.nanoTime();
    while (!isOver()) {
      if (leaseEndNanos - asked > 0 || renewLease() - asked > 0) {
        return !isOver();
      }
      followers.sendHeartbeats();
      LockSupport.parkNanos(CONFIRM_INTERVAL_NANOS);
    }
    return false;
  }

  @Override
  public boolean isOver() {
    return ending.get() != null;
  }

  /** Whether a majority has been silent for this long beyond the lease. */
  boolean hasLapsed(Duration grace) {
    return System.nanoTime() - renewLease() > grace.toNanos();
  }

  /** Waits a little for the entries that are under way. */
  void drain(Duration limit) {
    long deadline = System.nanoTime() + limit.toNanos();
    while (!pending.isEmpty() && System.nanoTime() - deadline < 0) {
      LockSupport.parkNanos(CONFIRM_INTERVAL_NANOS);
    }
  }

  /** Takes no more entries, but lets those under way end. Only the first reason counts. */
  void resign(String reason) {
    ending.compareAndSet(null, reason);
  }

  /** Takes no lock, since Ratis calls it under its own. */
  void end(String reason) {
    resign(reason);
    for (CompletableFuture<Void> inDoubt : List.copyOf(pending)) {
      pending.remove(inDoubt);
      inDoubt.completeExceptionally(
          new BelfryException(SqlState.OUTCOME_UNKNOWN, requireNonNull(ending.get())));
    }
    onEnd.run();
  }

  private long renewLease() {
    long end = followers.leaseEnd(number, consensus.configuration()).orElse(leaseEndNanos);
    leaseEndNanos = end;
    return end;
  }
}
