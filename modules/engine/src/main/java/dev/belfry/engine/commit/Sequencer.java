package dev.belfry.engine.commit;

import dev.belfry.engine.catalog.Catalog;
import dev.belfry.engine.catalog.CatalogChange;
import dev.belfry.engine.catalog.CatalogChange.DropChannel;
import dev.belfry.engine.catalog.CatalogChange.PutChannel;
import dev.belfry.engine.catalog.ChannelEntry;
import dev.belfry.engine.catalog.Channels;
import dev.belfry.engine.commit.Changes.TreeChanges;
import dev.belfry.engine.notify.PreparedNotify;
import dev.belfry.engine.retain.Appender;
import dev.belfry.engine.retain.StoredPositions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Turns one group's notifications on retained channels into changes of their trees. It runs under
 * the pipeline's turn, where the order of commits, and which channels exist, are settled.
 */
final class Sequencer {
  /** The channels that the group adds to or drops. */
  final Set<Long> changedChannelIds = new HashSet<>(0);

  private final Version current;
  private final Map<Long, Appender> appenders = new HashMap<>(0);

  Sequencer(Version current) {
    this.current = current;
  }

  /** Completes the next commit. One that defines channels must be alone in its group. */
  void complete(Commit commit) {
    Catalog catalog = current.catalog();
    List<TreeChanges> more = new ArrayList<>(0);
    boolean defines = commit.definesChannels();
    if (defines) {
      catalog = catalog.with(commit.changes.catalog());
      for (CatalogChange change : commit.changes.catalog()) {
        if (change instanceof DropChannel drop) {
          retire(drop.databaseId(), drop.name(), more);
        } else if (change instanceof PutChannel put
            && !current.catalog().treeIds().contains(put.channel().id())) {
          start(put.channel(), retire(put.databaseId(), put.channel().name(), more), more);
        }
      }
    }
    PreparedNotify notifications = commit.notifications;
    if (notifications != null) {
      Channels channels = catalog.database(notifications.databaseId()).channels();
      if (channels.retainsAny(notifications.channels())) {
        append(notifications, channels, more);
      }
    }
    if (defines || !more.isEmpty()) {
      commit.addDurably(more);
    }
  }

  /**
   * Records where the channel of this name ends, if there is one. Returns its name's last position.
   */
  private long retire(long databaseId, String name, List<TreeChanges> more) {
    byte[] key = StoredPositions.droppedChannelKey(name);
    long last = StoredPositions.get(current.tree(databaseId), key).orElse(0);
    ChannelEntry old = current.catalog().database(databaseId).channels().find(name);
    if (old != null) {
      changedChannelIds.add(old.id());
      last = Math.max(last, current.channel(old).last());
      if (last > 0) {
        more.add(new TreeChanges(databaseId, false, List.of(StoredPositions.put(key, last))));
      }
    }
    return last;
  }

  private void start(ChannelEntry channel, long namesakeLast, List<TreeChanges> more) {
    if (namesakeLast > 0 && channel.channel().isRetained()) {
      more.add(new TreeChanges(channel.id(), false, List.of(Appender.startBeyond(namesakeLast))));
      appenders.put(channel.id(), Appender.beyond(namesakeLast, System.currentTimeMillis()));
    }
  }

  private void append(PreparedNotify notifications, Channels channels, List<TreeChanges> more) {
    int senderId = notifications.senderId();
    Map<String, Appender> used = new HashMap<>();
    Function<String, Appender> appenderOf = name -> {
      ChannelEntry channel = channels.get(name);
      return appenders.computeIfAbsent(
          channel.id(), id -> current.channel(channel).appender(System.currentTimeMillis()));
    };
    notifications.retain(
        channels::retains,
        (name, origin, buffer, offset, length) ->
            used.computeIfAbsent(name, appenderOf).add(senderId, origin, buffer, offset, length));
    used.forEach((name, appender) -> {
      long id = channels.get(name).id();
      changedChannelIds.add(id);
      more.add(new TreeChanges(id, false, appender.endCommit(senderId)));
    });
  }
}
