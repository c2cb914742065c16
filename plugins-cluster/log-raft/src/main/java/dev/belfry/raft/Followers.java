package dev.belfry.raft;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.primitives.Longs;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.belfry.raft.link.Network;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto.AppendResult;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotReplyProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.server.RaftConfiguration;
import org.apache.ratis.server.leader.FollowerInfo;
import org.apache.ratis.server.leader.LogAppender;

/**
 * Stands between Ratis's appenders and the followers that they serve. It notes the followers'
 * promises, and keeps the appenders of Ratis 3.2.0 from three mistakes. Thread-safe.
 */
final class Followers implements AutoCloseable {
  private static final Duration RETRY_DELAY = Duration.ofMillis(50);

  private static final long ANNOUNCE_RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

  /** The share of a promise that is counted on, since clocks do not run at quite one rate. */
  private static final double TRUSTED_SHARE = 0.9;

  private static final int CAUGHT_UP_ENTRIES = 4;

  private record Promise(long term, long endNanos) {}

  private final String node;
  private final Network network;
  private final Map<String, LogAppender> appenders = new ConcurrentHashMap<>();
  private final Map<String, Promise> promises = new ConcurrentHashMap<>();

  /** The commit index that each follower was last sent. */
  private final Map<String, Long> announced = new ConcurrentHashMap<>();

  private final AtomicBoolean isAnnouncing = new AtomicBoolean();
  private volatile long announceAtNanos;
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(new ThreadFactoryBuilder()
          .setNameFormat("belfry-raft-announce")
          .setDaemon(true)
          .build());

  Followers(String node, Network network) {
    this.node = node;
    this.network = network;
  }

  /**
   * Returns the appender, changed so that nobody waits for it to stop. A leader that steps down
   * does that under a lock which the appender may be waiting for, and then neither would ever go
   * on.
   */
  LogAppender register(LogAppender appender) {
    appenders.put(appender.getFollowerId().toString(), appender);
    return (LogAppender) Proxy.newProxyInstance(
        Followers.class.getClassLoader(),
        new Class<?>[] {LogAppender.class},
        (proxy, method, arguments) -> {
          if (method.getName().equals("equals")) {
            return arguments[0] == proxy || arguments[0] == appender;
          }
          try {
            Object result = method.invoke(appender, arguments);
            return method.getName().equals("stopAsync")
                ? CompletableFuture.completedFuture(null)
                : result;
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        });
  }

  AppendEntriesReplyProto append(AppendEntriesRequestProto request) throws IOException {
    String member = Transport.calleeOf(request.getServerRequest());
    LogAppender appender = requireNonNull(appenders.get(member));
    long sentNanos = System.nanoTime();
    announced.put(member, request.getLeaderCommit());
    byte[] answer = callUntilAnswered(appender, Request.APPEND_ENTRIES, request.toByteArray());
    AppendEntriesReplyProto reply =
        AppendEntriesReplyProto.parser().parseFrom(answer, Long.BYTES, answer.length - Long.BYTES);
    if (reply.getResult() == AppendResult.NOT_LEADER) {
      return reply;
    }
    long promiseNanos = (long) (Longs.fromByteArray(answer) * TRUSTED_SHARE);
    promises.put(member, new Promise(request.getLeaderTerm(), sentNanos + promiseNanos));
    return corrected(reply, request, appender.getFollower());
  }

  InstallSnapshotReplyProto install(InstallSnapshotRequestProto request) throws IOException {
    LogAppender appender =
        requireNonNull(appenders.get(Transport.calleeOf(request.getServerRequest())));
    return InstallSnapshotReplyProto.parseFrom(
        callUntilAnswered(appender, Request.INSTALL_SNAPSHOT, request.toByteArray()));
  }

  /** Until when no other member can be elected; nothing if no majority has ever promised that. */
  OptionalLong leaseEnd(long term, RaftConfiguration members) {
    long now = System.nanoTime();
    long left = Math.min(
        promisedByMajority(members.getCurrentPeers(), term, now),
        promisedByMajority(members.getPreviousPeers(), term, now));
    return left == Long.MIN_VALUE ? OptionalLong.empty() : OptionalLong.of(now + left);
  }

  /** Whether this member is sending another entries that were committed some time ago. */
  boolean isCatchingUp(String member) {
    LogAppender appender = appenders.get(member);
    return appender != null
        && appender.isRunning()
        && appender.getFollower().getMatchIndex() + CAUGHT_UP_ENTRIES
            < appender.getRaftLog().getLastCommittedIndex();
  }

  void sendHeartbeats() {
    appenders.values().forEach(LogAppender::triggerHeartbeat);
  }

  /**
   * Otherwise a follower would learn of a last commit only from the next regular heartbeat. A later
   * call may put it off, since the entry that has come between has told of this commit.
   */
  void announceCommitIn(long delayNanos) {
    announceAtNanos = System.nanoTime() + delayNanos;
    scheduleAnnouncement(delayNanos);
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }

  private void scheduleAnnouncement(long delayNanos) {
    if (isAnnouncing.compareAndSet(false, true)) {
      try {
        var unused = timer.schedule(this::announce, delayNanos, TimeUnit.NANOSECONDS);
      } catch (RejectedExecutionException closing) {
        // The next leader tells them.
      }
    }
  }

  private void announce() {
    isAnnouncing.set(false);
    long earlyNanos = announceAtNanos - System.nanoTime();
    if (earlyNanos > 0) {
      scheduleAnnouncement(earlyNanos);
      return;
    }
    appenders.forEach((member, appender) -> {
      long committed = appender.getRaftLog().getLastCommittedIndex();
      if (appender.isRunning() && announced.getOrDefault(member, committed) < committed) {
        if (!appender.hasAppendEntries()) {
          appender.triggerHeartbeat();
        } else if (network.troubleWith(member).isEmpty()) {
          // The entries that it is being sent may have left before the commit.
          scheduleAnnouncement(ANNOUNCE_RETRY_NANOS);
        }
      }
    });
  }

  /** The appender would try again too, and log a stack trace for every tenth attempt. */
  private byte[] callUntilAnswered(LogAppender appender, int type, byte[] request)
      throws IOException {
    while (true) {
      try {
        byte[] answer = network.call(appender.getFollowerId().toString(), type, request);
        if (appender.isRunning() && !Thread.currentThread().isInterrupted()) {
          return answer;
        }
      } catch (IOException alreadyNoted) {
        // A member may be away for any time.
      }
      if (!appender.isRunning()
          || Thread.currentThread().isInterrupted()
          || network.awaitClose(RETRY_DELAY)) {
        throw new InterruptedIOException("the appender has been stopped");
      }
    }
  }

  private static AppendEntriesReplyProto corrected(
      AppendEntriesReplyProto reply, AppendEntriesRequestProto request, FollowerInfo follower) {
    if (reply.getResult() == AppendResult.INCONSISTENCY) {
      // The appender never goes back before what has once matched, though a member may lose its
      // log.
      if (reply.getNextIndex() <= follower.getMatchIndex()) {
        follower.setSnapshotIndex(reply.getNextIndex() - 1);
      }
      return reply;
    } else if (request.getEntriesCount() > 0) {
      return reply;
    }
    // A heartbeat is answered with the end of the follower's log, which the appender would take as
    // matching. It may be a deposed leader's entries, and only the one before was compared.
    if (request.hasPreviousLog()) {
      follower.updateMatchIndex(request.getPreviousLog().getIndex());
    }
    return reply.toBuilder().setNextIndex(follower.getNextIndex()).build();
  }

  /** The time that is left of it. This member keeps its own promise by ending its term first. */
  private long promisedByMajority(Collection<RaftPeer> voters, long term, long now) {
    long own = SECONDS.toNanos(1);
    long[] left = voters.stream()
        .map(voter -> voter.getId().toString())
        .mapToLong(name -> {
          Promise promise = promises.get(name);
          return name.equals(node)
              ? own
              : promise == null || promise.term() != term
                  ? Long.MIN_VALUE
                  : promise.endNanos() - now;
        })
        .sorted()
        .toArray();
    return left.length == 0 ? own : left[(left.length - 1) / 2];
  }
}
