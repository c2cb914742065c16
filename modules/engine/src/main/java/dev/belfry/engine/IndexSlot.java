package dev.belfry.engine;

import dev.belfry.api.BelfryException;
import dev.belfry.api.MemoryBudget;
import dev.belfry.api.Settings;
import dev.belfry.api.SqlState;
import dev.belfry.engine.commit.Publisher;
import dev.belfry.engine.commit.Storage;
import dev.belfry.engine.directory.DataDirectory;
import dev.belfry.engine.directory.Manifest;
import dev.belfry.engine.notify.NotifyHub;
import dev.belfry.engine.notify.PreparedNotify;
import dev.belfry.engine.slot.Lease;
import dev.belfry.engine.slot.Plugins;
import dev.belfry.engine.slot.Slot;
import dev.belfry.engine.slot.SlotState;
import dev.belfry.engine.slot.Turnstile;
import dev.belfry.spi.index.IndexPlugin;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The {@code index} slot. Only the plugin that wrote a store can read it, so when that leaves there
 * is no fallback: the storage is closed, and opened again by the next plugin of the same name.
 * Thread-safe.
 */
final class IndexSlot implements AutoCloseable {
  static final String NAME = "index";

  private static final Logger LOG = LoggerFactory.getLogger(IndexSlot.class);

  private final DataDirectory directory;
  private final Settings settings;
  private final MemoryBudget memory;
  private final Plugins plugins;
  private final NotifyHub hub;
  private final Publisher publisher;
  private final Turnstile<Storage> turnstile;
  private final Runnable onPluginsChanged = this::followPlugins;

  // Written under the monitor.
  private volatile Storage latest;
  private volatile boolean open = true;

  IndexSlot(
      DataDirectory directory,
      IndexPlugin first,
      Settings settings,
      MemoryBudget memory,
      Plugins plugins,
      NotifyHub hub)
      throws IOException {
    this.directory = directory;
    this.settings = settings;
    this.memory = memory;
    this.plugins = plugins;
    this.hub = hub;
    this.publisher = new HubPublisher(hub);
    turnstile = new Turnstile<>(settings.get(Slot.TIMEOUT), this::unavailable);
    latest = plugins.startOrPassOver(
        IndexPlugin.class,
        first,
        plugin -> new Storage(directory, plugin, settings, memory, publisher));
    turnstile.fill(latest.plugin(), latest);
    plugins.addListener(onPluginsChanged);
    followPlugins();
  }

  /** The error for data whose plugin is not there. */
  static BelfryException missing(String location, Manifest manifest) {
    return new BelfryException(
        SqlState.PLUGIN_UNAVAILABLE,
        "the data in %s needs the index plugin \"%s\". Install and start %s."
            .formatted(location, manifest.storePlugin(), manifest.storeBundle()));
  }

  /** Waits for a bounded time while the slot is vacant. */
  Lease<Storage> lease() {
    return turnstile.acquire();
  }

  /** Runs {@code work} under a lease. */
  void run(Consumer<Storage> work) {
    try (Lease<Storage> lease = lease()) {
      try {
        work.accept(lease.instance());
      } catch (BelfryException e) {
        boolean left = lease.isRevoked() && state() != SlotState.CLOSED;
        throw left && e.code().equals(SqlState.CLOSED) ? Slot.revoked(NAME) : e;
      }
    }
  }

  /** The storage that serves, or else the one that served last, whose catalog is still true. */
  Storage latest() {
    return latest;
  }

  Optional<IndexPlugin> plugin() {
    return open ? Optional.of(latest.plugin()) : Optional.empty();
  }

  SlotState state() {
    return turnstile.state();
  }

  int leases() {
    return turnstile.leases();
  }

  /** Moves the data to the named plugin. After a failure the old one keeps serving. */
  void use(String name, DoubleConsumer progress) {
    IndexPlugin wanted = Choices.find(plugins, NAME, IndexPlugin.class, name);
    run(storage -> {
      IndexPlugin old = storage.plugin();
      if (!name.equals(old.name())) {
        swap(storage, old, wanted, progress);
      }
    });
    followPlugins(); // The new plugin may have left at the last moment.
  }

  private void swap(Storage storage, IndexPlugin old, IndexPlugin wanted, DoubleConsumer progress) {
    try {
      storage.swapTo(wanted, share -> {
        if (Thread.currentThread().isInterrupted()) {
          throw new BelfryException(SqlState.CANCELLED, "the swap was interrupted");
        }
        if (!plugins.contains(old) || !plugins.contains(wanted)) {
          throw new BelfryException(SqlState.PLUGIN_UNAVAILABLE, "a plugin left during the swap");
        }
        progress.accept(share);
      });
    } catch (RuntimeException | LinkageError | OutOfMemoryError e) {
      throw Slot.swapFailed("use the index plugin \"%s\"".formatted(wanted.name()), old, e);
    }
  }

  /** Ends the wait of those who need a plugin, so that their sessions can be closed. */
  synchronized void refuseLeasesIfVacant() {
    if (!open) {
      turnstile.close();
    }
  }

  @Override
  public synchronized void close() throws IOException {
    plugins.removeListener(onPluginsChanged);
    turnstile.close();
    closeStorage();
  }

  private synchronized void followPlugins() {
    if (state() == SlotState.CLOSED || (open && latest.plugin().equals(best()))) {
      return;
    }
    turnstile.empty();
    try {
      closeStorage();
    } catch (IOException | RuntimeException | LinkageError e) {
      LOG.warn("the store did not close cleanly, so the log will be replayed", e);
    }
    for (IndexPlugin successor : namesakes()) {
      if (tryOpen(successor)) {
        return;
      }
    }
    LOG.debug(unavailable().getMessage());
  }

  private @Nullable IndexPlugin best() {
    return plugins.named(IndexPlugin.class, latest.plugin().name()).stream()
        .filter(plugin -> plugins.failure(plugin).isEmpty())
        .findFirst()
        .orElse(null);
  }

  private List<IndexPlugin> namesakes() {
    return plugins.named(IndexPlugin.class, directory.manifest().storePlugin());
  }

  private void closeStorage() throws IOException {
    if (open) {
      open = false;
      latest.close();
    }
  }

  private boolean tryOpen(IndexPlugin plugin) {
    try {
      // After a fault the state of the disk is unknown, and only a restart may trust it again.
      Optional<String> fault = latest.fault();
      if (fault.isPresent()) {
        throw new BelfryException(SqlState.IO_ERROR, "Belfry needs a restart: " + fault.get());
      }
      latest = new Storage(directory, plugin, settings, memory, publisher);
    } catch (IOException | RuntimeException | LinkageError e) {
      plugins.failed(
          plugin,
          "the index plugin \"%s\" of %s cannot open the data: %s"
              .formatted(
                  plugin.name(),
                  plugins.origin(plugin),
                  e instanceof BelfryException ? e.getMessage() : e));
      return false;
    }
    plugins.succeeded(plugin);
    open = true;
    turnstile.fill(plugin, latest);
    hub.storeReopened();
    return true;
  }

  /** Why the slot is vacant. */
  BelfryException unavailable() {
    return namesakes().stream()
        .flatMap(plugin -> plugins.failure(plugin).stream())
        .findFirst()
        .map(reason -> new BelfryException(SqlState.PLUGIN_UNAVAILABLE, reason))
        .orElseGet(() -> missing(directory.location(), directory.manifest()));
  }

  private record HubPublisher(NotifyHub hub) implements Publisher {
    @Override
    public void publish(Runnable makeVisible, List<PreparedNotify> commits) {
      hub.publish(makeVisible, commits);
    }

    @Override
    public void channelsChanged(Collection<Long> channelIds) {
      hub.channelsChanged(channelIds);
    }
  }
}
