package dev.belfry.nbtree;

import dev.belfry.api.BelfryException;
import dev.belfry.api.MemoryBudget;
import dev.belfry.api.SqlState;
import dev.belfry.nbtree.Versions.Version;
import dev.belfry.spi.index.BuiltTree;
import dev.belfry.spi.index.EntryLimits;
import dev.belfry.spi.index.Snapshot;
import dev.belfry.spi.index.Store;
import dev.belfry.spi.index.Tree;
import dev.belfry.spi.index.TreeBuilder;
import dev.belfry.spi.index.Update;
import dev.belfry.spi.io.Directory;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Ties the trees of one file to their versions, cache and checkpoints. */
final class NbtreeStore implements Store {
  /**
   * Checkpoints take turns at the two halves of a busy file, so it is only worth shortening by
   * itself once it is this many times longer than its last slot in use.
   */
  private static final int TRUNCATE_RATIO = 3;

  private final PageCache cache;
  private final PageFile file;
  private final Checkpoints checkpoints;
  private final Versions versions;
  private final int pageEntries;
  private final byte[] metadata;
  private final Tree emptyTree;
  private final PageEditor editor;
  private final TreeWriter writer;

  /** A dropped tree stays here until no snapshot has it. */
  private final Map<Long, PageTable> tables = new ConcurrentHashMap<>();

  /** Moving a page while another thread notes its location would lose it. */
  private final Object saveLock = new Object();

  private @Nullable Update openUpdate;

  /** The cache's count when the guesses were last forgotten. */
  private long framesDropped;

  NbtreeStore(PageCache cache, Checkpoints checkpoints, Catalog opened, int pageEntries) {
    this.cache = cache;
    this.checkpoints = checkpoints;
    this.pageEntries = pageEntries;
    file = cache.file;
    versions = new Versions(opened.versionNumber);
    metadata = opened.metadata;
    emptyTree = NbtreeTree.empty(cache, checkpoints);
    editor = new PageEditor(cache);
    writer = new TreeWriter(editor, pageEntries);
    opened.trees.forEach(tree -> tables.put(tree.id, PageTable.restore(tree, file.slots)));
  }

  @Override
  public Snapshot snapshot() {
    file.checkOpen();
    return new VersionSnapshot(versions.holdNewest());
  }

  @Override
  public void useMemory(MemoryBudget budget) {
    cache.useMemory(budget, this::forgetGuesses);
  }

  @Override
  public byte[] metadata() {
    return metadata.clone();
  }

  @Override
  public void ensureRoom() {
    file.checkFlushable();
    versions.collect(cache);
    try {
      cache.ensureRoom();
    } finally {
      forgetGuessesOfDroppedFrames();
    }
  }

  private void forgetGuessesOfDroppedFrames() {
    long dropped = cache.framesDropped();
    if (dropped != framesDropped) {
      framesDropped = dropped;
      forgetGuesses();
    }
  }

  private void forgetGuesses() {
    tables.values().forEach(PageTable::forgetGuesses);
  }

  @Override
  public Update update(long versionNumber) {
    file.checkOpen();
    if (openUpdate != null) {
      throw new BelfryException(
          SqlState.WRONG_STATE, "an earlier update of " + file.name() + " did not finish");
    }
    versions.collect(cache);
    openUpdate = new NextVersion(versionNumber);
    return openUpdate;
  }

  @Override
  public TreeBuilder build() {
    file.checkFlushable();
    versions.collect(cache);
    PageTable table = new PageTable(versions.newestNumber());
    return new BulkBuilder(cache, table, pageEntries, state -> new Built(table, state));
  }

  @Override
  public void checkpoint(Snapshot snapshot, byte[] metadata) {
    synchronized (saveLock) {
      file.checkFlushable();
      versions.collect(cache);
      checkpoints.write(saver(snapshot, file).save(metadata));
      if (file.sizeBytes() / Page.BYTES > (long) TRUNCATE_RATIO * file.slots.end()) {
        file.truncateIfPossible();
      }
    }
  }

  @Override
  public void compact(Snapshot snapshot, byte[] metadata) {
    synchronized (saveLock) {
      // One checkpoint frees the slots that pages then move into; the next, those they left.
      checkpoint(snapshot, metadata);
      versions.collect(cache);
      int slotLimit = file.slots.takenCount();
      if (slotLimit < file.slots.end()) {
        CheckpointWriter saver = saver(snapshot, file);
        saver.moveBelow(slotLimit, versions.newestNumber());
        checkpoints.write(saver.save(metadata), slotLimit);
      }
      file.truncate();
    }
  }

  @Override
  public void backup(Snapshot snapshot, byte[] metadata, Directory target) {
    file.checkOpen();
    try (PageFile copy = PageFile.create(target)) {
      new Checkpoints(copy).write(saver(snapshot, copy).save(metadata));
    }
  }

  @Override
  public Map<String, Long> statistics() {
    Map<String, Long> statistics = new LinkedHashMap<>();
    cache.addStatistics(statistics);
    statistics.put("held_versions", (long) versions.heldCount());
    return statistics;
  }

  @Override
  public void close() {
    // The file goes first, so that a checkpoint under way cannot save what is left of the trees.
    file.close();
    tables.values().forEach(table -> table.forEachImage(cache::discard));
    forgetGuesses();
    cache.releaseFrames();
  }

  private CheckpointWriter saver(Snapshot snapshot, PageFile target) {
    return new CheckpointWriter(
        cache, tables, ((VersionSnapshot) snapshot).heldVersion(), target, versions::newestNumber);
  }

  private Tree treeOf(PageTable table, TreeState state, long version) {
    return new NbtreeTree(new PageReader(cache, table, version), state, checkpoints);
  }

  private final class VersionSnapshot implements Snapshot {
    private final Version version;
    private volatile boolean closed;

    VersionSnapshot(Version version) {
      this.version = version;
    }

    Version heldVersion() {
      if (closed) {
        throw PageCache.snapshotClosed();
      }
      return version;
    }

    @Override
    public long versionNumber() {
      return version.versionNumber;
    }

    @Override
    public Tree tree(long treeId) {
      long number = heldVersion().number;
      PageTable table = tables.get(treeId);
      TreeState state = table == null ? null : table.state(number);
      return table == null || state == null ? emptyTree : treeOf(table, state, number);
    }

    @Override
    public synchronized void close() {
      if (!closed) {
        closed = true;
        versions.release(version);
      }
    }
  }

  private final class NextVersion implements Update {
    private final long versionNumber;
    private final long number = versions.newestNumber() + 1;

    NextVersion(long versionNumber) {
      this.versionNumber = versionNumber;
    }

    @Override
    public void put(long treeId, byte[] key, byte[] value) {
      EntryLimits.check(key.length, value.length);
      PageTable table = liveTable(treeId);
      try {
        editor.select(table != null ? table : register(treeId, new PageTable(number)), number);
        writer.put(key, value);
      } finally {
        editor.release();
      }
    }

    @Override
    public void delete(long treeId, byte[] key) {
      PageTable table = liveTable(treeId);
      if (table != null) {
        try {
          editor.select(table, number);
          writer.delete(key);
        } finally {
          editor.release();
        }
      }
    }

    @Override
    public void drop(long treeId) {
      PageTable table = liveTable(treeId);
      if (table != null) {
        editor.retire(table.pushState(new Tombstone(number)));
        editor.retire(new VersionLink(table.firstVersion) {
          @Override
          void discard(PageCache pages) {
            tables.remove(treeId);
            table.forEachImage(pages::discard);
          }
        });
      }
    }

    @Override
    public void attach(long treeId, BuiltTree tree) {
      checkCurrent();
      ((Built) tree).attach(treeId, number);
    }

    @Override
    public Snapshot finish() {
      checkCurrent();
      openUpdate = null;
      return new VersionSnapshot(versions.publish(versionNumber, editor.takeRetired()));
    }

    private @Nullable PageTable liveTable(long treeId) {
      checkCurrent();
      PageTable table = tables.get(treeId);
      return table == null || table.state(number) == null ? null : table;
    }

    private void checkCurrent() {
      if (openUpdate != this) {
        throw new IllegalStateException("the update has finished");
      }
    }
  }

  private PageTable register(long treeId, PageTable table) {
    if (tables.putIfAbsent(treeId, table) != null) {
      throw new IllegalArgumentException("tree id " + treeId + " has been used");
    }
    return table;
  }

  private final class Built implements BuiltTree {
    private final PageTable table;
    private final TreeState state;

    /** Once it is attached, the version before keeps its pages as they were built. */
    private @Nullable Version hold;

    private boolean closed;

    Built(PageTable table, TreeState state) {
      this.table = table;
      this.state = state;
    }

    synchronized void attach(long treeId, long version) {
      if (closed || hold != null) {
        throw new IllegalStateException("the built tree is closed or already attached");
      }
      register(treeId, table).pushState(state.copyFor(version));
      hold = versions.holdNewest();
    }

    @Override
    public Tree tree() {
      return treeOf(table, state, table.firstVersion);
    }

    @Override
    public void flush() {
      file.flush();
    }

    @Override
    public synchronized void close() {
      if (closed) {
        return;
      }
      closed = true;
      if (hold != null) {
        versions.release(hold);
      } else {
        BulkBuilder.discard(table, cache);
      }
    }
  }
}
