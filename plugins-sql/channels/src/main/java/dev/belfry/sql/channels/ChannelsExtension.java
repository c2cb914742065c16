package dev.belfry.sql.channels;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.api.Bookmark;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.SqlExtension;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTableFunction;
import dev.belfry.sql.spi.SqlTraits;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;

/** Notifications, and the positions of retained channels. */
@Component(service = SqlExtension.class)
@SqlTraits(quick = true)
public final class ChannelsExtension implements SqlExtension {
  @Override
  public String name() {
    return "channels";
  }

  @SqlFunction
  @SqlTraits(quick = true, acceptsNull = true)
  static void pgNotify(@Nullable String channel, @Nullable String payload, CallContext context) {
    context.publish(requireNonNullElse(channel, ""), requireNonNullElse(payload, ""));
  }

  @SqlFunction
  static double pgNotificationQueueUsage(CallContext context) {
    return context.management().queueUsage();
  }

  @SqlTableFunction
  static Iterator<String> pgListeningChannels(CallContext context) {
    return context.session().listener().channels().iterator();
  }

  @SqlFunction
  static long belfryLastPosition(String channel, CallContext context) {
    return context.transaction().lastPosition(channel);
  }

  @SqlFunction
  static long belfryPosition(String channel, String subscription, CallContext context) {
    return context
        .transaction()
        .position(Bookmark.subscription(channel, subscription))
        .orElse(0);
  }

  @SqlFunction
  @SqlTraits // it may wait for the position's lock
  static long belfrySetPosition(
      String channel, String subscription, long position, CallContext context) {
    context.claim(Bookmark.subscription(channel, subscription));
    context.transaction().setPosition(Bookmark.subscription(channel, subscription), position);
    return position;
  }

  @SqlFunction
  @SqlTraits // it may wait for the position's lock
  static long belfryAcknowledge(
      String channel, String subscription, long first, long last, CallContext context) {
    context.claim(Bookmark.subscription(channel, subscription));
    context.transaction().acknowledge(Bookmark.subscription(channel, subscription), first, last);
    return last;
  }
}
