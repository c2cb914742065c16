package dev.belfry.raft;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;

/**
 * Keeps the promise on which a leader's lease rests: for a while after it has taken a leader's
 * request, this member votes for nobody. Ratis applies that rule only to the poll before an
 * election, after which a heartbeat may still arrive, and forgets it at a restart. Thread-safe.
 */
final class VoteGuard {
  interface Vote {
    RequestVoteReplyProto cast() throws IOException;
  }

  private final long promiseNanos;

  /** At first the start, since the run before may have made a promise. */
  @GuardedBy("this")
  private long promisedAtNanos = System.nanoTime();

  VoteGuard(Duration promise) {
    this.promiseNanos = promise.toNanos();
  }

  /** Call it before Ratis sees the request. Returns how long the promise holds. */
  synchronized long promise() {
    promisedAtNanos = System.nanoTime();
    return promiseNanos;
  }

  /** Waits out the promise. Gives nothing if a leader has renewed it meanwhile. */
  Optional<RequestVoteReplyProto> whenFree(Vote vote) throws IOException {
    Uninterruptibles.sleepUninterruptibly(remainingNanos(), NANOSECONDS);
    synchronized (this) {
      return remainingNanos() > 0 ? Optional.empty() : Optional.of(vote.cast());
    }
  }

  private synchronized long remainingNanos() {
    return promisedAtNanos + promiseNanos - System.nanoTime();
  }
}
