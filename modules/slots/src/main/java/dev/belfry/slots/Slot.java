package dev.belfry.slots;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Setting;
import dev.belfry.api.SqlState;
import dev.belfry.spi.Plugin;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One plug point of a running engine. It follows the user's choice as plugins come and go, and
 * lends out the instance in use. Thread-safe.
 *
 * @param <T> the running instance made from a plugin
 */
public final class Slot<T> implements AutoCloseable {
  /** The patience that the engine gives its slots. */
  public static final Setting<Duration> TIMEOUT = Setting.duration(
      "belfry.plugin_timeout",
      "10s",
      "How long a call waits for a missing plugin, and the engine for one that makes no progress.");

  private static final Logger LOG = LoggerFactory.getLogger(Slot.class);

  private final String name;
  private final Class<? extends Plugin> type;
  private final Plugins plugins;
  private final Lifecycle<?, T> lifecycle;
  private final @Nullable ExclusiveLifecycle<?, T> exclusive;
  private final Function<Plugin, T> starter;
  private final Duration timeout;
  private final Gate<T> gate;
  private final Runnable onPluginsChanged = this::followPlugins;

  /** Held for the whole of a swap, and to write the fields below. */
  private final Object swapLock = new Object();

  private volatile String chosen;
  private volatile boolean choosing;
  private volatile @Nullable Swap running;

  private <P extends Plugin> Slot(
      String name,
      Class<P> type,
      Plugins plugins,
      String chosen,
      Duration timeout,
      Lifecycle<P, T> lifecycle) {
    this.name = name;
    this.type = type;
    this.plugins = plugins;
    this.chosen = chosen;
    this.timeout = timeout;
    this.lifecycle = lifecycle;
    this.exclusive = lifecycle instanceof ExclusiveLifecycle<P, T> sole ? sole : null;
    this.starter = plugin -> lifecycle.start(type.cast(plugin));
    this.gate = new Gate<>(timeout, exclusive == null ? this::stop : last -> {}, this::unavailable);
  }

  /**
   * Opens a slot. If the chosen plugin is there, it starts on this thread, and its failure is
   * thrown unless a namesake starts instead. If not, the slot falls back or stays vacant until it
   * arrives.
   */
  public static <P extends Plugin, T> Slot<T> open(
      String name,
      Class<P> type,
      Plugins plugins,
      String chosen,
      Duration timeout,
      Lifecycle<P, T> lifecycle) {
    Slot<T> slot = new Slot<>(name, type, plugins, chosen, timeout, lifecycle);
    P best = plugins.find(type, chosen).orElse(null);
    if (best == null) {
      slot.startFirst(null);
    } else {
      plugins.startOrPassOver(type, best, slot::startFirst);
    }
    plugins.addListener(slot.onPluginsChanged);
    slot.followPlugins();
    return slot;
  }

  /**
   * Takes a lease: one atomic step while the slot serves. Otherwise it waits for a bounded time,
   * and then fails with {@link SqlState#PLUGIN_UNAVAILABLE}.
   */
  public Lease<T> acquire() {
    return gate.acquire();
  }

  /** Waits as {@link #acquire} does, for callers that are protected by other means. */
  public void awaitServing() {
    if (gate.state() != SlotState.SERVING) {
      gate.acquire().close();
    }
  }

  /** The retryable error for a holder whose lease {@link Lease#isRevoked}. */
  public BelfryException revoked() {
    return revoked(name);
  }

  /** The same, for the slot of this name. */
  public static BelfryException revoked(String name) {
    return new BelfryException(
        SqlState.PLUGIN_UNAVAILABLE,
        "the %s plugin left while it was in use. Nothing was committed; retry.".formatted(name));
  }

  /**
   * Swaps to the named plugin, and returns once it serves. If that fails, is interrupted or is
   * cancelled, the old one keeps serving and stays the choice.
   */
  public void use(String pluginName) {
    choose(() -> {
      if (gate.state() == SlotState.CLOSED) {
        throw new BelfryException(SqlState.CLOSED, "the engine has been closed");
      }
      Plugin plugin = plugins
          .find(type, pluginName)
          .orElseThrow(() -> new BelfryException(
              SqlState.INVALID_PARAMETER,
              "there is no %s plugin \"%s\". Choose one of %s."
                  .formatted(
                      name, pluginName, candidates().stream().map(Plugin::name).toList())));
      if (!plugin.equals(plugin().orElse(null))) {
        swapTo(plugin, false);
      }
      chosen = pluginName;
    });
  }

  /** Cancels the swap that is under way, unless there is none or it is already switching over. */
  public void cancelSwap() {
    Swap swap = running;
    if (swap != null) {
      swap.cancel();
    }
  }

  /** The slot's name, such as {@code queue}. */
  public String name() {
    return name;
  }

  /** The name of the plugin that the user chose, which may be missing. */
  public String chosen() {
    return exclusive == null ? chosen : exclusive.owner();
  }

  /** The plugin in use. */
  public Optional<Plugin> plugin() {
    return Optional.ofNullable(gate.current())
        .map(lease -> exclusive == null ? lease.plugin() : exclusive.pluginOf(lease.instance()));
  }

  /** The plugins that could serve. */
  public List<Plugin> candidates() {
    return List.copyOf(plugins.all(type));
  }

  /** What the slot is doing. */
  public SlotState state() {
    return gate.state();
  }

  /** How many leases are held. */
  public int leases() {
    return gate.leases();
  }

  /** Refuses further leases, and stops the instance once the last one has ended. */
  @Override
  public void close() {
    plugins.removeListener(onPluginsChanged);
    cancelSwap();
    synchronized (swapLock) {
      gate.close();
    }
  }

  /** Moves to the best plugin there is: the chosen one, the one in use, any other, or none. */
  public void followPlugins() {
    if (isSettled()) {
      return; // A change in another slot's plugins must not wait for this slot's swap.
    }
    choose(() -> {
      if (gate.state() == SlotState.CLOSED) {
        return;
      }
      if (exclusive != null) {
        restartIfUnsettled();
        return;
      }
      Plugin inUse = plugin().orElse(null);
      boolean staying = inUse != null && candidates().contains(inUse);
      for (Plugin candidate : successors(staying)) {
        if (candidate.equals(inUse) || trySwapTo(candidate, !staying)) {
          return;
        }
      }
      if (inUse != null && !staying) {
        vacate();
      }
    });
  }

  /** The owner is looked up after the stop, since the old instance may have been changing it. */
  private void restartIfUnsettled() {
    if (servesTheBest()) {
      return;
    }
    Lease<T> old = gate.current();
    if (old != null) {
      gate.drain(new Swap(timeout), old, drainLimit(), true);
      gate.install(null, null);
      stop(old.instance());
    }
    for (Plugin candidate : plugins.named(type, chosen())) {
      try {
        startFirst(candidate);
        plugins.succeeded(candidate);
        return;
      } catch (RuntimeException | LinkageError e) {
        Object reason = e instanceof BelfryException ? e.getMessage() : e;
        plugins.failed(
            candidate,
            "the %s plugin \"%s\" of %s cannot open the data: %s"
                .formatted(name, candidate.name(), plugins.origin(candidate), reason));
      }
    }
  }

  /** Either {@code choice} finds that a plugin has left, or its leaving finds the slot choosing. */
  private void choose(Runnable choice) {
    synchronized (swapLock) {
      choosing = true;
      try {
        choice.run();
      } finally {
        choosing = false;
      }
    }
  }

  private boolean isSettled() {
    return !choosing && servesTheBest();
  }

  private boolean servesTheBest() {
    Plugin inUse = plugin().orElse(null);
    return inUse != null && inUse.equals(plugins.find(type, chosen()).orElse(null));
  }

  private List<Plugin> successors(boolean staying) {
    List<Plugin> successors = new ArrayList<>();
    successors.addAll(plugins.named(type, chosen));
    if (staying) { // One that failed to take over unasked is not tried again while another serves.
      successors.removeIf(plugin -> plugins.failure(plugin).isPresent());
    } else if (lifecycle.fallsBack()) {
      candidates().stream().filter(plugin -> !successors.contains(plugin)).forEach(successors::add);
    }
    return successors;
  }

  private boolean trySwapTo(Plugin candidate, boolean forced) {
    try {
      swapTo(candidate, forced);
    } catch (BelfryException e) {
      plugins.failed(candidate, e.getMessage());
      return false;
    }
    if (!candidate.name().equals(chosen)) {
      LOG.warn("the %s plugin \"%s\" is not available, so \"%s\" serves in its place"
          .formatted(name, chosen, candidate.name()));
    }
    return true;
  }

  private void vacate() {
    try {
      swapTo(null, true);
    } catch (BelfryException e) {
      // A departed plugin's objects mostly go on working, which is better than losing the contents.
      LOG.error(e.getMessage(), e);
    }
  }

  /** Swaps to a plugin, or to none. A forced swap does not give way to leases or interrupts. */
  private void swapTo(@Nullable Plugin plugin, boolean forced) {
    Lease<T> old = gate.current();
    Swap swap = new Swap(timeout);
    running = swap;
    Throwable failure;
    try {
      failure = swap.run("belfry-swap-" + name, () -> handOver(swap, old, plugin, forced), !forced);
    } finally {
      running = null;
      gate.reopen();
    }
    if (failure != null) {
      lifecycle.swapFailed();
      throw swapFailed(plugin, failure);
    }
    if (plugin != null) {
      plugins.succeeded(plugin);
    }
    if (old != null) {
      if (forced && !old.isRevoked() && !gate.awaitIdle(old, drainLimit())) {
        old.revoke();
      }
      gate.retire(old);
    }
  }

  private void handOver(
      Swap swap, @Nullable Lease<T> old, @Nullable Plugin plugin, boolean forced) {
    T fresh = start(plugin);
    try {
      if (old != null) {
        catchUp(old, fresh, swap);
        if (lifecycle.drains() && !gate.drain(swap, old, drainLimit(), forced)) {
          throw new BelfryException(
              SqlState.IN_USE,
              "%d calls were still using the old one after %d ms"
                  .formatted(old.holders(), drainLimit().toMillis()));
        }
        catchUp(old, fresh, swap);
      }
      swap.passPointOfNoReturn();
      if (fresh != null) {
        lifecycle.switchOver(old == null ? null : old.instance(), fresh);
      }
    } catch (RuntimeException | Error e) {
      if (fresh != null) {
        stop(fresh);
      }
      throw e;
    }
    gate.install(plugin, fresh);
  }

  private void catchUp(Lease<T> old, @Nullable T fresh, Swap swap) {
    swap.checkAlive();
    if (fresh != null) {
      lifecycle.catchUp(old.instance(), fresh, swap);
    }
  }

  /** Short enough that the callers waiting at the gate outlast it. */
  private Duration drainLimit() {
    return timeout.dividedBy(2);
  }

  private Slot<T> startFirst(@Nullable Plugin plugin) {
    T instance = start(plugin);
    if (instance != null) {
      try {
        lifecycle.switchOver(null, instance);
      } catch (RuntimeException | Error e) {
        stop(instance);
        throw e;
      }
      gate.install(plugin, instance);
    }
    return this;
  }

  private @Nullable T start(@Nullable Plugin plugin) {
    return plugin == null ? lifecycle.startStandIn() : starter.apply(plugin);
  }

  private void stop(T instance) {
    try {
      lifecycle.stop(instance);
    } catch (RuntimeException | LinkageError e) {
      LOG.warn("a " + name + " plugin failed to stop cleanly", e);
    }
  }

  private BelfryException swapFailed(@Nullable Plugin plugin, Throwable failure) {
    String action = plugin == null
        ? "save the contents of the %s slot".formatted(name)
        : "use the %s plugin \"%s\"".formatted(name, plugin.name());
    return swapFailed(action, plugin().orElse(null), failure);
  }

  /** The one message of a swap that failed: what was tried, why not, and who serves now. */
  public static BelfryException swapFailed(
      String action, @Nullable Plugin inUse, Throwable failure) {
    String outcome =
        inUse == null ? "The slot stays vacant" : "\"%s\" keeps serving".formatted(inUse.name());
    BelfryException known = failure instanceof BelfryException e ? e : null;
    return new BelfryException(
        known == null ? SqlState.INTERNAL_ERROR : known.code(),
        "cannot %s: %s. %s."
            .formatted(action, known == null ? failure : known.getMessage(), outcome),
        failure);
  }

  private BelfryException unavailable() {
    if (exclusive != null) {
      return exclusive.whyVacant();
    }
    return new BelfryException(
        SqlState.PLUGIN_UNAVAILABLE,
        "no %s plugin became available in %d ms. Start the bundle that provides \"%s\", then retry."
            .formatted(name, timeout.toMillis(), chosen));
  }
}
