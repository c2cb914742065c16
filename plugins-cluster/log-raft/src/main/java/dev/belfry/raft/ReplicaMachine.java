package dev.belfry.raft;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Longs;
import dev.belfry.spi.log.Replica;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.raftlog.RaftLog;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.statemachine.SnapshotInfo;
import org.apache.ratis.statemachine.StateMachineStorage;
import org.apache.ratis.statemachine.TransactionContext;
import org.apache.ratis.statemachine.impl.BaseStateMachine;
import org.apache.ratis.thirdparty.com.google.protobuf.UnsafeByteOperations;
import org.apache.ratis.util.LifeCycle;
import org.jspecify.annotations.Nullable;

/**
 * Ratis's state machine, which passes entries on to the replica. Ratis applies entries, takes
 * snapshots and reloads on one thread.
 *
 * <pre>
 * entry   the term that its leader believed it had (8), the replica's bytes
 * </pre>
 */
final class ReplicaMachine extends BaseStateMachine {
  /** What Ratis adds to an entry, in its file and in its index on the heap. */
  private static final int ENTRY_OVERHEAD_BYTES = 128;

  private static final int PLACES_PER_LOG = 4;
  private static final CompletableFuture<Message> APPLIED =
      CompletableFuture.completedFuture(Message.EMPTY);

  /** An entry at which a snapshot may be taken, once enough has followed it. */
  private record Place(SnapshotMark mark, long bytesBefore) {}

  final MarkStorage marks;

  private final Replica replica;
  private final long keptBytes;
  private final Runnable onElected;
  private final Runnable onDeposed;
  private final Deque<Place> places = new ConcurrentLinkedDeque<>();
  /** Those that lie inside a commit which has yet to end. Their commit numbers are too low. */
  private final Deque<Place> unsettled = new ArrayDeque<>();

  private final AtomicLong appliedBytes = new AtomicLong();
  private long lastPlaceBytes;
  private volatile LifeCycle.State state = LifeCycle.State.RUNNING;
  private volatile @Nullable Throwable failure;
  private volatile boolean stopping;

  ReplicaMachine(
      Replica replica, MemberFile file, long keptBytes, Runnable onElected, Runnable onDeposed) {
    this.replica = replica;
    this.marks = new MarkStorage(file);
    this.keptBytes = keptBytes;
    this.onElected = onElected;
    this.onDeposed = onDeposed;
  }

  static Message entryOf(long term, byte[] bytes) {
    return Message.valueOf(
        UnsafeByteOperations.unsafeWrap(Bytes.concat(Longs.toByteArray(term), bytes)));
  }

  /** Why it can apply no more, if that is so. */
  Optional<Throwable> failure() {
    return Optional.ofNullable(failure);
  }

  /** Passes over the entries that are left, which the next start applies. */
  void stop() {
    stopping = true;
  }

  boolean isSnapshotDue() {
    Place oldest = places.peekFirst();
    return oldest != null && appliedBytes.get() - oldest.bytesBefore() >= keptBytes;
  }

  @Override
  public void initialize(RaftServer server, RaftGroupId group, RaftStorage storage)
      throws IOException {
    super.initialize(server, group, storage);
    marks.init(storage);
    goOnFromMark();
  }

  @Override
  public CompletableFuture<Message> applyTransaction(TransactionContext transaction) {
    LogEntryProto entry = transaction.getLogEntry();
    ByteBuffer bytes = entry.getStateMachineLogEntry().getLogData().asReadOnlyByteBuffer();
    long applied = appliedBytes.addAndGet(bytes.remaining() + ENTRY_OVERHEAD_BYTES);
    // A leader that was deposed and elected again may append what it had made in between.
    if (stopping || bytes.getLong() != entry.getTerm()) {
      updateLastAppliedTermIndex(entry.getTerm(), entry.getIndex());
      return CompletableFuture.completedFuture(Message.valueOf(Term.PASSED_OVER));
    }
    try {
      replica.apply(entry.getIndex(), bytes.slice());
      if (applied - lastPlaceBytes >= keptBytes / PLACES_PER_LOG) {
        lastPlaceBytes = applied;
        addPlace(new Place(new SnapshotMark(entry.getTerm(), entry.getIndex(), 0), applied));
      }
    } catch (RuntimeException | Error e) {
      failure = e;
      throw e; // Ratis then stops this member
    }
    updateLastAppliedTermIndex(entry.getTerm(), entry.getIndex());

    return APPLIED;
  }

  /** Moves the mark as far as leaves enough of the log. */
  @Override
  public long takeSnapshot() throws IOException {
    SnapshotMark last = SnapshotMark.NONE;
    while (isSnapshotDue()) {
      last = places.removeFirst().mark();
    }
    return marks.advanceTo(last) ? last.index() : RaftLog.INVALID_LOG_INDEX;
  }

  /** Ratis has accepted the leader's snapshot, and is about to drop its log. */
  @Override
  public void pause() {
    marks.keepOffered();
    state = LifeCycle.State.PAUSED;
  }

  @Override
  public void reinitialize() throws IOException {
    marks.showKept();
    goOnFromMark();
    state = LifeCycle.State.RUNNING;
  }

  @Override
  public LifeCycle.State getLifeCycleState() {
    return state;
  }

  @Override
  public StateMachineStorage getStateMachineStorage() {
    return marks;
  }

  @Override
  public void notifyLeaderReady() {
    onElected.run();
  }

  @Override
  public void notifyNotLeader(Collection<TransactionContext> pending) {
    onDeposed.run();
  }

  @Override
  public void notifyLogFailed(Throwable cause, LogEntryProto entry) {
    failure = cause;
  }

  private void addPlace(Place place) {
    unsettled.add(place);
    Replica.Flushed flushed = replica.flush();
    while (!unsettled.isEmpty()
        && unsettled.getFirst().mark().index() < flushed.firstNeededIndex()) {
      Place settled = unsettled.removeFirst();
      SnapshotMark mark = settled.mark();
      places.add(new Place(
          new SnapshotMark(mark.term(), mark.index(), flushed.commitNumber()),
          settled.bytesBefore()));
    }
  }

  private void goOnFromMark() {
    places.clear();
    unsettled.clear();
    Optional.ofNullable(marks.getLatestSnapshot())
        .map(SnapshotInfo::getTermIndex)
        .ifPresent(this::setLastAppliedTermIndex);
  }
}
