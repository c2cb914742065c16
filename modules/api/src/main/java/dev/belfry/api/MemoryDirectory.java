package dev.belfry.api;

import org.osgi.annotation.versioning.ProviderType;

/**
 * A data directory on the heap, with the log and whatever a query spills. It keeps its data from
 * one engine to the next, for as long as it is reachable. Thread-safe.
 */
@ProviderType
public interface MemoryDirectory {
  /** An empty one, for the engine and plugins on the class path or module path. */
  static MemoryDirectory create() {
    return Belfry.Provider.find().createMemoryDirectory();
  }

  /**
   * Opens an engine on it. Fails with {@link SqlState#IN_USE} while another is open. Once it holds
   * {@code belfry.memory_directory_size}, writes fail with {@link SqlState#DISK_FULL}.
   */
  Belfry open(Settings settings);
}
