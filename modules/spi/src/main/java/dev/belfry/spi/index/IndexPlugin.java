package dev.belfry.spi.index;

import dev.belfry.api.Settings;
import dev.belfry.spi.Plugin;
import dev.belfry.spi.io.Directory;
import org.osgi.annotation.versioning.ConsumerType;

/** A candidate for the {@code index} slot. Any thread may call it. */
@ConsumerType
public interface IndexPlugin extends Plugin {
  /**
   * Creates an empty store, checkpointed at version 0 with empty metadata, in an empty directory
   * that is the store's alone.
   */
  Store create(Directory directory, Settings settings);

  /**
   * Opens a store at its last checkpoint. Fails, changing nothing, if it is missing, damaged or of
   * a newer format: it never falls back in silence to an older checkpoint or to an empty store.
   * What it opened is flushed before it returns, since a killed process may have left it in the
   * operating system's cache alone.
   */
  Store open(Directory directory, Settings settings);
}
