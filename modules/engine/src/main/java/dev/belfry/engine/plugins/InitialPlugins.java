package dev.belfry.engine.plugins;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Setting;
import dev.belfry.api.Settings;
import dev.belfry.api.SqlState;
import dev.belfry.slots.Plugins;
import dev.belfry.spi.Plugin;
import dev.belfry.spi.index.IndexPlugin;
import dev.belfry.spi.queue.QueuePlugin;
import dev.belfry.spi.registry.RegistryPlugin;
import dev.belfry.spi.scan.ScanPlugin;
import dev.belfry.storage.directory.DataDirectory;
import dev.belfry.storage.directory.Manifest;
import java.util.List;
import java.util.Optional;

/** Which plugins to start with: those set, else those last swapped to, else the defaults. */
public final class InitialPlugins {
  private static final String PREFIX = "belfry.";
  private static final Setting<String> QUEUE = slot("queue", "paged");
  private static final Setting<String> REGISTRY = slot("registry", "channel");
  private static final Setting<String> INDEX = slot("index", "nbtree");
  private static final Setting<String> SCAN = slot("scan", "partition");

  public static final List<Setting<?>> SETTINGS = List.of(QUEUE, REGISTRY, INDEX, SCAN);

  private final String location;
  private final Manifest manifest;
  private final Settings settings;
  private final Plugins plugins;

  public InitialPlugins(DataDirectory directory, Settings settings, Plugins plugins) {
    this.location = directory.location();
    this.manifest = directory.manifest();
    this.settings = settings;
    this.plugins = plugins;
  }

  public String queue() {
    return choose(QUEUE, QueuePlugin.class);
  }

  public String registry() {
    return choose(REGISTRY, RegistryPlugin.class);
  }

  public String scan() {
    return choose(SCAN, ScanPlugin.class);
  }

  /** The plugin that can read the data, whatever is set. */
  public IndexPlugin storePlugin() {
    if (manifest.generation() == 0) {
      return find(plugins, IndexSlot.NAME, IndexPlugin.class, settings.get(INDEX));
    }
    return plugins
        .find(IndexPlugin.class, manifest.storePlugin())
        .orElseThrow(() -> IndexSlot.missing(location, manifest));
  }

  /** The index plugin that the data should be in, if one is set. */
  public Optional<String> requestedIndex() {
    return Optional.ofNullable(settings.asMap().get(INDEX.key()));
  }

  /** The candidate of a name. Fails, listing the others, if there is none. */
  public static <P extends Plugin> P find(
      Plugins plugins, String slot, Class<P> type, String name) {
    return plugins
        .find(type, name)
        .orElseThrow(() -> new BelfryException(
            SqlState.INVALID_PARAMETER,
            "there is no %s plugin \"%s\". Choose one of %s."
                .formatted(
                    slot, name, plugins.all(type).stream().map(Plugin::name).toList())));
  }

  public static String slotOf(String key) {
    return key.substring(PREFIX.length());
  }

  /** Whether this plugin is the one that the slot of this key was last swapped to. */
  public static boolean isLastChoice(Manifest manifest, String key, String plugin) {
    return key.equals(INDEX.key())
        ? manifest.generation() != 0 && manifest.storePlugin().equals(plugin)
        : manifest.choice(slotOf(key)).filter(plugin::equals).isPresent();
  }

  private String choose(Setting<String> setting, Class<? extends Plugin> type) {
    String slot = slotOf(setting.key());
    return settings.asMap().containsKey(setting.key())
        ? find(plugins, slot, type, settings.get(setting)).name()
        : manifest.choice(slot).orElse(setting.defaultText());
  }

  private static Setting<String> slot(String name, String defaultPlugin) {
    return Setting.text(
        PREFIX + name,
        defaultPlugin,
        "The %s plugin. If no start names one, the last swap decides.".formatted(name));
  }
}
