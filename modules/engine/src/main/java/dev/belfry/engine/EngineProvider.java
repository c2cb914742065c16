package dev.belfry.engine;

import dev.belfry.api.Belfry;
import dev.belfry.api.MemoryDirectory;
import dev.belfry.api.Settings;
import dev.belfry.engine.heap.HeapDisk;
import dev.belfry.engine.settings.KnownSettings;
import dev.belfry.slots.PlugPoint;
import dev.belfry.slots.Plugins;
import java.nio.file.Path;
import java.util.List;
import java.util.ServiceLoader;
import java.util.function.Supplier;

/** Opens engines for those who ask for their own. */
public final class EngineProvider implements Belfry.Provider {
  private final Supplier<Plugins> plugins;

  /** For {@link ServiceLoader}: with the plugins on the class path or module path. */
  public EngineProvider() {
    this.plugins = EngineProvider::discoverPlugins;
  }

  /** With a container's plugins. */
  public EngineProvider(Plugins plugins) {
    this.plugins = () -> plugins;
  }

  @Override
  public Belfry open(Path directory, Settings settings) {
    return Engine.open(directory, settings, pluginsFor(settings));
  }

  @Override
  public MemoryDirectory createMemoryDirectory() {
    HeapDisk disk = new HeapDisk();
    return settings -> {
      disk.setLimit(Long.MAX_VALUE); // a full one must still open
      Engine engine =
          Engine.open(disk.root(), HeapDisk.withDefaults(settings), pluginsFor(settings));
      disk.setLimit(engine.settings().get(HeapDisk.SIZE));
      return engine;
    };
  }

  private Plugins pluginsFor(Settings settings) {
    Plugins found = plugins.get();
    new KnownSettings(found, List::of).refuseMisspellings(settings.asMap().keySet());
    return found;
  }

  static Plugins discoverPlugins() {
    Plugins plugins = Plugins.of();
    for (PlugPoint point : PlugPoint.values()) {
      ServiceLoader.load(point.type, EngineProvider.class.getClassLoader()).forEach(plugins::add);
    }
    return plugins;
  }
}
