package dev.belfry.registry.database;

import dev.belfry.spi.registry.Registry;
import dev.belfry.spi.registry.Roster;
import dev.belfry.spi.registry.Subscriber;
import java.util.List;

/**
 * PostgreSQL's design of 2019. It knows no channels: a commit wakes its whole database (N20).
 * Listeners of other databases are left to lag, and are then woken one at a time (N21).
 */
final class DatabaseRegistry implements Registry {
  @Override
  public void committed(Roster roster, long databaseId, List<String> channels) {
    for (Subscriber each = roster.first(); each != null; each = roster.after(each)) {
      if (each.databaseId() == databaseId) {
        roster.wakeToCheck(each);
      }
    }
  }

  @Override
  public void tailRecomputed(Roster roster, Subscriber slowest) {
    roster.wakeIfLagging(slowest);
  }
}
