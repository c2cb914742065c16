package dev.belfry.storage.commit;

import dev.belfry.api.BelfryException;
import dev.belfry.api.MemoryBudget;
import dev.belfry.api.Settings;
import dev.belfry.slots.Slot;
import dev.belfry.spi.index.IndexPlugin;
import dev.belfry.spi.index.Store;
import dev.belfry.spi.io.Directory;
import dev.belfry.spi.io.DiskErrors;
import dev.belfry.storage.directory.DataDirectory;
import dev.belfry.storage.directory.Manifest;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.BiFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The stores that are open in a data directory: the current one, and around a swap one more that is
 * being filled or still has readers. Thread-safe.
 */
final class Stores implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Stores.class);

  private final Set<OpenStore> open = ConcurrentHashMap.newKeySet();
  private final DataDirectory directory;
  private final Settings settings;
  private final MemoryBudget memory;
  private final WriteGate gate;
  private final Executor background;
  private int lastGeneration;

  Stores(
      DataDirectory directory,
      Settings settings,
      MemoryBudget memory,
      WriteGate gate,
      Executor background) {
    this.directory = directory;
    this.settings = settings;
    this.memory = memory;
    this.gate = gate;
    this.background = background;
    this.lastGeneration = directory.manifest().generation();
  }

  /** Opens the store that the manifest names. */
  OpenStore openCurrent(IndexPlugin plugin) throws IOException {
    return start(plugin, directory.manifest().generation(), plugin::open);
  }

  /** Creates a store, which counts only once it has been {@linkplain #makeCurrent made current}. */
  synchronized OpenStore create(IndexPlugin plugin) throws IOException {
    int generation = ++lastGeneration;
    directory.deleteStore(generation);
    try {
      return start(plugin, generation, plugin::create);
    } catch (RuntimeException | LinkageError e) {
      directory.deleteStore(generation);
      throw e;
    }
  }

  void makeCurrent(OpenStore store) throws IOException {
    try {
      directory.update(
          manifest -> manifest.withStore(store.generation, store.pluginName, store.pluginOrigin));
    } catch (IOException e) {
      if (directory.isManifestInDoubt()) {
        gate.shut(e); // even for lack of space: neither store may change or be deleted now
      }
      throw e;
    }
  }

  /** The same for a store that takes over from another, where a failure may shut the gate. */
  void flipTo(OpenStore store) {
    try {
      makeCurrent(store);
    } catch (IOException e) {
      BelfryException failure = DiskErrors.failed("replace the manifest", e);
      gate.shutUnlessDiskFull(failure);
      throw failure;
    }
  }

  /** Closes every store, whether or not it still has readers. */
  @Override
  public void close() {
    open.forEach(this::retire);
  }

  private OpenStore start(
      IndexPlugin plugin, int generation, BiFunction<Directory, Settings, Store> opener)
      throws IOException {
    Directory files = directory.store(generation);
    StoreWatchdog watchdog = StoreWatchdog.start(plugin.name(), settings.get(Slot.TIMEOUT));
    CompletableFuture<Store> opened = new CompletableFuture<>();
    try {
      watchdog.runAside(() -> {
        opened.complete(opener.apply(watchdog.watch(files), settings));
        opened.join().useMemory(memory);
      });
    } catch (RuntimeException | Error e) {
      watchdog.close();
      var unused = opened.thenAcceptAsync(Store::close); // in case it comes after all
      throw e;
    }
    OpenStore store =
        new OpenStore(opened.join(), watchdog, plugin, generation, this::retireInBackground);
    open.add(store);
    return store;
  }

  /** The last reader of a swapped-out store should not pay for deleting it. */
  private void retireInBackground(OpenStore store) {
    try {
      background.execute(() -> retire(store));
    } catch (RejectedExecutionException closing) {
      LOG.debug("the store closes with the engine", closing);
    }
  }

  private void retire(OpenStore store) {
    if (!open.remove(store)) {
      return;
    }
    try (StoreWatchdog watchdog = store.watchdog) {
      watchdog.runAside(store.store::close);
    } catch (BelfryException e) {
      LOG.warn("a store did not close: {}", e.getMessage());
    }
    // Behind a shut gate the manifest on disk may name either store; the next start decides.
    Manifest manifest = directory.manifest();
    if (store.generation != manifest.generation() && gate.reasonShut().isEmpty()) {
      try {
        directory.deleteStore(store.generation);
      } catch (IOException e) {
        LOG.warn("an old store stays until the next start: {}", e.getMessage());
      }
    }
  }
}
