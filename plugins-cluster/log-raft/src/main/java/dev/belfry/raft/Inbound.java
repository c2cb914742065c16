package dev.belfry.raft;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Throwables;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Longs;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.belfry.raft.MemberFile.Standing;
import dev.belfry.raft.link.Link;
import dev.belfry.spi.log.Replica;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.CommitInfoProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotReplyProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotResult;
import org.apache.ratis.proto.RaftProtos.RaftRpcReplyProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.protocol.RaftServerAsynchronousProtocol;
import org.apache.ratis.server.protocol.RaftServerProtocol;
import org.apache.ratis.server.protocol.TermIndex;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Passes other members' requests to Ratis. Thread-safe. */
final class Inbound {
  private static final Logger LOG = LoggerFactory.getLogger(Inbound.class);

  /** Short of any time-out, so that the leader goes on hearing from a member that is copying. */
  private static final long COPY_WAIT_MILLIS = 40;

  private static final Duration ALIVE_CHECK_INTERVAL = Duration.ofMillis(100);

  private final RaftServer.Division division;
  private final RaftServerProtocol ratis;
  private final MarkStorage marks;
  private final MemberFile file;

  /** A member that has lost its disk has forgotten that earlier leaders were deposed. */
  private final long leastTerm;

  private final Replica replica;
  private final Copies copies;
  private final VoteGuard guard;
  private final Runnable onHeardFromLeader;

  /**
   * A leader may repeat a request that is still being flushed, which Ratis would confirm at once.
   */
  private final Object changingLog = new Object();

  /** What a member that is refilling must have applied before it votes; -1 until that is known. */
  @GuardedBy("changingLog")
  private long refilledAt = -1;

  Inbound(
      RaftServer.Division division,
      MarkStorage marks,
      MemberFile file,
      long leastTerm,
      Replica replica,
      Copies copies,
      VoteGuard guard,
      Runnable onHeardFromLeader) {
    this.division = division;
    this.ratis = (RaftServerProtocol) division;
    this.marks = marks;
    this.file = file;
    this.leastTerm = leastTerm;
    this.replica = replica;
    this.copies = copies;
    this.guard = guard;
    this.onHeardFromLeader = onHeardFromLeader;
  }

  void serve(String caller, Link.Frame request, Link link) throws IOException {
    byte[] bytes = request.bytes();
    byte[] answer;
    try {
      answer = switch (request.type()) {
        case Request.APPEND_ENTRIES -> append(AppendEntriesRequestProto.parseFrom(bytes));
        case Request.REQUEST_VOTE ->
          vote(RequestVoteRequestProto.parseFrom(bytes)).toByteArray();
        case Request.INSTALL_SNAPSHOT ->
          install(caller, InstallSnapshotRequestProto.parseFrom(bytes)).toByteArray();
        case Request.START_ELECTION ->
          ratis
              .startLeaderElection(StartLeaderElectionRequestProto.parseFrom(bytes))
              .toByteArray();
        default -> throw new Link.Refusal("it knows no request of type " + request.type());
      };
    } catch (IOException | RuntimeException e) {
      LOG.debug("a request of member \"{}\" has failed", caller, e);
      link.refuse(
          e instanceof Link.Refusal
              ? String.valueOf(e.getMessage())
              : Throwables.getRootCause(e).toString());
      return;
    }
    link.answer(answer);
  }

  private byte[] append(AppendEntriesRequestProto request) throws IOException {
    if (request.getLeaderTerm() < leastTerm) {
      throw new Link.Refusal("it has heard of a later term");
    }
    boolean isCurrent = request.getLeaderTerm() >= division.getInfo().getCurrentTerm();
    long promiseNanos = isCurrent ? guard.promise() : 0;

    AppendEntriesReplyProto reply;
    synchronized (changingLog) {
      reply = whileAlive(
          ((RaftServerAsynchronousProtocol) division).appendEntriesAsync(withOwnStanding(request)));
      if (reply.getResult() == AppendEntriesReplyProto.AppendResult.SUCCESS) {
        onHeardFromLeader.run();
        if (file.standing() == Standing.REFILLING) {
          noteRefill(request);
        }
      }
    }
    return Bytes.concat(Longs.toByteArray(promiseNanos), reply.toByteArray());
  }

  /** Ratis never answers for entries that were waiting for their flush when it stopped. */
  private <T> T whileAlive(CompletableFuture<T> answer) throws IOException {
    while (division.getInfo().isAlive()) {
      try {
        return requireNonNull(Uninterruptibles.getUninterruptibly(answer, ALIVE_CHECK_INTERVAL));
      } catch (ExecutionException e) {
        throw new IOException(e.getCause());
      } catch (TimeoutException stillFlushing) {
        // A disk may be slow for any time.
      }
    }
    throw new Link.Refusal("it is stopping");
  }

  /**
   * Ratis takes no part in elections while the leader says that it is new, and stops if it stands
   * for one without being a member. The leader is wrong both after it has restarted its appender,
   * and about a member that has lost its log.
   */
  private AppendEntriesRequestProto withOwnStanding(AppendEntriesRequestProto request) {
    boolean isNew = division.getRaftConf().getPeer(division.getId()) == null
        && (request.getInitializing() || file.standing() == Standing.REFILLING);
    return isNew == request.getInitializing()
        ? request
        : request.toBuilder().setInitializing(isNew).build();
  }

  /** An entry of the leader's own term shows that all which earlier leaders committed is here. */
  @GuardedBy("changingLog")
  private void noteRefill(AppendEntriesRequestProto request) throws IOException {
    if (refilledAt < 0) {
      refilledAt = request.getCommitInfosList().stream()
          .mapToLong(CommitInfoProto::getCommitIndex)
          .max()
          .orElse(-1);
    }
    TermIndex applied = division.getStateMachine().getLastAppliedTermIndex();
    if (applied.getIndex() >= refilledAt && applied.getTerm() == request.getLeaderTerm()) {
      file.becomeMember();
    }
  }

  private RequestVoteReplyProto vote(RequestVoteRequestProto request) throws IOException {
    if (file.standing() == Standing.REFILLING) {
      return withheld(request);
    }
    return request.getPreVote()
        ? ratis.requestVote(request)
        : guard.whenFree(() -> ratis.requestVote(request)).orElseGet(() -> withheld(request));
  }

  private RequestVoteReplyProto withheld(RequestVoteRequestProto request) {
    RaftRpcRequestProto asked = request.getServerRequest();
    return RequestVoteReplyProto.newBuilder()
        .setServerReply(RaftRpcReplyProto.newBuilder()
            .setRequestorId(asked.getRequestorId())
            .setReplyId(asked.getReplyId())
            .setRaftGroupId(asked.getRaftGroupId())
            .setSuccess(false))
        .setTerm(division.getInfo().getCurrentTerm())
        .build();
  }

  /** Ratis is told of a snapshot only once the replica durably has all that it stands for. */
  private InstallSnapshotReplyProto install(String leader, InstallSnapshotRequestProto request)
      throws IOException {
    SnapshotMark mark = MarkStorage.markOf(request);
    if (replica.commitNumber() < mark.commitNumber() || copies.isReceiving()) {
      CompletableFuture<Void> copy =
          copies.fetchUnlessAt(mark.commitNumber(), leader, file.cluster);
      copy.copy().completeOnTimeout(null, COPY_WAIT_MILLIS, MILLISECONDS).join();
      return InstallSnapshotReplyProto.newBuilder()
          .setResult(InstallSnapshotResult.IN_PROGRESS)
          .setTerm(division.getInfo().getCurrentTerm())
          .build();
    }
    var unused = replica.flush();
    synchronized (changingLog) {
      marks.offer(mark);
      return ratis.installSnapshot(withMembersAt(mark, request));
    }
  }

  /**
   * A snapshot comes with the leader's newest list of members. Ratis forgets a list from after the
   * mark as soon as earlier entries arrive, and then goes by an old one, or stops for having none.
   * It would also take that of a deposed leader.
   */
  private InstallSnapshotRequestProto withMembersAt(
      SnapshotMark mark, InstallSnapshotRequestProto request) {
    InstallSnapshotRequestProto.Builder changed = request.toBuilder();
    if (request.getLeaderTerm() < division.getInfo().getCurrentTerm()) {
      changed.clearLastRaftConfigurationLogEntryProto();
    } else if (request.getLastRaftConfigurationLogEntryProto().getIndex() > mark.index()) {
      changed.getLastRaftConfigurationLogEntryProtoBuilder().setIndex(mark.index());
    }
    return changed.build();
  }
}
