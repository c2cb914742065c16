package dev.belfry.engine;

import dev.belfry.api.Belfry;
import dev.belfry.api.Settings;
import dev.belfry.engine.slot.Plugins;
import dev.belfry.spi.Plugin;
import dev.belfry.spi.index.IndexPlugin;
import dev.belfry.spi.queue.QueuePlugin;
import dev.belfry.spi.registry.RegistryPlugin;
import dev.belfry.spi.scan.ScanPlugin;
import java.nio.file.Path;
import java.util.List;
import java.util.ServiceLoader;

/** Opens the engine outside OSGi, with the plugins on the class path or module path. */
public final class EngineProvider implements Belfry.Provider {
  private static final List<Class<? extends Plugin>> PLUG_POINTS =
      List.of(QueuePlugin.class, RegistryPlugin.class, IndexPlugin.class, ScanPlugin.class);

  /** For {@link ServiceLoader}. */
  public EngineProvider() {}

  @Override
  public Belfry open(Path directory, Settings settings) {
    return Engine.open(directory, settings, discoverPlugins());
  }

  static Plugins discoverPlugins() {
    Plugins plugins = Plugins.of();
    for (Class<? extends Plugin> plugPoint : PLUG_POINTS) {
      ServiceLoader.load(plugPoint, EngineProvider.class.getClassLoader()).forEach(plugins::add);
    }
    return plugins;
  }
}
