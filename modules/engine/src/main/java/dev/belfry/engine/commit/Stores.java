package dev.belfry.engine.commit;

import dev.belfry.api.MemoryBudget;
import dev.belfry.api.Settings;
import dev.belfry.engine.directory.DataDirectory;
import dev.belfry.engine.directory.Manifest;
import dev.belfry.engine.slot.Slot;
import dev.belfry.engine.slot.Watchdog;
import dev.belfry.spi.index.IndexPlugin;
import dev.belfry.spi.index.Store;
import dev.belfry.spi.io.Directory;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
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
    int generation = directory.manifest().generation();
    return track(plugin.open(directory.store(generation), settings), plugin, generation);
  }

  /** Creates a store, which counts only once it has been {@linkplain #makeCurrent made current}. */
  synchronized OpenStore create(IndexPlugin plugin) throws IOException {
    int generation = ++lastGeneration;
    directory.deleteStore(generation);
    try {
      Directory files = directory.store(generation);
      Store store = Watchdog.start(
          settings.get(Slot.TIMEOUT), () -> plugin.create(files, settings), Store::close);
      return track(store, plugin, generation);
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

  /** Closes every store, whether or not it still has readers. */
  @Override
  public void close() {
    open.forEach(this::retire);
  }

  private OpenStore track(Store store, IndexPlugin plugin, int generation) {
    store.useMemory(memory);
    OpenStore tracked = new OpenStore(store, plugin, generation, this::retireInBackground);
    open.add(tracked);
    return tracked;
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
    store.store.close();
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
