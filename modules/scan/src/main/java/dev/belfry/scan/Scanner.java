package dev.belfry.scan;

import dev.belfry.api.Aggregate;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Column;
import dev.belfry.api.Cursor;
import dev.belfry.api.Explanation;
import dev.belfry.api.Reservation;
import dev.belfry.api.Row;
import dev.belfry.api.Scan;
import dev.belfry.api.Setting;
import dev.belfry.api.Settings;
import dev.belfry.api.SqlState;
import dev.belfry.scan.ParallelRun.Division;
import dev.belfry.spi.codec.Entries;
import dev.belfry.spi.codec.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs an engine's scans, and owns the threads that they share. Thread-safe. A method that returns
 * no cursor has let go of the trees by the time it returns or throws.
 */
public final class Scanner implements AutoCloseable {
  static final Setting<Integer> THREADS = Setting.integer(
      "belfry.scan_threads",
      0,
      0,
      1024,
      "The threads that all parallel scans share, besides their callers; 0 for one per core.");
  static final Setting<Integer> PARALLEL_THRESHOLD = Setting.integer(
      "belfry.scan_parallel_threshold",
      40_000,
      1,
      Integer.MAX_VALUE,
      "The work, in index entries, for which a scan takes each further worker.");
  static final Setting<Integer> QUEUE_LEAVES = Setting.integer(
      "belfry.scan_queue_leaves",
      64,
      1,
      65_536,
      "How many leaves' rows each worker of a scan may have waiting for the caller.");
  static final Setting<Long> GROUP_MEMORY = Setting.bytes(
      "belfry.scan_group_memory", "256MB", 1024, "The memory that one scan's groups may take.");

  /** What a copy of a leaf's rows usually takes. A scan without room for its workers' is serial. */
  private static final long BATCH_BYTES = 32 << 10;

  private final Supplier<@Nullable ScanLease> leases;
  private final WorkerPool pool;
  private final int maxChosenWorkers;
  private final int parallelThreshold;
  private final long groupMemory;

  /** {@code leases} gives null while the {@code scan} slot is vacant, and scans are then serial. */
  public Scanner(Settings settings, Supplier<@Nullable ScanLease> leases) {
    this.leases = leases;
    int cores = Runtime.getRuntime().availableProcessors();
    int threads = settings.get(THREADS) == 0 ? cores : settings.get(THREADS);
    maxChosenWorkers = Math.min(cores, threads + 1);
    parallelThreshold = settings.get(PARALLEL_THRESHOLD);
    groupMemory = settings.get(GROUP_MEMORY);
    pool = new WorkerPool(threads, settings.get(QUEUE_LEAVES));
  }

  /** The settings that it reads. */
  public static List<Setting<?>> settings() {
    return List.of(THREADS, PARALLEL_THRESHOLD, QUEUE_LEAVES, GROUP_MEMORY);
  }

  /**
   * Starts a scan, whose rows are {@link dev.belfry.spi.codec.StoredRow}s. {@code onClose} runs
   * exactly once, on the cursor's thread, after the last worker has let go of the trees: when the
   * cursor is closed, is exhausted or fails, or before this method throws.
   */
  public Cursor open(ScanTarget target, Scan scan, ScanControl control, Runnable onClose) {
    Cursor cursor = null;
    Reservation memory = control.reserve("a scan");
    try {
      ScanPlan plan = new ScanPlan(target, scan, scan.columns());
      Field[] fields = outputFields(plan);
      Run run = start(plan, control, memory, null);
      cursor = new BatchCursor(plan, fields, run, control, memory, onClose);
      return cursor;
    } finally {
      if (cursor == null) {
        memory.close();
        onClose.run();
      }
    }
  }

  /** Calls {@code reader} on each worker's thread with that worker's rows, which have no order. */
  public <R> List<R> readInParts(
      ScanTarget target, Scan scan, ScanControl control, Function<Cursor, R> reader) {
    ScanPlan plan = new ScanPlan(target, scan, scan.columns());
    Field[] fields = outputFields(plan);
    Function<Run, R> readPart = run -> {
      Reservation memory = control.reserve("a scan");
      try (Cursor rows = new BatchCursor(plan, fields, run, control, memory, () -> {})) {
        return reader.apply(rows);
      }
    };
    int forced = forcedWorkers(plan, control);
    SparseList list = SparseList.suits(plan) ? new SparseList(plan) : null;
    int workers = chooseWorkers(plan, forced, true, list != null);
    Division division = divide(plan, workers, forced == 0 ? list : null);
    if (division == null) {
      Worker worker = new Worker(plan, control);
      return Collections.singletonList(readPart.apply(
          new PartRun(worker, SerialRun.alone(plan, worker, list), "serial", false, () -> {})));
    }
    try {
      return new Parts(plan, control, workers, division, pool).read(readPart);
    } finally {
      division.release().run();
    }
  }

  /** Runs a task on as many threads as a large scan would have, of which the caller is one. */
  public void share(ScanControl control, Runnable task) {
    int forced = Math.min(control.forcedWorkers(), Scan.MAX_WORKERS);
    IntFunction<Boolean> work = number -> {
      task.run();
      return true;
    };
    var unused = new Shares<>(forced > 0 ? forced : maxChosenWorkers, work, () -> {}, pool).run();
  }

  /** Computes aggregates over a scan's rows, in one pass, and returns their results in order. */
  public List<@Nullable Object> aggregate(
      ScanTarget target, Scan scan, ScanControl control, List<? extends Aggregate<?>> aggregates) {
    return group(target, scan, control, List.of(), aggregates).get(0);
  }

  /** Returns a list per group, in no set order: its values of {@code by}, then its aggregates. */
  public List<List<@Nullable Object>> group(
      ScanTarget target,
      Scan scan,
      ScanControl control,
      List<? extends Column<?>> by,
      List<? extends Aggregate<?>> aggregates) {
    List<Column<?>> needed = new ArrayList<>(by);
    aggregates.forEach(aggregate -> aggregate.column().ifPresent(needed::add));
    ScanPlan plan = new ScanPlan(target, scan, needed);
    try (Reservation memory = control.reserve("a grouping")) {
      LongConsumer budget = groupBudget(scan, memory);
      List<GroupTable> shares = new ArrayList<>();
      Run.Sinks sinks = () -> {
        GroupTable share = new GroupTable(plan, by, aggregates, budget);
        shares.add(share);
        return share;
      };
      try (Run run = start(plan, control, memory, sinks)) {
        run.next();
      }
      GroupTable totals = shares.get(0);
      shares.subList(1, shares.size()).forEach(totals::merge);
      return totals.results();
    }
  }

  /** Runs a scan, discards its rows, and tells what it did. */
  public Explanation explain(ScanTarget target, Scan scan, ScanControl control) {
    ScanPlan plan = new ScanPlan(target, scan, scan.columns());
    outputFields(plan); // refuses what open() would
    long rows = 0;
    try (Reservation memory = control.reserve("a scan")) {
      Run run = start(plan, control, memory, null);
      try (run) {
        Entries batch;
        while (rows < scan.maxRows() && (batch = run.next()) != null) {
          rows += batch.count();
        }
      }
      return RunReport.of(plan, run, Math.min(rows, scan.maxRows()));
    }
  }

  /** About how many index entries a scan would pick, were it not for its limit. Reads no rows. */
  public long estimate(ScanTarget target, Scan scan) {
    return Estimate.of(new ScanPlan(target, scan, List.of())).entries();
  }

  /** Tests rows against a scan's conditions and filter. For one thread at a time. */
  public Predicate<Row> matcher(Scan scan) {
    return new RowMatcher(scan);
  }

  /** Ends the threads. A scan that is still open goes on in its caller alone. */
  @Override
  public void close() {
    pool.close();
  }

  private Run start(
      ScanPlan plan, ScanControl control, Reservation memory, Run.@Nullable Sinks sinks) {
    int forced = forcedWorkers(plan, control);
    SparseList list = SparseList.suits(plan) ? new SparseList(plan) : null;
    int workers = chooseWorkers(plan, forced, sinks != null, list != null);
    if (workers > 1 && sinks == null && !memory.tryGrow(pool.maxBatches(workers) * BATCH_BYTES)) {
      workers = 1;
    }
    Division division = divide(plan, workers, forced == 0 ? list : null);
    if (division == null) {
      return new SerialRun(plan, control, sinks, list);
    }
    Run run = null;
    try {
      run = new ParallelRun(plan, control, sinks, workers, division, pool);
      return run;
    } finally {
      if (run == null) {
        division.release().run();
      }
    }
  }

  /** Null if one worker is to read it all. */
  private @Nullable Division divide(ScanPlan plan, int workers, @Nullable SparseList list) {
    if (workers > 1 && list != null) {
      return Division.by(list);
    }
    ScanLease lease = workers > 1 && plan.canMatch() ? leases.get() : null;
    return lease == null ? null : Division.by(lease);
  }

  private static int forcedWorkers(ScanPlan plan, ScanControl control) {
    return plan.scan.workers() > 0 ? plan.scan.workers() : control.forcedWorkers();
  }

  private int chooseWorkers(ScanPlan plan, int forced, boolean aggregates, boolean sparse) {
    Scan scan = plan.scan;
    boolean limited = scan.maxRows() != Long.MAX_VALUE;
    if (limited && aggregates) { // only a single worker knows which rows come first
      return 1;
    }
    if (forced > 0) {
      return Math.min(forced, Scan.MAX_WORKERS);
    }
    // Merely finding rows that lie together takes no longer than the caller needs to read them.
    boolean worthSharing = aggregates
        || sparse
        || plan.visitsTable
        || plan.filter != null
        || !plan.entryTests.isEmpty();
    if (limited || !worthSharing || maxChosenWorkers == 1) {
      return 1;
    }
    long cost = Estimate.of(plan).cost(plan.visitsTable);
    return (int) Math.min(maxChosenWorkers, 1 + cost / parallelThreshold);
  }

  private static Field[] outputFields(ScanPlan plan) {
    List<Column<?>> columns = plan.scan.columns();
    Field[] fields = new Field[columns.size()];
    for (int i = 0; i < fields.length; i++) {
      fields[i] = plan.outputField(columns.get(i));
    }
    return fields;
  }

  private LongConsumer groupBudget(Scan scan, Reservation memory) {
    return bytes -> {
      if (memory.bytes() + bytes > groupMemory) {
        throw new BelfryException(
            SqlState.LIMIT_EXCEEDED,
            "the groups of table \"%s\" need more than the %d bytes of %s; narrow the scan or raise it"
                .formatted(scan.index().table().name(), groupMemory, GROUP_MEMORY.key()));
      }
      memory.grow(bytes);
    };
  }
}
