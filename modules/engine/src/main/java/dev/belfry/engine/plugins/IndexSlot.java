package dev.belfry.engine.plugins;

import static java.util.Objects.requireNonNull;

import dev.belfry.api.BelfryException;
import dev.belfry.api.MemoryBudget;
import dev.belfry.api.Settings;
import dev.belfry.api.SqlState;
import dev.belfry.engine.catalog.CatalogFormat;
import dev.belfry.engine.retain.ChannelSequencer;
import dev.belfry.engine.track.Trackers;
import dev.belfry.notify.NotifyHub;
import dev.belfry.slots.ExclusiveLifecycle;
import dev.belfry.slots.Lease;
import dev.belfry.slots.Plugins;
import dev.belfry.slots.Slot;
import dev.belfry.slots.SlotState;
import dev.belfry.spi.index.IndexPlugin;
import dev.belfry.spi.io.DiskErrors;
import dev.belfry.storage.commit.Proposer;
import dev.belfry.storage.commit.Storage;
import dev.belfry.storage.directory.DataDirectory;
import dev.belfry.storage.directory.Manifest;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The {@code index} slot. Only the plugin that wrote a store can read it, so when that leaves there
 * is no fallback: the storage is closed, and opened again by the next plugin of the same name.
 * Thread-safe.
 */
public final class IndexSlot implements AutoCloseable {
  public static final String NAME = "index";

  /** They outlive each storage. */
  public final Trackers trackers;

  private final DataDirectory directory;
  private final Plugins plugins;
  private final StorageLifecycle lifecycle;
  private final Slot<Storage> slot;
  private final @Nullable Proposer proposer;

  public IndexSlot(
      DataDirectory directory,
      IndexPlugin first,
      Settings settings,
      MemoryBudget memory,
      Plugins plugins,
      NotifyHub hub,
      @Nullable Proposer proposer) {
    this.proposer = proposer;
    this.directory = directory;
    this.plugins = plugins;
    this.trackers = new Trackers(memory);
    lifecycle = new StorageLifecycle(first.name(), settings, memory, hub);
    slot = Slot.open(
        NAME, IndexPlugin.class, plugins, first.name(), settings.get(Slot.TIMEOUT), lifecycle);
  }

  /** The error for data whose plugin is not there. */
  public static BelfryException missing(String location, Manifest manifest) {
    return new BelfryException(
        SqlState.PLUGIN_UNAVAILABLE,
        "the data in %s needs the index plugin \"%s\". Install and start %s."
            .formatted(location, manifest.storePlugin(), manifest.storeBundle()));
  }

  /** Waits for a bounded time while the slot is vacant. */
  public Lease<Storage> lease() {
    return slot.acquire();
  }

  /** Runs {@code work} under a lease. */
  public void run(Consumer<Storage> work) {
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
  public Storage latest() {
    return requireNonNull(lifecycle.latest);
  }

  public Optional<IndexPlugin> plugin() {
    return slot.plugin().map(IndexPlugin.class::cast);
  }

  public SlotState state() {
    return slot.state();
  }

  public int leases() {
    return slot.leases();
  }

  /** Moves the data to the named plugin. After a failure the old one keeps serving. */
  public void use(String name, DoubleConsumer progress) {
    IndexPlugin wanted = InitialPlugins.find(plugins, NAME, IndexPlugin.class, name);
    run(storage -> {
      IndexPlugin old = storage.plugin();
      if (!name.equals(old.name())) {
        swap(storage, old, wanted, progress);
      }
    });
    slot.followPlugins(); // The new plugin may have left at the last moment.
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
  public void refuseLeasesIfVacant() {
    if (plugin().isEmpty()) {
      slot.close();
    }
  }

  /** Closes the storage even under leases, and throws if that fails. */
  @Override
  public void close() throws IOException {
    slot.close();
    lifecycle.closeLatest();
  }

  /** Why the slot is vacant. */
  public BelfryException unavailable() {
    return plugins.named(IndexPlugin.class, slot.chosen()).stream()
        .flatMap(plugin -> plugins.failure(plugin).stream())
        .findFirst()
        .map(reason -> new BelfryException(SqlState.PLUGIN_UNAVAILABLE, reason))
        .orElseGet(() -> missing(directory.location(), directory.manifest()));
  }

  private final class StorageLifecycle implements ExclusiveLifecycle<IndexPlugin, Storage> {
    private final String firstOwner;
    private final Settings settings;
    private final MemoryBudget memory;
    private final NotifyHub hub;
    private final AtomicBoolean open = new AtomicBoolean();
    private volatile @Nullable Storage latest;

    StorageLifecycle(String firstOwner, Settings settings, MemoryBudget memory, NotifyHub hub) {
      this.firstOwner = firstOwner;
      this.settings = settings;
      this.memory = memory;
      this.hub = hub;
    }

    @Override
    public Storage start(IndexPlugin plugin) {
      // After a fault the state of the disk is unknown, and only a restart may trust it again.
      Optional<String> fault = Optional.ofNullable(latest).flatMap(Storage::fault);
      if (fault.isPresent()) {
        throw new BelfryException(SqlState.IO_ERROR, "Belfry needs a restart: " + fault.get());
      }
      try {
        return new Storage(
            directory,
            plugin,
            settings,
            memory,
            CatalogFormat::decode,
            trackers.around(current -> new ChannelSequencer(hub, current)),
            proposer);
      } catch (IOException e) {
        throw DiskErrors.failed("open " + directory.location(), e);
      }
    }

    @Override
    public void switchOver(@Nullable Storage from, Storage to) {
      latest = to;
      open.set(true);
      hub.storeReopened();
    }

    @Override
    public void stop(Storage storage) {
      try {
        closeLatest();
      } catch (IOException e) {
        throw DiskErrors.failed("close " + directory.location(), e);
      }
    }

    void closeLatest() throws IOException {
      if (open.getAndSet(false)) {
        requireNonNull(latest).close();
      }
    }

    @Override
    public String owner() {
      return latest == null ? firstOwner : directory.manifest().storePlugin();
    }

    @Override
    public IndexPlugin pluginOf(Storage storage) {
      return storage.plugin();
    }

    @Override
    public BelfryException whyVacant() {
      return unavailable();
    }
  }
}
