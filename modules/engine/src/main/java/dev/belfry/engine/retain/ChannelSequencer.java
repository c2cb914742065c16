package dev.belfry.engine.retain;

import dev.belfry.engine.catalog.Catalog;
import dev.belfry.engine.catalog.CatalogChange;
import dev.belfry.engine.catalog.CatalogChange.DropChannel;
import dev.belfry.engine.catalog.CatalogChange.PutChannel;
import dev.belfry.engine.catalog.CatalogChanges;
import dev.belfry.engine.catalog.ChannelEntry;
import dev.belfry.engine.catalog.Channels;
import dev.belfry.engine.catalog.DatabaseEntry;
import dev.belfry.notify.NotifyHub;
import dev.belfry.notify.PreparedNotify;
import dev.belfry.storage.commit.Changes;
import dev.belfry.storage.commit.Changes.TreeChanges;
import dev.belfry.storage.commit.Commit;
import dev.belfry.storage.commit.Delta;
import dev.belfry.storage.commit.Publisher;
import dev.belfry.storage.commit.Version;
import dev.belfry.storage.stage.Change;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Turns one group's notifications on retained channels into changes of their trees, and then
 * publishes all its notifications. It runs under the pipeline's turn, where the order of commits,
 * and which channels exist, are settled.
 */
public final class ChannelSequencer implements Publisher.Group {
  /** The channels that the group adds to or drops. */
  private final Set<Long> changedChannelIds = new HashSet<>(0);

  private final NotifyHub hub;
  private final Version current;
  private final Catalog before;
  private final List<PreparedNotify> prepared = new ArrayList<>(0);
  private final Map<Long, Appender> appenders = new HashMap<>(0);

  public ChannelSequencer(NotifyHub hub, Version current) {
    this.hub = hub;
    this.before = Catalog.of(current);
    this.current = current;
  }

  /** A commit that defines channels is alone in its group. */
  @Override
  public void add(Commit commit) {
    if (commit.isReplicated()) {
      addReplicated(commit);
      return;
    }
    Catalog catalog = before;
    List<TreeChanges> more = new ArrayList<>(0);
    boolean defines = false;
    if (commit.changes().metadata() instanceof CatalogChanges changes
        && changes.definesChannels()) {
      defines = true;
      catalog = catalog.with(changes.steps());
      for (CatalogChange change : changes.steps()) {
        if (change instanceof DropChannel drop) {
          retire(drop.databaseId(), drop.name(), more);
        } else if (change instanceof PutChannel put
            && before.treeIds().contains(put.databaseId()) // else it comes whole from a template
            && !before.treeIds().contains(put.channel().id())) {
          start(put.channel(), retire(put.databaseId(), put.channel().name(), more), more);
        }
      }
    }
    if (commit.participant() instanceof NotifyParticipant participant) {
      PreparedNotify notifications = participant.notifications();
      prepared.add(notifications);
      for (Delta delta : commit.changes().deltas()) {
        changedChannelIds.add(delta.treeId()); // it may be one of SpilledEvents
      }
      Channels channels = catalog.database(notifications.databaseId()).channels();
      if (channels.retainsAny(notifications.channels())) {
        append(notifications, channels, more);
      }
    }
    if (defines || !more.isEmpty()) {
      commit.addDurably(more);
    }
  }

  @Override
  public void publish(Runnable makeVisible) {
    if (prepared.isEmpty()) {
      makeVisible.run();
    } else {
      hub.publish(makeVisible, prepared);
    }
    hub.channelsChanged(changedChannelIds);
  }

  /** The leader has given out its positions, so all that is left is to tell who must be woken. */
  private void addReplicated(Commit commit) {
    if (commit.participant() instanceof NotifyParticipant participant) {
      prepared.add(participant.notifications());
    }
    Changes changes = commit.changes();
    changes.trees().forEach(tree -> changedChannelIds.add(tree.treeId()));
    changes.deltas().forEach(delta -> changedChannelIds.add(delta.treeId()));
    if (changes.metadata() instanceof CatalogChanges catalog && catalog.definesChannels()) {
      for (DatabaseEntry database : before.databases()) {
        database.channels().all().forEach(channel -> changedChannelIds.add(channel.id()));
      }
    }
  }

  /**
   * Records where the channel of this name ends, if there is one. Returns its name's last position.
   */
  private long retire(long databaseId, String name, List<TreeChanges> more) {
    long last = lastOfName(current, databaseId, name);
    ChannelEntry old = before.database(databaseId).channels().find(name);
    if (old != null) {
      changedChannelIds.add(old.id());
      if (last > 0) {
        Change end = StoredPositions.put(StoredPositions.droppedChannelKey(name), last);
        more.add(new TreeChanges(databaseId, false, List.of(end)));
      }
    }
    return last;
  }

  /** The last position that any channel of this name has given out, or 0. */
  static long lastOfName(Version version, long databaseId, String name) {
    byte[] key = StoredPositions.droppedChannelKey(name);
    long dropped = StoredPositions.get(version.tree(databaseId), key).orElse(0);
    ChannelEntry living = Catalog.of(version).database(databaseId).channels().find(name);
    return living == null
        ? dropped
        : Math.max(dropped, ChannelTree.of(version, living).last());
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
          channel.id(),
          id -> ChannelTree.of(current, channel).appender(System.currentTimeMillis()));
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
