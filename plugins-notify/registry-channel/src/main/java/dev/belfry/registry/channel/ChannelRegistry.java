package dev.belfry.registry.channel;

import dev.belfry.spi.registry.MappedRegistry;
import dev.belfry.spi.registry.Roster;
import dev.belfry.spi.registry.Subscriber;
import java.util.List;

/**
 * A listener that has caught up gives up its position, so nobody needs to advance it or watch it
 * lag, and a commit costs nothing for listeners that it does not concern (N19).
 */
final class ChannelRegistry extends MappedRegistry {
  @Override
  public void committed(Roster roster, long databaseId, List<String> channels) {
    wakeAudience(roster, databaseId, channels);
  }

  @Override
  public void caughtUp(Roster roster, Subscriber subscriber) {
    roster.release(subscriber);
  }
}
