package dev.belfry.engine.settings;

import com.google.common.base.Strings;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Setting;
import dev.belfry.api.Settings;
import dev.belfry.api.SqlState;
import dev.belfry.engine.cluster.LogSlot;
import dev.belfry.engine.heap.HeapDisk;
import dev.belfry.engine.memory.HeapBudget;
import dev.belfry.engine.monitor.JmxBeans;
import dev.belfry.engine.plugins.InitialPlugins;
import dev.belfry.engine.session.SessionOptions;
import dev.belfry.engine.settings.SettingSources.Declaration;
import dev.belfry.engine.transaction.TransactionResources;
import dev.belfry.notify.NotifyHub;
import dev.belfry.scan.Scanner;
import dev.belfry.slots.Plugins;
import dev.belfry.spi.Plugin;
import dev.belfry.storage.commit.Storage;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The settings that the engine, its plugins and other bundles declare just now. Thread-safe. */
public final class KnownSettings {
  /** Enough for two swapped letters, and too little to reach another component's key. */
  private static final int MAX_MISTYPED_CHARS = 2;

  private final Plugins plugins;
  private final Supplier<List<Declaration>> bundles;

  public KnownSettings(Plugins plugins, Supplier<List<Declaration>> bundles) {
    this.plugins = plugins;
    this.bundles = bundles;
  }

  /** Fails for a malformed value. Keys that nobody declares pass. */
  public void checkEach(Map<String, String> values) {
    values.forEach((key, value) -> find(key).ifPresent(setting -> setting.parse(value)));
  }

  /**
   * Fails for a key that is nearly a known one. Any other unknown key passes, as it may be meant
   * for a bundle or a plugin that is absent.
   */
  public void refuseMisspellings(Collection<String> keys) {
    for (String key : keys) {
      if (find(key).isEmpty() && (nearest(key).isPresent() || key.matches("(?s).*[=\\p{Cc}].*"))) {
        throw unknown(key);
      }
    }
  }

  /** Asks the bundles once and for all, which may wait for the framework's lock. */
  KnownSettings snapshot() {
    List<Declaration> declared = bundles.get();
    return new KnownSettings(plugins, () -> declared);
  }

  /** In the order of their keys. */
  Map<String, Setting<?>> all() {
    Map<String, Setting<?>> byKey = new TreeMap<>();
    Stream.concat(own(), others()).forEach(setting -> byKey.putIfAbsent(setting.key(), setting));
    return byKey;
  }

  /** Other bundles come last, since asking them loads their classes. */
  Optional<Setting<?>> find(String key) {
    Predicate<Setting<?>> named = setting -> setting.key().equals(key);
    return own().filter(named).findFirst().or(() -> others().filter(named).findFirst());
  }

  Setting<?> require(String key) {
    return find(key).orElseThrow(() -> unknown(key));
  }

  /** Has each bundle that declares one of the changed keys judge the values as a whole. */
  void checkTogether(Set<String> changed, Settings wanted) {
    for (Declaration bundle : bundles.get()) {
      if (bundle.settings().stream().map(Setting::key).anyMatch(changed::contains)) {
        bundle.check().accept(wanted);
      }
    }
  }

  private Stream<Setting<?>> own() {
    return Stream.concat(
            Stream.of(
                InitialPlugins.SETTINGS,
                LogSlot.SETTINGS,
                SessionOptions.SETTINGS,
                TransactionResources.SETTINGS,
                Storage.SETTINGS,
                NotifyHub.settings(),
                Scanner.settings(),
                List.<Setting<?>>of(HeapBudget.LIMIT, HeapDisk.SIZE, JmxBeans.ENABLED)),
            plugins.all(Plugin.class).stream().map(Plugin::settings))
        .flatMap(List::stream);
  }

  private Stream<Setting<?>> others() {
    return bundles.get().stream().flatMap(bundle -> bundle.settings().stream());
  }

  private BelfryException unknown(String key) {
    return new BelfryException(
        SqlState.INVALID_PARAMETER,
        "there is no setting \"%s\".%s"
            .formatted(
                key, nearest(key).map(known -> " Did you mean " + known + "?").orElse("")));
  }

  private Optional<String> nearest(String key) {
    return all().keySet().stream()
        .filter(known -> isNear(bare(key), bare(known)))
        .findFirst();
  }

  /** Without what is easily forgotten: the prefix, the case and the separators. */
  private static String bare(String key) {
    return key.toLowerCase(Locale.ROOT).replaceFirst("^belfry\\.", "").replaceAll("[-_. ]", "");
  }

  /** Whether the two differ only in one short stretch. */
  private static boolean isNear(String typed, String known) {
    int shared = Strings.commonPrefix(typed, known).length()
        + Strings.commonSuffix(typed, known).length();
    return Math.max(typed.length(), known.length()) - shared <= MAX_MISTYPED_CHARS;
  }
}
