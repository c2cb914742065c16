package dev.belfry.engine.management;

import com.google.common.base.Strings;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Setting;
import dev.belfry.api.Settings;
import dev.belfry.api.SqlState;
import dev.belfry.engine.memory.HeapBudget;
import dev.belfry.engine.monitor.JmxBeans;
import dev.belfry.engine.plugins.InitialPlugins;
import dev.belfry.engine.session.SessionOptions;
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
import java.util.TreeMap;
import java.util.stream.Stream;

/** The settings that the engine and its plugins declare. */
public final class KnownSettings {
  /** Enough for two swapped letters, and too little to reach another component's key. */
  private static final int MAX_MISTYPED_CHARS = 2;

  private final Map<String, Setting<?>> byKey = new TreeMap<>();

  public KnownSettings(Plugins plugins) {
    Stream.concat(
            Stream.of(
                InitialPlugins.SETTINGS,
                SessionOptions.SETTINGS,
                TransactionResources.SETTINGS,
                Storage.SETTINGS,
                NotifyHub.settings(),
                Scanner.settings(),
                List.<Setting<?>>of(HeapBudget.LIMIT, JmxBeans.ENABLED)),
            plugins.all(Plugin.class).stream().map(Plugin::settings))
        .flatMap(List::stream)
        .forEach(setting -> byKey.putIfAbsent(setting.key(), setting));
  }

  /** In the order of their keys. */
  public Collection<Setting<?>> all() {
    return byKey.values();
  }

  /**
   * Fails for a key that is nearly a known one. Any other unknown key passes, as it may be meant
   * for the gateway, the relay or a plugin that is absent.
   */
  public void refuseMisspellings(Settings given) {
    for (String key : given.asMap().keySet()) {
      if (byKey.containsKey(key)) {
        continue;
      }
      for (String known : byKey.keySet()) {
        if (isNear(bare(key), bare(known))) {
          throw new BelfryException(
              SqlState.INVALID_PARAMETER,
              "there is no setting \"%s\". Did you mean %s?".formatted(key, known));
        }
      }
    }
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
