package dev.belfry.spi.registry;

import dev.belfry.api.Settings;
import dev.belfry.spi.Plugin;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * A candidate for the {@code registry} slot. Any thread may call it. If it throws during a swap,
 * the old registry keeps serving.
 */
@ConsumerType
public interface RegistryPlugin extends Plugin {
  /** Creates a registry that knows of no listener. */
  Registry create(Settings settings);
}
