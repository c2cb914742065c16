package dev.belfry.slots;

import dev.belfry.api.BelfryException;
import dev.belfry.spi.Plugin;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The candidates for all slots. Thread-safe. Of two with the same slot and name the first counts,
 * and the second takes its place when it leaves. A new version goes before the old one; any other
 * namesake goes after.
 */
public final class Plugins {
  private static final Logger LOG = LoggerFactory.getLogger(Plugins.class);

  private final CopyOnWriteArrayList<Plugin> candidates = new CopyOnWriteArrayList<>();
  private final Map<Plugin, Origin> origins = new ConcurrentHashMap<>();
  private final Map<Plugin, String> failures = new ConcurrentHashMap<>();
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
  private final Supplier<List<Absent>> absent;

  /** A bundle that is meant to offer a plugin, and the reason why it does not. */
  public record Absent(String slot, String name, Origin origin, String state, String reason) {}

  /** An empty set, in a container that can tell which bundles are absent. */
  public Plugins(Supplier<List<Absent>> absent) {
    this.absent = absent;
  }

  /** A set that starts with these plugins. */
  public static Plugins of(Plugin... plugins) {
    Plugins set = new Plugins(List::of);
    Arrays.stream(plugins).forEach(set::add);
    return set;
  }

  /** Adds a candidate from the class path or module path. */
  public void add(Plugin plugin) {
    add(plugin, Origin.of(plugin));
  }

  /** Adds a candidate, and returns once every slot has reacted. */
  public void add(Plugin plugin, Origin origin) {
    if (enter(plugin, origin)) {
      changed();
    }
  }

  private synchronized boolean enter(Plugin plugin, Origin origin) {
    if (candidates.contains(plugin)) {
      return false;
    }
    Plugin namesake = Arrays.stream(PlugPoint.values())
        .filter(point -> point.type.isInstance(plugin))
        .flatMap(point -> named(point.type, plugin.name()).stream())
        .findFirst()
        .orElse(null);
    origins.put(plugin, origin);
    if (namesake != null && origin.supersedes(origin(namesake))) {
      candidates.add(candidates.indexOf(namesake), plugin);
      return true;
    }
    if (namesake != null && !origin.bundle().equals(origin(namesake).bundle())) {
      LOG.warn("the plugin \"%s\" of %s is not used, because %s has one of that name"
          .formatted(plugin.name(), origin, origin(namesake)));
    }
    return candidates.add(plugin);
  }

  /** Removes a candidate, and returns once no slot serves from it. */
  public void remove(Plugin plugin) {
    if (withdraw(plugin)) {
      changed();
    }
  }

  private synchronized boolean withdraw(Plugin plugin) {
    origins.remove(plugin);
    failures.remove(plugin);
    return candidates.remove(plugin);
  }

  /** The candidates of one type, namesakes included. */
  public <P extends Plugin> List<P> all(Class<P> type) {
    return candidates.stream().filter(type::isInstance).map(type::cast).toList();
  }

  /** The candidates of this type and name, best first. */
  public <P extends Plugin> List<P> named(Class<P> type, String name) {
    return all(type).stream().filter(plugin -> plugin.name().equals(name)).toList();
  }

  /** The best candidate of this type and name. One that has failed comes last. */
  public <P extends Plugin> Optional<P> find(Class<P> type, String name) {
    return named(type, name).stream().min(Comparator.comparing(failures::containsKey));
  }

  /** Starts a plugin, or throws and leaves nothing running. */
  public interface Starter<P, T, X extends Exception> {
    /** Returns the running instance. */
    T start(P plugin) throws X;
  }

  /**
   * Starts {@code best} or, if that throws, the first of its namesakes that does not. If all throw,
   * the cause may well be the data or a setting, so none is blamed and the first failure is thrown.
   */
  public <P extends Plugin, T, X extends Exception> T startOrPassOver(
      Class<P> type, P best, Starter<P, T, X> starter) throws X {
    try {
      T instance = starter.start(best);
      succeeded(best);
      return instance;
    } catch (Exception | LinkageError first) {
      Map<Plugin, Throwable> passed = new LinkedHashMap<>(Map.of(best, first));
      for (P namesake : named(type, best.name())) {
        if (passed.containsKey(namesake)) {
          continue;
        }
        try {
          T instance = starter.start(namesake);
          succeeded(namesake);
          passed.forEach((plugin, failure) -> passOver(plugin, failure, namesake));
          return instance;
        } catch (Exception | LinkageError next) {
          passed.put(namesake, next);
        }
      }
      throw first;
    }
  }

  private void passOver(Plugin plugin, Throwable failure, Plugin serving) {
    Object reason = failure instanceof BelfryException ? failure.getMessage() : failure;
    failed(
        plugin,
        "the plugin \"%s\" of %s cannot start: %s. That of %s serves in its place."
            .formatted(plugin.name(), origin(plugin), reason, origin(serving)));
  }

  /** Whether a plugin is still a candidate. */
  public boolean contains(Plugin plugin) {
    return candidates.contains(plugin);
  }

  /** Where a candidate comes from. */
  public Origin origin(Plugin plugin) {
    Origin known = origins.get(plugin);
    return known == null ? Origin.of(plugin) : known;
  }

  /** Why a candidate failed when it was to take over unasked, unless it has served since. */
  public Optional<String> failure(Plugin plugin) {
    return Optional.ofNullable(failures.get(plugin));
  }

  /** Records that a candidate could not take over, and logs the reason. */
  public synchronized void failed(Plugin plugin, String reason) {
    if (contains(plugin) && !reason.equals(failures.put(plugin, reason))) {
      LOG.warn(reason);
    }
  }

  /** Forgets a candidate's failure. */
  public void succeeded(Plugin plugin) {
    failures.remove(plugin);
  }

  /** The bundles that should offer a plugin and do not. */
  public List<Absent> absent() {
    return absent.get();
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
        LOG.error("a slot failed to react to a change of plugins", e);
      }
    }
  }
}
