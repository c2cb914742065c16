package dev.belfry.storage.commit;

import dev.belfry.spi.index.IndexPlugin;
import dev.belfry.spi.index.Store;
import java.util.function.Consumer;

/** A store that its versions hold open, so that readers can finish on it after a swap. */
final class OpenStore extends RefCounted {
  final Store store;
  final StoreWatchdog watchdog;
  final IndexPlugin plugin;
  final String pluginName;

  /** The plugin's package, which by convention is also its module's and its bundle's name. */
  final String pluginOrigin;

  final int generation;
  private final Consumer<OpenStore> whenUnused;

  OpenStore(
      Store store,
      StoreWatchdog watchdog,
      IndexPlugin plugin,
      int generation,
      Consumer<OpenStore> whenUnused) {
    this.store = store;
    this.watchdog = watchdog;
    this.plugin = plugin;
    this.pluginName = plugin.name();
    this.pluginOrigin = plugin.getClass().getPackageName();
    this.generation = generation;
    this.whenUnused = whenUnused;
  }

  @Override
  void free() {
    whenUnused.accept(this);
  }
}
