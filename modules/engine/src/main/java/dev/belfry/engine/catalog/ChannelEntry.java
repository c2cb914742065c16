package dev.belfry.engine.catalog;

import dev.belfry.api.Channel;
import dev.belfry.api.Retention;
import dev.belfry.api.Table;
import java.util.List;

/**
 * A retained channel or a feed.
 *
 * @param id what tells it from an earlier channel of its name, and the tree of its notifications
 * @param subscriptionsTreeId the tree of its named subscriptions' positions
 */
public record ChannelEntry(long id, long subscriptionsTreeId, Channel channel, String owner) {
  /** A new, empty channel. */
  public static ChannelEntry create(Channel channel, String owner, Sequence objectIds) {
    return new ChannelEntry(objectIds.next(), objectIds.next(), channel, owner);
  }

  public ChannelEntry retaining(Retention retention) {
    return new ChannelEntry(id, subscriptionsTreeId, channel.retain(retention), owner);
  }

  /** The same feed, of a table that has been renamed. */
  public ChannelEntry following(Table table) {
    Channel moved = Channel.feed(name(), table).retain(channel.retention());
    return new ChannelEntry(id, subscriptionsTreeId, moved, owner);
  }

  List<Long> treeIds() {
    return List.of(id, subscriptionsTreeId);
  }

  public String name() {
    return channel.name();
  }
}
