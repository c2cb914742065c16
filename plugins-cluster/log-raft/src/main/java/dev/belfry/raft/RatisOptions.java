package dev.belfry.raft;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.belfry.spi.log.LogPlugin;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.ratis.RaftConfigKeys;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.server.RaftServerConfigKeys;
import org.apache.ratis.server.RaftServerConfigKeys.LeaderElection;
import org.apache.ratis.server.RaftServerConfigKeys.Log;
import org.apache.ratis.server.RaftServerConfigKeys.Rpc;
import org.apache.ratis.server.RaftServerConfigKeys.Snapshot;
import org.apache.ratis.util.SizeInBytes;
import org.apache.ratis.util.TimeDuration;

/** How Ratis is set up, and why. */
final class RatisOptions {
  /** The most that one entry, or one request's entries, may have. */
  private static final SizeInBytes BATCH = SizeInBytes.valueOf(2L * LogPlugin.MAX_ENTRY_BYTES);

  private static final long MAX_SEGMENT_BYTES = 8 << 20;
  private static final int CACHED_SEGMENTS = 2;

  /** In units of {@code belfry.cluster_timeout}, how long a member being added may be silent. */
  private static final int STAGING_TIMEOUTS = 5;

  private RatisOptions() {}

  static RaftProperties of(ClusterSettings settings, Path storage, boolean isFounding) {
    RaftProperties options = new RaftProperties();
    RaftConfigKeys.Rpc.setType(options, new Transport.Type());
    RaftServerConfigKeys.setStorageDir(options, List.of(storage.toFile()));
    setTimes(options, settings.timeout());
    setLog(options, settings.logBytes());
    if (isFounding) { // It has no leader to wait for.
      Rpc.setFirstElectionTimeoutMin(options, TimeDuration.ONE_MILLISECOND);
      Rpc.setFirstElectionTimeoutMax(options, TimeDuration.ONE_MILLISECOND.multiply(50));
    }
    // A founder adds all the others at once, and a second member is half of two.
    options.setBoolean(LeaderElection.MEMBER_MAJORITY_ADD_KEY, true);
    // Nothing is ever retried, so remembering requests would only take heap.
    RaftServerConfigKeys.RetryCache.setExpiryTime(options, TimeDuration.ONE_SECOND);
    // The state machine asks for a snapshot when one is due.
    Snapshot.setTriggerWhenStopEnabled(options, false);
    return options;
  }

  /** The least time that a follower lets pass in silence before it stands for election. */
  static Duration patience(Duration timeout) {
    return timeout.dividedBy(2);
  }

  private static void setTimes(RaftProperties options, Duration timeout) {
    Rpc.setTimeoutMin(options, time(patience(timeout)));
    Rpc.setTimeoutMax(options, time(timeout));
    RaftServerConfigKeys.setStagingTimeout(options, time(timeout.multipliedBy(STAGING_TIMEOUTS)));
    // A leader that has lost its majority may be the only one with a log that can win again.
    LeaderElection.setLeaderStepDownWaitTime(options, time(timeout));
    // A process that was paused for long is a follower, and has no reason to stop.
    RaftServerConfigKeys.setCloseThreshold(options, time(Duration.ofDays(365)));
  }

  private static void setLog(RaftProperties options, long keptBytes) {
    // Either would acknowledge an entry before, or apart from, its own flush.
    Log.setUnsafeFlushEnabled(options, false);
    Log.setAsyncFlushEnabled(options, false);
    // It would cost each commit a second entry and flush, to record the commit index.
    Log.setLogMetadataEnabled(options, false);
    Log.Appender.setBufferByteLimit(options, BATCH);
    Log.setWriteBufferSize(options, SizeInBytes.valueOf(BATCH.getSize() + 1024));
    long segmentBytes = Math.min(MAX_SEGMENT_BYTES, keptBytes / 4);
    Log.setSegmentSizeMax(options, SizeInBytes.valueOf(segmentBytes));
    Log.setPreallocatedSize(options, SizeInBytes.valueOf(segmentBytes / 4));
    Log.setSegmentCacheNumMax(options, CACHED_SEGMENTS);
    Log.setSegmentCacheSizeMax(
        options, SizeInBytes.valueOf((CACHED_SEGMENTS + 1) * MAX_SEGMENT_BYTES));
    // A member that is away must not make the others' logs grow for ever.
    Log.setPurgeUptoSnapshotIndex(options, true);
    Log.setPurgeGap(options, 1);
  }

  private static TimeDuration time(Duration duration) {
    return TimeDuration.valueOf(duration.toMillis(), MILLISECONDS);
  }
}
