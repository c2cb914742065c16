package dev.belfry.spi.registry;

import org.osgi.annotation.versioning.ProviderType;

/**
 * A listening session, which a registry passes to the {@link Roster}'s moves. Compared by identity.
 * Any thread may call it, and no method fails.
 */
@ProviderType
public interface Subscriber {
  /** The database that it listens in. */
  long databaseId();
}
