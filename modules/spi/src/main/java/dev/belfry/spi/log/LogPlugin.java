package dev.belfry.spi.log;

import dev.belfry.api.Settings;
import dev.belfry.spi.Plugin;
import java.nio.file.Path;
import org.osgi.annotation.versioning.ConsumerType;

/** A candidate for the {@code log} slot. */
@ConsumerType
public interface LogPlugin extends Plugin {
  /** The longest entry that every log takes. */
  int MAX_ENTRY_BYTES = (1 << 20) + 64;

  /**
   * Starts this member, without waiting for the others. Fails, and changes nothing, if the folder
   * or the replica's data cannot be this member's.
   *
   * @param folder its own in the data directory, which may not exist yet
   */
  ReplicatedLog open(Path folder, Settings settings, Replica replica);
}
