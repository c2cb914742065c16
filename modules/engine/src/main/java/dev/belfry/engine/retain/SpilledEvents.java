package dev.belfry.engine.retain;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Bytes;
import dev.belfry.engine.catalog.Catalog;
import dev.belfry.engine.catalog.ChannelEntry;
import dev.belfry.engine.catalog.Channels;
import dev.belfry.engine.catalog.Sequence;
import dev.belfry.notify.StagedNotify;
import dev.belfry.storage.commit.BulkTree;
import dev.belfry.storage.commit.Commit;
import dev.belfry.storage.commit.Delta;
import dev.belfry.storage.commit.LateTrees;
import dev.belfry.storage.commit.Version;
import dev.belfry.storage.stage.Change;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Turns the events of a transaction that has spilled them into a delta of each retained feed. They
 * are too many to be given their positions under the pipeline's turn, so other commits on those
 * feeds wait instead.
 *
 * <p>The feeds themselves cannot change meanwhile: the transaction holds their tables' names.
 */
public final class SpilledEvents implements LateTrees {
  private final StagedNotify staged;
  private final long databaseId;
  private final int senderId;
  private final Supplier<BulkTree.Builder> newTree;
  private final Runnable checkStop;
  private final Map<String, ChannelEntry> feeds = new HashMap<>();
  private final Map<String, Delta> deltas = new HashMap<>();

  /** {@code channels} are as the transaction leaves them. */
  public SpilledEvents(
      StagedNotify staged,
      Channels channels,
      Sequence objectIds,
      Supplier<BulkTree.Builder> newTree,
      Runnable checkStop) {
    this.staged = staged;
    this.databaseId = staged.databaseId();
    this.senderId = staged.senderId();
    this.newTree = newTree;
    this.checkStop = checkStop;
    for (String name : staged.spilledChannels()) {
      ChannelEntry feed = channels.find(name);
      if (feed != null && feed.channel().isRetained()) {
        feeds.put(name, feed);
        deltas.put(name, Delta.of(feed.id(), false, objectIds.next(), false));
      }
    }
  }

  public Collection<Delta> deltas() {
    return deltas.values();
  }

  @Override
  public boolean conflictsWith(Commit other) {
    return other.participant() instanceof NotifyParticipant participant
        && participant.notifications().databaseId() == databaseId
        && !Collections.disjoint(feeds.keySet(), participant.notifications().channels());
  }

  @Override
  public Map<Long, BulkTree> build(Version newest) {
    Map<Long, BulkTree> trees = new HashMap<>();
    try {
      deltas.forEach((name, delta) ->
          trees.put(delta.deltaId(), build(requireNonNull(feeds.get(name)), newest)));
      return trees;
    } catch (RuntimeException | Error e) {
      trees.values().forEach(BulkTree::close);
      throw e;
    }
  }

  private BulkTree build(ChannelEntry feed, Version newest) {
    long nowMillis = System.currentTimeMillis();
    Appender appender = Catalog.of(newest).treeIds().contains(feed.id())
        ? ChannelTree.of(newest, feed).appender(nowMillis)
        : Appender.beyond(ChannelSequencer.lastOfName(newest, databaseId, feed.name()), nowMillis);
    try (BulkTree.Builder builder = newTree.get()) {
      staged.retain(feed.name(), (channel, origin, buffer, offset, length) -> {
        appender.add(senderId, origin, buffer, offset, length);
        add(appender.takeFullChunks(), builder);
      });
      add(appender.endCommit(senderId), builder);
      return builder.finish();
    }
  }

  private void add(List<Change> chunks, BulkTree.Builder builder) {
    for (Change chunk : chunks) {
      checkStop.run();
      byte[] value = requireNonNull(chunk.value());
      builder.add(Bytes.concat(chunk.key(), value), 0, chunk.key().length, value.length);
    }
  }
}
