package dev.belfry.spi.registry;

import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * A base for registries that know which channels each listener has. The rules of {@link Registry}
 * on threads and failures apply.
 */
@ConsumerType
public abstract class MappedRegistry implements Registry {
  private final ChannelMap map = new ChannelMap();

  /** A registry that knows of no listener. */
  protected MappedRegistry() {}

  @Override
  public final void add(Interest interest) {
    map.add(interest);
  }

  @Override
  public final void remove(Interest interest) {
    map.remove(interest);
  }

  /** Wakes those who listen on any of these channels, and looks at nobody else. */
  protected final void wakeAudience(Roster roster, long databaseId, List<String> channels) {
    map.wakeAudience(roster, databaseId, channels);
  }
}
