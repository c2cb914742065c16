package dev.belfry.engine.settings;

import dev.belfry.api.Settings;
import dev.belfry.engine.management.SlotManagement;
import dev.belfry.engine.memory.HeapBudget;
import dev.belfry.engine.plugins.InitialPlugins;
import dev.belfry.engine.session.SessionOptions;
import dev.belfry.engine.session.Sessions;
import java.util.HashMap;
import java.util.Map;

/** The parts of a running engine that take a new value without a restart. */
public record LiveSettings(SlotManagement slots, Sessions sessions, HeapBudget memory) {
  /** When a change of a setting takes effect. */
  enum Effect {
    SWAP("swap"),
    AT_ONCE("at once"),
    NEW_SESSIONS("new sessions"),
    RESTART("restart");

    final String word;

    Effect(String word) {
      this.word = word;
    }

    static Effect of(String key) {
      if (InitialPlugins.SETTINGS.stream().anyMatch(slot -> slot.key().equals(key))) {
        return SWAP;
      }
      if (SessionOptions.SETTINGS.stream().anyMatch(option -> option.key().equals(key))) {
        return NEW_SESSIONS;
      }
      return key.equals(HeapBudget.LIMIT.key()) ? AT_ONCE : RESTART;
    }
  }

  String pluginInUse(String key) {
    return slots.inUse(InitialPlugins.slotOf(key));
  }

  /** Makes the swaps and then runs {@code last}. If any of it fails, the slots are swapped back. */
  void swapThen(Map<String, String> plugins, Runnable last) {
    plugins.forEach((key, plugin) -> slots.checkAvailable(InitialPlugins.slotOf(key), plugin));
    Map<String, String> before = new HashMap<>();
    try {
      plugins.forEach((key, plugin) -> {
        String serving = pluginInUse(key);
        swap(key, plugin);
        before.put(key, serving);
      });
      last.run();
    } catch (RuntimeException failure) {
      try {
        before.forEach(this::swap);
      } catch (RuntimeException e) {
        failure.addSuppressed(e);
      }
      throw failure;
    }
  }

  void apply(Settings settings) {
    sessions.setDefaults(SessionOptions.of(settings));
    memory.setLimit(settings.get(HeapBudget.LIMIT));
  }

  private void swap(String key, String plugin) {
    slots.use(InitialPlugins.slotOf(key), plugin, share -> {});
  }
}
