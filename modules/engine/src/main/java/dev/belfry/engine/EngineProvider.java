package dev.belfry.engine;

import dev.belfry.api.Belfry;
import dev.belfry.api.Settings;
import dev.belfry.engine.settings.KnownSettings;
import dev.belfry.slots.PlugPoint;
import dev.belfry.slots.Plugins;
import java.nio.file.Path;
import java.util.List;
import java.util.ServiceLoader;

/** Opens the engine outside OSGi, with the plugins on the class path or module path. */
public final class EngineProvider implements Belfry.Provider {
  /** For {@link ServiceLoader}. */
  public EngineProvider() {}

  @Override
  public Belfry open(Path directory, Settings settings) {
    Plugins plugins = discoverPlugins();
    new KnownSettings(plugins, List::of).refuseMisspellings(settings.asMap().keySet());
    return Engine.open(directory, settings, plugins);
  }

  static Plugins discoverPlugins() {
    Plugins plugins = Plugins.of();
    for (PlugPoint point : PlugPoint.values()) {
      ServiceLoader.load(point.type, EngineProvider.class.getClassLoader()).forEach(plugins::add);
    }
    return plugins;
  }
}
