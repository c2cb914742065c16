package dev.belfry.registry.direct;

import dev.belfry.spi.registry.MappedRegistry;
import dev.belfry.spi.registry.Roster;
import dev.belfry.spi.registry.Subscriber;
import java.util.List;

/**
 * The design proposed for PostgreSQL in 2025. A commit wakes its audience, moves every other
 * listener past itself unwoken (N17), and wakes those whose {@code donePos} lags (N18).
 */
final class DirectRegistry extends MappedRegistry {
  @Override
  public void committed(Roster roster, long databaseId, List<String> channels) {
    wakeAudience(roster, databaseId, channels);
    for (Subscriber other = roster.first(); other != null; other = roster.after(other)) {
      roster.advance(other);
      roster.wakeIfLagging(other);
    }
  }
}
