package dev.belfry.engine.transaction;

import dev.belfry.api.Bookmark;
import dev.belfry.api.Channel;
import dev.belfry.api.Report;
import dev.belfry.engine.catalog.ChannelEntry;
import dev.belfry.engine.catalog.Channels;
import dev.belfry.engine.catalog.LookupNames;
import dev.belfry.engine.retain.ChannelTree;
import dev.belfry.engine.retain.ChannelTree.Extent;
import dev.belfry.engine.retain.StoredPositions;
import dev.belfry.notify.Replay;
import dev.belfry.storage.commit.Storage;
import java.util.OptionalLong;
import java.util.function.Supplier;

/** What a transaction reads of retained channels and stored positions. */
public final class ChannelReader {
  private final Workspace workspace;

  public ChannelReader(Workspace workspace) {
    this.workspace = workspace;
  }

  public Channels channels() {
    try (View view = workspace.view()) {
      return view.channels();
    }
  }

  public long lastPosition(String channel) {
    try (View view = workspace.view()) {
      return view.channel(view.channels().retained(channel)).last();
    }
  }

  public OptionalLong position(Bookmark bookmark) {
    try (View view = workspace.view()) {
      return StoredPositions.get(
          view.tree(Bookmarks.treeIdOf(bookmark, view.channels(), workspace)),
          StoredPositions.bookmarkKey(bookmark.name()));
    }
  }

  /** Checks that a channel can be replayed from a position, and prepares that. */
  public Replay replay(String channel, long position, Supplier<Storage> storage) {
    try (View view = workspace.newest()) {
      ChannelEntry entry = view.channels().retained(channel);
      ChannelTree tree = view.channel(entry);
      // A consumer may come from a member that is further on. It then waits for this one.
      tree.checkResumable(
          storage.get().isFollower() && position > tree.last() ? tree.last() : position);
      // From the oldest, what is kept now may yet go before it is read; what comes later may not.
      long dispensable = position > 0 ? 0 : tree.last();
      return new ChannelReplay(
          storage, workspace.caller.databaseId(), entry, position, dispensable);
    }
  }

  public Report describeChannels() {
    Report.Builder report = Report.builder(
        "channel",
        "table",
        "retention",
        "first_position",
        "last_position",
        "notifications",
        "bytes");
    try (View view = workspace.view()) {
      for (ChannelEntry entry : view.channels().all()) {
        Channel channel = entry.channel();
        Extent extent = view.channel(entry).extent();
        long count = extent.last() - extent.floor();
        report.row(
            channel.name(),
            channel.table().map(LookupNames::shown).orElse(null),
            channel.retention().toString(),
            count == 0 ? null : extent.floor() + 1,
            extent.last(),
            count,
            extent.bytes());
      }
    }
    return report.build();
  }

  public Report describeBookmarks() {
    Report.Builder report = Report.builder("channel", "name", "position", "behind", "lost");
    try (View view = workspace.view()) {
      for (ChannelEntry entry : view.channels().all()) {
        Extent extent = view.channel(entry).extent();
        StoredPositions.bookmarksIn(view.tree(entry.subscriptionsTreeId()))
            .forEach((name, position) -> {
              long after = position == 0 ? extent.floor() : position;
              report.row(
                  entry.name(),
                  name,
                  position,
                  extent.last() - after,
                  Math.max(0, extent.floor() - after));
            });
      }
      StoredPositions.bookmarksIn(view.tree(workspace.caller.databaseId()))
          .forEach((name, position) -> report.row(null, name, position, null, null));
    }
    return report.build();
  }
}
