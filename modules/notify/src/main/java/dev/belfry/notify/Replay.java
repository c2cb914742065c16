package dev.belfry.notify;

import dev.belfry.api.Notification;
import java.util.function.Consumer;

/**
 * A reader of one retained channel, which remembers how far it has come. For one thread at a time.
 */
public interface Replay {
  /** The id by which {@link NotifyHub#channelsChanged} names its channel. */
  long channelId();

  /**
   * Passes on about {@code batchBytes} of what comes next, without waiting for more. Throws if that
   * can never be read.
   *
   * @return whether to ask again even if the channel does not change
   */
  boolean fetch(int batchBytes, Consumer<Notification> receiver);
}
