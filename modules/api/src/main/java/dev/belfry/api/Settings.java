package dev.belfry.api;

import java.util.HashMap;
import java.util.Map;

/** Values for settings, by key, as a user wrote them. Immutable. */
public final class Settings {
  private static final Settings DEFAULTS = new Settings(Map.of());

  private final Map<String, String> values;

  private Settings(Map<String, String> values) {
    this.values = Map.copyOf(values);
  }

  /** Leaves every setting at its default. */
  public static Settings defaults() {
    return DEFAULTS;
  }

  /** These values, and the default for every other key. */
  public static Settings of(Map<String, String> values) {
    return new Settings(values);
  }

  /** A copy with one value added or replaced. */
  public Settings with(String key, String value) {
    Map<String, String> changed = new HashMap<>(values);
    changed.put(key, value);
    return new Settings(changed);
  }

  /** The parsed value or the default. Fails with {@link SqlState#INVALID_PARAMETER}. */
  public <T> T get(Setting<T> setting) {
    return setting.parse(values.getOrDefault(setting.key(), setting.defaultText()));
  }

  /** The values that were given. */
  public Map<String, String> asMap() {
    return values;
  }
}
