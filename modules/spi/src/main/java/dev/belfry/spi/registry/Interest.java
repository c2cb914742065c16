package dev.belfry.spi.registry;

import org.osgi.annotation.versioning.ProviderType;

/**
 * One subscriber's LISTEN on one channel or prefix. Compared by identity. Any thread may read it;
 * the engine switches it on and off under its publish lock. No method fails.
 */
@ProviderType
public interface Interest {
  /** Who listens. */
  Subscriber subscriber();

  /** The channel or prefix, within the subscriber's database. */
  String channel();

  /** Whether {@link #channel} is only the start of a name, and perhaps empty. */
  boolean isPrefix();

  /** Whether its LISTEN has committed, and no UNLISTEN since. */
  boolean isOn();
}
