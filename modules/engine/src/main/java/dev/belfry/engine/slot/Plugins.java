package dev.belfry.engine.slot;

import dev.belfry.spi.Plugin;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * The candidates for all slots, in order of arrival. Thread-safe. Of two with the same type and
 * name the earlier counts, and the later takes its place when it leaves.
 */
public final class Plugins {
  private static final System.Logger LOG = System.getLogger(Plugins.class.getName());

  private final CopyOnWriteArrayList<Plugin> candidates = new CopyOnWriteArrayList<>();
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();

  private Plugins() {}

  /** A set that starts with these plugins. */
  public static Plugins of(Plugin... plugins) {
    Plugins set = new Plugins();
    set.candidates.addAllAbsent(List.of(plugins));
    return set;
  }

  /** Adds a candidate, and returns once every slot has reacted. */
  public void add(Plugin plugin) {
    if (candidates.addIfAbsent(plugin)) {
      changed();
    }
  }

  /** Removes a candidate, and returns once no slot serves from it. */
  public void remove(Plugin plugin) {
    if (candidates.remove(plugin)) {
      changed();
    }
  }

  /** The candidates of one type, namesakes included. */
  public <P extends Plugin> List<P> all(Class<P> type) {
    return candidates.stream().filter(type::isInstance).map(type::cast).toList();
  }

  /** The candidate of this type and name. */
  public <P extends Plugin> Optional<P> find(Class<P> type, String name) {
    return all(type).stream().filter(plugin -> plugin.name().equals(name)).findFirst();
  }

  /** Runs {@code listener} after each arrival and departure, on the thread that reported it. */
  public void addListener(Runnable listener) {
    listeners.add(listener);
  }

  /** Stops running a listener. */
  public void removeListener(Runnable listener) {
    listeners.remove(listener);
  }

  private void changed() {
    for (Runnable listener : listeners) {
      try {
        listener.run();
      } catch (RuntimeException e) {
        LOG.log(Level.ERROR, "a slot failed to react to a change of plugins", e);
      }
    }
  }
}
