package dev.belfry.storage.directory;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Which store holds the data, and which plugins have been chosen. */
public record Manifest(Map<String, String> values) {
  /** That of a directory whose first store is not complete yet. */
  public static final Manifest UNBORN = new Manifest(Map.of());

  private static final String GENERATION = "store.generation";
  private static final String STORE_PLUGIN = "store.plugin";
  private static final String STORE_BUNDLE = "store.bundle";
  private static final String SLOT = "slot.";

  /** The number in the store's directory name, which each index swap raises; 0 if there is none. */
  public int generation() {
    return Integer.parseInt(values.getOrDefault(GENERATION, "0"));
  }

  /** The index plugin that wrote the store. */
  public String storePlugin() {
    return values.getOrDefault(STORE_PLUGIN, "");
  }

  /** Where that plugin came from, so that an error can say what to install. */
  public String storeBundle() {
    return values.getOrDefault(STORE_BUNDLE, "");
  }

  /** The plugin last chosen for another slot. */
  public Optional<String> choice(String slot) {
    return Optional.ofNullable(values.get(SLOT + slot));
  }

  public Manifest withStore(int generation, String plugin, String bundle) {
    return with(Map.of(
        GENERATION, Integer.toString(generation), STORE_PLUGIN, plugin, STORE_BUNDLE, bundle));
  }

  public Manifest withChoice(String slot, String plugin) {
    return with(Map.of(SLOT + slot, plugin));
  }

  private Manifest with(Map<String, String> changes) {
    Map<String, String> changed = new HashMap<>(values);
    changed.putAll(changes);
    return new Manifest(Map.copyOf(changed));
  }
}
