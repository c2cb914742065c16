package dev.belfry.engine;

import com.google.common.base.Suppliers;
import dev.belfry.api.Belfry;
import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.engine.monitor.JmxBeans;
import dev.belfry.engine.settings.SettingSources;
import dev.belfry.engine.settings.SettingSources.Declaration;
import dev.belfry.engine.settings.SettingsClass;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.jar.Manifest;

/**
 * Opens a directory for a run of the launcher without Felix, which finds this class by its name.
 * The engine knows the settings of the jars on the class path, as it would those of bundles.
 */
public final class LauncherEngine implements Function<Path, Belfry> {
  /** For the launcher. */
  public LauncherEngine() {}

  @Override
  public Belfry apply(Path directory) {
    SettingSources sources = new SettingSources(
        Map.of(),
        Map.of(),
        Map.of(JmxBeans.ENABLED.key(), "off"),
        Suppliers.memoize(LauncherEngine::declarations));
    return Engine.open(directory, sources, EngineProvider.discoverPlugins());
  }

  private static List<Declaration> declarations() {
    ClassLoader loader = ClassLoader.getSystemClassLoader();
    List<Declaration> all = new ArrayList<>();
    try {
      for (URL manifest : Collections.list(loader.getResources("META-INF/MANIFEST.MF"))) {
        try (InputStream text = manifest.openStream()) {
          String name = new Manifest(text).getMainAttributes().getValue(SettingsClass.HEADER);
          if (name != null) {
            all.add(SettingsClass.read(loader.loadClass(name)));
          }
        }
      }
    } catch (IOException | ReflectiveOperationException e) {
      throw new BelfryException(SqlState.INTERNAL_ERROR, "cannot read a jar's settings: " + e, e);
    }
    return all;
  }
}
