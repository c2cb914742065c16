package dev.belfry.engine.catalog;

import dev.belfry.api.Channel;

/**
 * A retained channel or a feed.
 *
 * @param id what tells it from an earlier channel of its name, and the tree of its notifications
 * @param subscriptionsTreeId the tree of its named subscriptions' positions
 */
public record ChannelEntry(long id, long subscriptionsTreeId, Channel channel) {
  /** A new, empty channel. */
  public static ChannelEntry create(Channel channel, Sequence objectIds) {
    return new ChannelEntry(objectIds.next(), objectIds.next(), channel);
  }

  public String name() {
    return channel.name();
  }
}
