package dev.belfry.engine.settings;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Report;
import dev.belfry.api.Setting;
import dev.belfry.api.Settings;
import dev.belfry.api.SqlState;
import dev.belfry.engine.plugins.InitialPlugins;
import dev.belfry.engine.settings.LiveSettings.Effect;
import dev.belfry.storage.directory.DataDirectory;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Checks, stores and applies changes of settings, one change at a time. Thread-safe.
 *
 * <p>A change reads the bundles' declarations before it takes the monitor. Reading them may need
 * the framework's lock, whose holder may be starting a plugin that waits for the monitor.
 */
public final class EngineSettings {
  private static final Logger LOG = LoggerFactory.getLogger(EngineSettings.class);

  /** Values to store, and keys to store nothing for. */
  private record Change(Map<String, String> values, Set<String> resets) {}

  private final DataDirectory directory;
  private final SettingSources sources;
  private final KnownSettings known;

  /** What the engine and the bundles run with, until they restart. */
  private final Map<String, String> inForce = new ConcurrentHashMap<>();

  private volatile StoredSettings stored;
  private volatile @Nullable LiveSettings live;
  private volatile String configurationFault = "";

  /** The latest configuration, whether or not it has been accepted. */
  private volatile Map<String, String> offered;

  public EngineSettings(DataDirectory directory, SettingSources sources, KnownSettings known)
      throws IOException {
    this.directory = directory;
    this.sources = sources;
    this.known = known;
    this.stored = StoredSettings.read(directory);
    this.offered = stored.configuration();
    inForce.putAll(current().asMap());
    followFirstConfiguration();
  }

  /** Applies changes to these parts from now on, beginning with the swaps that are configured. */
  public void start(LiveSettings parts) {
    live = parts;
    followFirstConfiguration();
  }

  /** The values that a start would now take. */
  public Settings current() {
    Map<String, String> values = sources.around(stored.values()).asMap();
    return Settings.of(Maps.filterKeys(values, key -> !isConfiguredOverFile(key)));
  }

  /** Notes that a bundle is starting, and so takes the current values of its settings. */
  public void markRead(List<Setting<?>> settings) {
    Settings current = current();
    settings.forEach(setting -> takeOver(setting.key(), current));
  }

  /** Stores the values, or none of them. Returns what has become of each. */
  public Report set(Map<String, String> values) {
    KnownSettings declared = known.snapshot();
    values.keySet().forEach(declared::require);
    synchronized (this) {
      make(new Change(values, Set.of()), stored.configuration(), declared);
      return outcomes(values.keySet(), declared);
    }
  }

  /** Goes back to the file's values or the defaults. */
  public Report reset(Collection<String> keys) {
    KnownSettings declared = known.snapshot();
    Map<String, String> plugins = new HashMap<>();
    for (String key : keys) {
      if (Effect.of(key) == Effect.SWAP) {
        plugins.put(key, sources.file().getOrDefault(key, declared.require(key).defaultText()));
      } else if (!stored.values().containsKey(key)) {
        declared.require(key);
      }
    }
    synchronized (this) {
      make(new Change(plugins, Set.copyOf(keys)), stored.configuration(), declared);
      return outcomes(keys, declared);
    }
  }

  /** Takes what has changed in a configuration. Nobody waits for this, so a refusal is logged. */
  public void follow(Map<String, String> configuration) {
    offered = configuration;
    synchronized (this) { // Else a retry of the one before might still replace it.
      if (configuration.equals(stored.configuration())) {
        configurationFault = "";
      }
    }
    retryConfiguration();
  }

  /** Tries a configuration that may have lacked a plugin. With none, it waits for nothing. */
  public void retryConfiguration() {
    if (!offered.equals(stored.configuration())) {
      takeOffered(known.snapshot());
    }
  }

  private synchronized void takeOffered(KnownSettings declared) {
    Map<String, String> configuration = offered;
    try {
      if (configuration.containsKey(SettingSources.DATA)) {
        throw new BelfryException(
            SqlState.INVALID_PARAMETER,
            "Belfry cannot move to \"%s\", and stays on %s. Remove %s from the configuration."
                .formatted(
                    configuration.get(SettingSources.DATA),
                    directory.location(),
                    SettingSources.DATA));
      }
      if (!configuration.equals(stored.configuration())) {
        Change change = changeTo(configuration, declared);
        declared.refuseMisspellings(change.values().keySet());
        make(change, configuration, declared);
        if (live != null) {
          outcomes(Sets.union(change.values().keySet(), change.resets()), declared)
              .rows()
              .forEach(row -> LOG.info(String.valueOf(row.get(row.size() - 1))));
        }
      }
      configurationFault = "";
    } catch (BelfryException e) {
      if (!e.getMessage().equals(configurationFault)) {
        LOG.error(
            "the configuration dev.belfry is refused, and changes nothing: {}", e.getMessage());
      }
      configurationFault = e.getMessage();
    }
  }

  /** Why the latest configuration was refused; empty if it was not. */
  public String configurationFault() {
    return configurationFault;
  }

  /** The rows of {@link Management#settings}. */
  public Report report() {
    Report.Builder report =
        Report.builder("name", "value", "default", "description", "source", "applies", "pending");
    Map<String, Setting<?>> all = known.all();
    Settings current = current();
    for (String key : new TreeSet<>(Sets.union(all.keySet(), stored.values().keySet()))) {
      Setting<?> setting = all.getOrDefault(key, undeclared(key));
      report.row(
          key,
          shownValue(setting),
          setting.defaultText(),
          setting.description(),
          sourceOf(setting),
          Effect.of(key).word,
          pendingValue(setting, current));
    }
    return report.build();
  }

  /** Before the slots exist, the choices of plugins stay as they were last accepted. */
  private void followFirstConfiguration() {
    Map<String, String> given = sources.configuration();
    if (given == null) {
      return;
    }
    Map<String, String> wanted = new HashMap<>(given);
    if (live == null) {
      wanted.keySet().removeIf(EngineSettings::isSlot);
      wanted.putAll(Maps.filterKeys(stored.configuration(), EngineSettings::isSlot));
    }
    follow(wanted);
  }

  /** A configured plugin overrides the file's, as any stored value does, until another swap. */
  private boolean isConfiguredOverFile(String key) {
    String configured = stored.configuration().get(key);
    return configured != null
        && isSlot(key)
        && sources.file().containsKey(key)
        && !sources.start().containsKey(key)
        && InitialPlugins.isLastChoice(directory.manifest(), key, configured);
  }

  /**
   * A form that is saved holds every value as it was shown, and those are no changes. A key that
   * has gone takes its value along, unless somebody has set another since.
   */
  private Change changeTo(Map<String, String> configuration, KnownSettings declared) {
    Map<String, String> before = stored.configuration();
    Map<String, String> values = new HashMap<>();
    configuration.forEach((key, value) -> {
      boolean asShown = !before.containsKey(key)
          && !sources.start().containsKey(key)
          && declared.find(key).map(this::shownValue).filter(value::equals).isPresent();
      boolean overriddenSwap = isSlot(key) && sources.start().containsKey(key);
      if (!value.equals(before.get(key)) && !asShown && !overriddenSwap) {
        values.put(key, value);
      }
    });
    Set<String> resets = new HashSet<>(Sets.difference(before.keySet(), configuration.keySet()));
    resets.removeIf(key -> !Objects.equals(before.get(key), stored.values().get(key)));
    return new Change(values, resets);
  }

  private void make(Change change, Map<String, String> configuration, KnownSettings declared) {
    Map<String, String> values = new HashMap<>(stored.values());
    values.keySet().removeAll(change.resets());
    values.putAll(Maps.filterKeys(change.values(), key -> !isSlot(key)));
    Settings wanted = sources.around(values);
    declared.checkEach(change.values());
    declared.checkTogether(Sets.union(change.values().keySet(), change.resets()), wanted);

    StoredSettings next = new StoredSettings(Map.copyOf(values), Map.copyOf(configuration));
    LiveSettings parts = live;
    if (parts == null) {
      next.write(directory);
    } else {
      parts.swapThen(
          Maps.filterKeys(change.values(), EngineSettings::isSlot), () -> next.write(directory));
      parts.apply(wanted);
    }
    stored = next;
    Sets.union(change.values().keySet(), change.resets()).stream()
        .filter(key -> parts == null || Effect.of(key) != Effect.RESTART)
        .forEach(key -> takeOver(key, wanted));
  }

  private void takeOver(String key, Settings settings) {
    inForce.compute(key, (same, old) -> settings.asMap().get(key));
  }

  private Report outcomes(Collection<String> keys, KnownSettings declared) {
    Report.Builder report = Report.builder("name", "in_force", "note");
    for (String key : new TreeSet<>(keys)) {
      Setting<?> setting = declared.find(key).orElse(undeclared(key));
      String caveat = caveat(setting);
      String scope = Effect.of(key) == Effect.NEW_SESSIONS ? " for new sessions" : "";
      report.row(
          key,
          caveat.isEmpty(),
          caveat.isEmpty()
              ? "%s is now \"%s\"%s.".formatted(key, shownValue(setting), scope)
              : caveat);
    }
    return report.build();
  }

  /** Why a change is not all that it seems, if it is not. */
  private String caveat(Setting<?> setting) {
    String key = setting.key();
    String value = shownValue(setting);
    String atNextStart = current().asMap().getOrDefault(key, value);
    if (isSlot(key)) {
      return atNextStart.equals(value)
          ? ""
          : "%s is now \"%s\", but Belfry was started with \"%s\", and would be again."
              .formatted(key, value, atNextStart);
    }
    if (sources.start().containsKey(key)) {
      return "%s stays \"%s\" as long as that is given at the start.".formatted(key, value);
    }
    String pending = pendingValue(setting, current());
    return pending == null
        ? ""
        : "%s needs a restart to become \"%s\", and stays \"%s\" until then."
            .formatted(key, pending, value);
  }

  private String shownValue(Setting<?> setting) {
    LiveSettings parts = live;
    return parts != null && isSlot(setting.key())
        ? parts.pluginInUse(setting.key())
        : withoutLogins(inForce.getOrDefault(setting.key(), setting.defaultText()));
  }

  private @Nullable String pendingValue(Setting<?> setting, Settings current) {
    String next = current.asMap().getOrDefault(setting.key(), setting.defaultText());
    boolean same = next.equals(inForce.getOrDefault(setting.key(), setting.defaultText()));
    return same || isSlot(setting.key()) ? null : withoutLogins(next);
  }

  private String sourceOf(Setting<?> setting) {
    String key = setting.key();
    String value = shownValue(setting);
    if (isSlot(key) && !value.equals(current().asMap().getOrDefault(key, setting.defaultText()))) {
      return "stored";
    } else if (sources.start().containsKey(key)) {
      return "start";
    } else if (stored.values().containsKey(key) || isConfiguredOverFile(key)) {
      return "stored";
    }
    return sources.file().containsKey(key) ? "file" : "default";
  }

  private static Setting<?> undeclared(String key) {
    return Setting.text(key, "", "Nothing that is installed declares this setting.");
  }

  private static boolean isSlot(String key) {
    return Effect.of(key) == Effect.SWAP;
  }

  /** A URL may hold a password, with any character in it, and every user can read the settings. */
  private static String withoutLogins(String value) {
    return Stream.of(value.split("(?=://)", -1))
        .map(part -> part.replaceFirst("(?s)^://.*@", "://***@"))
        .collect(joining());
  }
}
