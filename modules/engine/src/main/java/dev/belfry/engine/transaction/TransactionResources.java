package dev.belfry.engine.transaction;

import dev.belfry.api.ChangeTracker;
import dev.belfry.api.Reservation;
import dev.belfry.api.Setting;
import dev.belfry.api.Settings;
import dev.belfry.engine.lock.LockTable;
import dev.belfry.engine.memory.HeapBudget;
import dev.belfry.engine.memory.TemporarySpace;
import dev.belfry.engine.track.Trackers;
import dev.belfry.scan.Scanner;
import dev.belfry.slots.Lease;
import dev.belfry.spi.io.Directory;
import dev.belfry.storage.commit.Storage;
import dev.belfry.storage.directory.DataDirectory;
import dev.belfry.storage.sort.Sorter;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

/** What all the transactions of an engine share. */
public final class TransactionResources {
  private static final long HEAP_MIB = Runtime.getRuntime().maxMemory() >> 20;

  private static final Setting<Long> SORT_MEMORY = Setting.bytes(
      "belfry.sort_memory",
      Math.min(128, Math.max(1, HEAP_MIB / 16)) + "MB",
      4096,
      "What one bulk load or index build sorts in memory before it uses the disk.");

  /** A sort cannot do without two runs, so this leaves room for dozens of sorts at once. */
  private static final int RUNS_PER_BUDGET = 128;

  public static final List<Setting<?>> SETTINGS =
      List.of(SORT_MEMORY, TransactionMemory.LIMIT, TemporarySpace.LIMIT);

  final Supplier<Lease<Storage>> storage;
  final Scanner scanner;
  public final LockTable locks = new LockTable();
  final List<SpilledLocks> spilledLocks = new CopyOnWriteArrayList<>();
  final TransactionMemory budget;
  final KeyHistory keyHistory;
  final SerialOrder serialOrder;
  public final HeapBudget memory;
  public final TemporarySpace temporarySpace;
  private final Directory scratch;
  private final long sortBytes;
  private final Trackers trackers;

  public TransactionResources(
      Supplier<Lease<Storage>> storage,
      Trackers trackers,
      Scanner scanner,
      DataDirectory directory,
      Settings settings,
      HeapBudget memory)
      throws IOException {
    this.storage = storage;
    this.trackers = trackers;
    this.scanner = scanner;
    this.budget = new TransactionMemory(settings.get(TransactionMemory.LIMIT));
    this.keyHistory = new KeyHistory(budget.limitBytes() / 4);
    this.serialOrder = new SerialOrder(budget.limitBytes() / 4);
    this.memory = memory;
    this.scratch = directory.scratch();
    this.temporarySpace = new TemporarySpace(scratch, settings.get(TemporarySpace.LIMIT));
    this.sortBytes = settings.get(SORT_MEMORY);
  }

  public ChangeTracker track(long databaseId, Runnable onChange) {
    return trackers.open(databaseId, storage, onChange);
  }

  Sorter newSorter(Reservation reservation) {
    return new Sorter(scratch, sortBytes, memory.limitBytes() / RUNS_PER_BUDGET, reservation);
  }
}
