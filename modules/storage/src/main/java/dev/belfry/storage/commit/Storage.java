package dev.belfry.storage.commit;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.belfry.api.BelfryException;
import dev.belfry.api.MemoryBudget;
import dev.belfry.api.Reservation;
import dev.belfry.api.Setting;
import dev.belfry.api.Settings;
import dev.belfry.api.SqlState;
import dev.belfry.spi.index.IndexPlugin;
import dev.belfry.spi.io.Directory;
import dev.belfry.spi.io.DiskErrors;
import dev.belfry.spi.log.Leadership;
import dev.belfry.storage.directory.DataDirectory;
import dev.belfry.storage.directory.Manifest;
import dev.belfry.storage.log.LogWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Everything durable in a data directory, as the rest of the engine uses it. Thread-safe. */
public final class Storage implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Storage.class);

  private static final Setting<Long> MAX_LOG_SIZE = Setting.bytes(
      "belfry.max_log_size",
      "128MB",
      4096,
      "The log's size at which commits wait for a checkpoint; one starts at half of it.");
  private static final Setting<Duration> CHECKPOINT_INTERVAL = Setting.duration(
      "belfry.checkpoint_interval",
      "5min",
      "The longest time from a commit to its checkpoint; 0 leaves it to the log's size.");

  public static final List<Setting<?>> SETTINGS = List.of(MAX_LOG_SIZE, CHECKPOINT_INTERVAL);

  private static final long MAX_SEGMENT_BYTES = 16 << 20;

  private final ScheduledThreadPoolExecutor committer = daemon("belfry-commit");
  private final ScheduledThreadPoolExecutor maintainer = daemon("belfry-checkpoint");
  private final ScheduledThreadPoolExecutor folding = daemon("belfry-fold");
  private final WriteGate gate = new WriteGate();

  /** A swap follows the log, which attached trees bypass, so the two exclude each other. */
  private final ReadWriteLock swapLock = new ReentrantReadWriteLock();

  private final Stores stores;
  private final LogWriter log;
  private final Pipeline pipeline;
  private final GroupQueue queue;
  private final Checkpointer checkpointer;
  private final DeltaFolder folder;
  private final @Nullable Proposer proposer;
  private volatile boolean closing;

  /**
   * Creates or recovers the data. {@code plugin} must be the one that the manifest names. There is
   * a {@code proposer} only in a cluster.
   */
  public Storage(
      DataDirectory directory,
      IndexPlugin plugin,
      Settings settings,
      MemoryBudget memory,
      Metadata.Decoder decoder,
      Publisher publisher,
      @Nullable Proposer proposer)
      throws IOException {
    this.proposer = proposer;
    long maxLogBytes = settings.get(MAX_LOG_SIZE);
    long intervalMillis = settings.get(CHECKPOINT_INTERVAL).toMillis();
    long segmentBytes = Math.min(MAX_SEGMENT_BYTES, maxLogBytes / 4);
    stores = new Stores(directory, settings, memory, gate, maintainer);
    try (OpenStore store = openOrCreate(directory, plugin, stores)) {
      Version recovered = recover(store, store.watchdog.watch(directory.log()), decoder);
      directory.deleteOtherStores();
      log = LogWriter.startAfter(directory.log(), recovered.commitNumber(), segmentBytes);
      pipeline = new Pipeline(recovered, log, gate, publisher, committer);
    } catch (IOException | RuntimeException | LinkageError e) {
      gate.shutQuietly(e);
      stop(maintainer);
      stores.close();
      throw e;
    }
    queue = new GroupQueue(
        proposer == null ? pipeline::run : group -> proposer.run(group, pipeline), committer);
    var unusedAbandonment = pipeline.hung.thenAccept(hang -> {
      queue.abandon(hang);
      if (proposer != null) {
        proposer.abandon(hang);
      }
    });
    checkpointer = new Checkpointer(pipeline, log, gate, maintainer, maxLogBytes);
    folder = new DeltaFolder(pipeline, gate, folding, () -> checkpointer.inBackground(-1));
    folder.wake();
    if (intervalMillis > 0) {
      var unused = maintainer.scheduleWithFixedDelay(
          () -> checkpointer.inBackground(0), intervalMillis, intervalMillis, MILLISECONDS);
    }
  }

  private static OpenStore openOrCreate(DataDirectory directory, IndexPlugin plugin, Stores stores)
      throws IOException {
    if (directory.manifest().generation() > 0) {
      return stores.openCurrent(plugin);
    }
    OpenStore store = stores.create(plugin);
    LogWriter.startAfter(directory.log(), 0, MAX_SEGMENT_BYTES).close();
    stores.makeCurrent(store);
    return store;
  }

  private Version recover(OpenStore store, Directory log, Metadata.Decoder decoder)
      throws IOException {
    try {
      return store.watchdog.callAside(() -> {
        try {
          return Recovery.recover(store, log, decoder, proposer != null);
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      });
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  /** The newest published version, which the caller closes. Never waits. */
  public Version acquire() {
    return pipeline.acquire();
  }

  /** The number of the newest published commit. */
  public long commitNumber() {
    return pipeline.peek().commitNumber();
  }

  /** The newest published metadata. */
  public Metadata metadata() {
    return pipeline.peek().metadata();
  }

  /** The index plugin in use. */
  public IndexPlugin plugin() {
    return pipeline.peek().home.plugin;
  }

  /** Why no more writes are taken, if that is so. */
  public Optional<String> fault() {
    return gate.reasonShut();
  }

  /** Whether it is a member of a cluster that takes no writes just now. */
  public boolean isFollower() {
    return proposer != null && proposer.leadership() == null;
  }

  /** What to commit under; null without a cluster. Fails on a follower. */
  public @Nullable Leadership leadership() {
    return proposer == null ? null : proposer.require(proposer.leadership());
  }

  /** Starts a tree that is built bottom-up. The caller accounts for its buffers. */
  public BulkTree.Builder newTree() {
    try (Version version = acquire()) {
      return new BulkTree.Builder(version.home);
    }
  }

  /** The same with its buffers in a reservation, which it closes. Fails if there is no room. */
  public BulkTree.Builder newTree(Reservation buffers) {
    buffers.grow(BulkTree.Builder.HEAP_BYTES);
    try {
      return newTree().holding(buffers);
    } catch (RuntimeException e) {
      buffers.close();
      throw e;
    }
  }

  /**
   * How a commit waits.
   *
   * @param checkStop may throw to refuse the commit. It is run, on any thread, only if the commit
   *     has to wait for room in the log, for an index swap or for an earlier delta.
   * @param leadership in a cluster, what {@link #leadership} gave before the commit's maker first
   *     read anything. The commit is refused if that is over.
   */
  public record Mode(
      boolean synchronous,
      boolean callerBlocks,
      Runnable checkStop,
      @Nullable Leadership leadership) {
    /** For a commit that nothing stops. */
    public Mode(boolean synchronous, boolean callerBlocks, @Nullable Leadership leadership) {
      this(synchronous, callerBlocks, () -> {}, leadership);
    }
  }

  /**
   * Commits changes, and the bulk trees that their metadata or deltas claim. {@code participant} is
   * called once nothing else can hold the commit up, since what it prepares holds plugin leases. A
   * refusal before that is thrown; any later one fails the future, which otherwise gives the
   * commit's number.
   */
  public CompletableFuture<Long> commit(
      Changes changes,
      Map<Long, BulkTree> trees,
      Supplier<@Nullable Participant> participant,
      Mode mode) {
    return commit(changes, trees, null, participant, mode);
  }

  /** The same with more trees, which are built once it is settled what they follow. */
  public CompletableFuture<Long> commit(
      Changes changes,
      Map<Long, BulkTree> trees,
      @Nullable LateTrees late,
      Supplier<@Nullable Participant> participant,
      Mode mode) {
    gate.checkOpen();
    if (proposer != null) {
      var unused = proposer.require(mode.leadership());
    }
    boolean claims = !trees.isEmpty() || late != null;
    if (!mode.callerBlocks() && (claims || checkpointer.isLogFull())) {
      // Either must wait for a checkpoint, which this caller has asked not to.
      return inBackground(mode, blocking -> commit(changes, trees, late, participant, blocking));
    }
    if (!changes.deltas().isEmpty()) {
      folder.awaitRoomFor(changes.deltas(), mode.checkStop());
    }
    checkpointer.makeRoomInLog(mode.checkStop());
    byte[] payload = ChangesFormat.encode(changes);
    Function<Map<Long, BulkTree>, Commit> prepare = claimed -> {
      Supplier<Commit> make =
          () -> new Commit(changes, payload, mode.synchronous(), participant.get());
      return proposer == null ? make.get() : proposer.upload(claimed, make, mode);
    };
    if (claims) {
      reserveIds(changes, mode);
      return commitBetweenSwaps(trees, late, prepare, mode.checkStop());
    }
    Commit commit = prepare.apply(Map.of());
    queue.submit(commit, mode.callerBlocks());
    return commit.outcome;
  }

  /** A tree's id is attached only once, so no later leader may give it out for another tree. */
  private void reserveIds(Changes changes, Mode mode) {
    if (proposer != null) {
      Changes drawn = new Changes(null, changes.sequences(), List.of());
      try {
        await(commit(drawn, Map.of(), () -> null, mode));
      } catch (BelfryException e) {
        throw e.code().equals(SqlState.OUTCOME_UNKNOWN) ? proposer.deposed() : e;
      }
    }
  }

  /** Runs a commit that has slow work to do on a thread of its own, in a mode that may block. */
  public static CompletableFuture<Long> inBackground(
      Mode mode, Function<Mode, CompletableFuture<Long>> commit) {
    Mode blocking = new Mode(mode.synchronous(), true, mode.checkStop(), mode.leadership());
    return CompletableFuture.supplyAsync(
        () -> await(commit.apply(blocking)),
        task -> threads("belfry-slow-commit").newThread(task).start());
  }

  private CompletableFuture<Long> commitBetweenSwaps(
      Map<Long, BulkTree> trees,
      @Nullable LateTrees late,
      Function<Map<Long, BulkTree>, Commit> prepare,
      Runnable checkStop) {
    while (!Uninterruptibles.tryLockUninterruptibly(
        swapLock.readLock(), Checkpointer.STOP_CHECK_INTERVAL)) {
      checkStop.run();
    }
    try {
      return late == null
          ? commitClaiming(trees, prepare)
          : commitWithLate(trees, late, prepare, checkStop);
    } finally {
      swapLock.readLock().unlock();
    }
  }

  private CompletableFuture<Long> commitWithLate(
      Map<Long, BulkTree> trees,
      LateTrees late,
      Function<Map<Long, BulkTree>, Commit> prepare,
      Runnable checkStop) {
    Map<Long, BulkTree> built = Map.of();
    pipeline.held.begin(late, checkStop);
    try {
      if (proposer != null) {
        proposer.awaitGroup();
      }
      try (Version newest = pipeline.acquireFlushed()) { // after any group that was not yet held
        built = late.build(newest);
      }
      Map<Long, BulkTree> all = new HashMap<>(trees);
      all.putAll(built);
      return commitClaiming(all, claimed -> {
        Commit commit = prepare.apply(claimed);
        commit.hasLateTrees = true;
        commit.synchronous = true; // as for all else that is added to a commit
        return commit;
      });
    } finally {
      pipeline.held.end().forEach(commit -> queue.submit(commit, false));
      built.values().forEach(BulkTree::close);
    }
  }

  /** Checkpoints the trees while nothing refers to them, and then commits the record that does. */
  private CompletableFuture<Long> commitClaiming(
      Map<Long, BulkTree> trees, Function<Map<Long, BulkTree>, Commit> prepare) {
    Commit commit = null;
    try {
      attachUnclaimed(trees);
      checkpointer.checkpoint();
      commit = prepare.apply(trees);
      queue.submit(commit, false); // a leader may hang, and this thread has locks to give back
      commit.outcome.exceptionally(failure -> null).join();
      folder.wake();
      return commit.outcome;
    } finally {
      boolean mayYetBeClaimed = commit != null && commit.isInDoubt;
      if (fault().isEmpty()
          && !mayYetBeClaimed
          && trees.keySet().stream().anyMatch(this::isUnclaimed)) {
        pipeline.amend(next -> next.abandon(trees.keySet()));
      }
    }
  }

  /** Waits for a commit's outcome, through any interrupt, and throws its failure. */
  public static <T> T await(CompletableFuture<T> outcome) {
    try {
      return outcome.join();
    } catch (CompletionException e) {
      // A group shares one failure; each caller gets a copy with its own stack.
      throw e.getCause() instanceof BelfryException failure
          ? new BelfryException(failure.code(), failure.getMessage(), failure)
          : e;
    }
  }

  private boolean isUnclaimed(long treeId) {
    return pipeline.peek().unclaimedTreeIds.contains(treeId);
  }

  private void attachUnclaimed(Map<Long, BulkTree> trees) {
    Map<Long, BulkTree> own = new HashMap<>();
    try (Version version = acquire()) {
      trees.forEach((treeId, tree) -> {
        if (tree.home == version.home) {
          tree.retain();
          own.put(treeId, tree);
        } else { // the index plugin was swapped after the tree was built
          own.put(treeId, BulkTree.copyOf(tree.tree(), version.home, () -> {}));
        }
      });
      own.values().forEach(tree -> tree.built.flush());
      pipeline.amend(next -> next.attach(own));
    } finally {
      own.values().forEach(BulkTree::close);
    }
  }

  public void checkpoint() {
    checkpointer.checkpoint();
  }

  public void compact() {
    checkpointer.compact();
  }

  /** Writes a data directory that holds the newest version and nothing of the log. */
  public void backup(Directory target, Manifest choices) {
    try (DataDirectory copy = DataDirectory.openEmpty(target);
        Version version = pipeline.acquireFlushed()) {
      OpenStore home = version.home;
      home.store.backup(
          version.snapshot, version.encodeMetadata(), home.watchdog.watch(copy.store(1)));
      LogWriter.startAfter(copy.log(), version.commitNumber(), MAX_SEGMENT_BYTES)
          .close();
      copy.update(unborn -> choices.withStore(1, home.pluginName, home.pluginOrigin));
    } catch (IOException e) {
      throw DiskErrors.failed("back up to " + target.location(), e);
    }
  }

  /**
   * Moves the data to a store of another plugin while commits go on. After a failure the old one
   * serves on. {@code progress} is told the share that is done, and may throw to cancel.
   */
  public void swapTo(IndexPlugin plugin, DoubleConsumer progress) {
    new IndexSwap(stores, pipeline, checkpointer, gate, swapLock.writeLock()).run(plugin, share -> {
      if (closing) {
        throw new BelfryException(SqlState.CLOSED, "Belfry is closing");
      }
      progress.accept(share);
    });
  }

  /** What applies to this storage the commits that a cluster has agreed on. */
  public Receiver receiver(Participant.Decoder participants) {
    return new Receiver(pipeline, checkpointer, folder, swapLock.readLock(), participants);
  }

  /** What sends and takes copies of all the data. */
  public Copier copier(Metadata.Decoder decoder) {
    return new Copier(stores, pipeline, checkpointer, swapLock.writeLock(), decoder);
  }

  /** Counters for operators, by name. */
  public Map<String, Long> statistics() {
    Map<String, Long> all = new LinkedHashMap<>();
    try (Version version = acquire()) {
      all.put("commit_number", version.commitNumber());
      all.put("commits", pipeline.commits.sum());
      all.put("commit_groups", pipeline.groups.sum());
      all.put("log_bytes", log.size());
      all.put("unfolded_deltas", (long) version.deltas.size());
      all.put("checkpoints", checkpointer.checkpoints.sum());
      all.putAll(version.home.store.statistics());
    }
    return all;
  }

  /** Finishes the accepted commits and checkpoints, so that the next start replays nothing. */
  @Override
  public void close() throws IOException {
    closing = true;
    swapLock.writeLock().lock();
    try (stores) {
      stop(folding);
      queue.close();
      if (pipeline.hung.isDone()) {
        committer.shutdown(); // its thread may be the one that hangs
      } else {
        stop(committer);
      }
      stop(maintainer);
      checkpointOnClose();
      pipeline.close();
    } finally {
      swapLock.writeLock().unlock();
    }
  }

  private void checkpointOnClose() {
    try {
      if (fault().isEmpty()) {
        checkpointer.exclusively(() -> checkpointer.checkpointIfLogExceeds(0));
      }
    } catch (BelfryException e) {
      LOG.warn("the next start will replay the log: {}", e.getMessage());
    }
  }

  private static ScheduledThreadPoolExecutor daemon(String name) {
    ScheduledThreadPoolExecutor executor = new ScheduledThreadPoolExecutor(1, threads(name));
    executor.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    return executor;
  }

  private static ThreadFactory threads(String name) {
    return new ThreadFactoryBuilder().setNameFormat(name).setDaemon(true).build();
  }

  private static void stop(ScheduledThreadPoolExecutor executor) {
    executor.shutdown();
    Uninterruptibles.awaitTerminationUninterruptibly(executor);
  }
}
