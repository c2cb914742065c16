package dev.belfry.engine.transaction;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Notification;
import dev.belfry.api.SqlState;
import dev.belfry.engine.catalog.Catalog;
import dev.belfry.engine.catalog.ChannelEntry;
import dev.belfry.engine.retain.Appender;
import dev.belfry.engine.retain.ChannelTree;
import dev.belfry.engine.retain.StoredPositions;
import dev.belfry.notify.Replay;
import dev.belfry.storage.commit.Storage;
import dev.belfry.storage.commit.Version;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Reads a retained channel from the newest version each time. It takes no lease, so that it never
 * waits: while the index plugin is away it finds nothing, and it is woken when the store reopens.
 */
final class ChannelReplay implements Replay {
  private final Supplier<Storage> storage;
  private final long databaseId;
  private final ChannelEntry channel;
  private long position;

  /** Until something has been read, the position up to which a loss to retention is no gap. */
  private long dispensable;

  ChannelReplay(
      Supplier<Storage> storage,
      long databaseId,
      ChannelEntry channel,
      long position,
      long dispensable) {
    this.storage = storage;
    this.databaseId = databaseId;
    this.channel = channel;
    this.position = position;
    this.dispensable = dispensable;
  }

  @Override
  public long channelId() {
    return channel.id();
  }

  @Override
  public boolean fetch(int batchBytes, Consumer<Notification> receiver) {
    try (Version version = storage.get().acquire()) {
      ChannelEntry newest =
          Catalog.of(version).database(databaseId).channels().find(channel.name());
      if (newest == null || newest.id() != channel.id()) {
        throw new BelfryException(
            SqlState.UNKNOWN_OBJECT, "channel \"%s\" has been dropped".formatted(channel.name()));
      }
      ChannelTree tree = ChannelTree.of(version, channel);
      if (position == 0 && dispensable == 0) {
        // If its own transaction created the channel, only that commit settled where it starts.
        dispensable = Appender.startAfter(StoredPositions.get(
                version.tree(databaseId), StoredPositions.droppedChannelKey(channel.name()))
            .orElse(0));
      }
      return tree.read(position, dispensable, batchBytes, notification -> {
        receiver.accept(notification);
        position = notification.position();
        dispensable = 0;
      });
    } catch (BelfryException e) {
      if (e.code().equals(SqlState.CLOSED)) {
        return false;
      }
      throw e;
    }
  }
}
