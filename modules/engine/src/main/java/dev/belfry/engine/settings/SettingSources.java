package dev.belfry.engine.settings;

import dev.belfry.api.Setting;
import dev.belfry.api.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What an engine is told of its settings when it opens.
 *
 * @param file the values that stored ones override
 * @param configuration that of Configuration Admin; null outside a container
 * @param start the values that override stored ones
 * @param bundles what is declared outside the engine and its plugins
 */
public record SettingSources(
    Map<String, String> file,
    @Nullable Map<String, String> configuration,
    Map<String, String> start,
    Supplier<List<Declaration>> bundles) {

  /** Names the data directory. It is no setting, and a configuration that has it is refused. */
  public static final String DATA = "belfry.data";

  /**
   * The settings of one bundle.
   *
   * @param check throws if values that are each well formed would keep the bundle from starting
   */
  public record Declaration(List<Setting<?>> settings, Consumer<Settings> check) {}

  /** For an embedded engine. */
  public static SettingSources of(Settings given) {
    return new SettingSources(Map.of(), null, given.asMap(), List::of);
  }

  /** The values that hold beside these stored ones. */
  public Settings around(Map<String, String> stored) {
    Map<String, String> values = new HashMap<>(file);
    values.putAll(stored);
    values.putAll(start);
    return Settings.of(values);
  }
}
