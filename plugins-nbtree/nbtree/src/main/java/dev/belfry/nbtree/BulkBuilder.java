package dev.belfry.nbtree;

import dev.belfry.spi.index.BuiltTree;
import dev.belfry.spi.index.EntryLimits;
import dev.belfry.spi.index.TreeBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** Builds a tree of full pages from the leaves up, straight into the file and past the cache. */
final class BulkBuilder implements TreeBuilder, Overflow.Sink {
  /** A level gathers this much before it makes pages, so that an entry costs just one copy. */
  private static final int GATHER_BYTES = 8 * Page.BYTES;

  private final PageCache cache;
  private final PageTable table;
  private final TreeState state;
  private final int pageEntries;
  private final Function<TreeState, BuiltTree> result;
  private final PageBatch batch;
  private final byte[] page = new byte[Page.BYTES];
  private final List<Level> levels = new ArrayList<>();
  private final Level leaves;
  private boolean ended;

  BulkBuilder(
      PageCache cache, PageTable table, int pageEntries, Function<TreeState, BuiltTree> result) {
    this.cache = cache;
    this.table = table;
    this.pageEntries = pageEntries;
    this.result = result;
    state = new TreeState(table.firstVersion);
    batch = new PageBatch(cache.file);
    leaves = level(0);
  }

  @Override
  public void add(byte[] bytes, int offset, int keyLength, int valueLength) {
    checkNotEnded();
    EntryLimits.check(keyLength, valueLength);
    if (!leaves.run.endsBelow(bytes, offset, keyLength)) {
      throw new IllegalArgumentException("the keys of a build must be strictly ascending");
    }
    if (Overflow.isNeeded(keyLength, valueLength)) {
      int valueAt = offset + keyLength;
      byte[] reference = Overflow.write(this, page, bytes, valueAt, valueLength);
      leaves.run.add(Arrays.copyOfRange(bytes, offset, valueAt), reference, true);
    } else {
      leaves.run.add(bytes, offset, keyLength, valueLength, false);
    }
    state.size++;
    leaves.writeIfGathered();
  }

  @Override
  public void flushAhead() {
    cache.file.flush();
  }

  @Override
  public BuiltTree finish() {
    checkNotEnded();
    for (int height = 1; ; height++) {
      Level level = level(height - 1);
      int from = level.writeFullPages();
      level.writePage(from, level.run.count());
      if (level.written == 1) {
        state.root = level.previousId;
        state.height = height;
        break;
      }
    }
    state.leaves = leaves.written;
    batch.write();
    ended = true;
    return result.apply(state);
  }

  @Override
  public void close() {
    if (!ended) {
      ended = true;
      discard(table, cache);
    }
  }

  /** Frees a build's pages, and gives back the space at once, since it may have filled the disk. */
  static void discard(PageTable table, PageCache cache) {
    table.forEachImage(cache::discard);
    cache.file.truncateIfPossible();
  }

  @Override
  public int newPageId() {
    state.pages++;
    return table.newPageId();
  }

  @Override
  public void store(int pageId, byte[] bytes) {
    batch.add(bytes, location -> table.push(pageId, new Image(table.firstVersion, location)));
  }

  private void checkNotEnded() {
    if (ended) {
      throw new IllegalStateException("the build has ended");
    }
  }

  private Level level(int level) {
    if (level == levels.size()) {
      levels.add(new Level(level));
    }
    return levels.get(level);
  }

  /** The entries of one level that are not yet in a page. */
  private final class Level {
    final Run run = new Run(pageEntries);
    int previousId = Page.NONE;
    int written;

    private int nextId = Page.NONE;
    private int gatherUpTo = GATHER_BYTES;

    Level(int level) {
      run.clear(level);
    }

    void writeIfGathered() {
      if (run.weight(run.count()) >= gatherUpTo) {
        run.dropBefore(writeFullPages());
        gatherUpTo = run.weight(run.count()) + GATHER_BYTES;
      }
    }

    /** Writes every page but the last, and returns where that one starts. */
    int writeFullPages() {
      int from = 0;
      while (!run.fits(from, run.count())) {
        int to = run.fullPageEnd(from, run.count());
        writePage(from, to);
        from = to;
      }
      return from;
    }

    void writePage(int from, int to) {
      int pageId = nextId == Page.NONE ? newPageId() : nextId;
      nextId = to < run.count() ? newPageId() : Page.NONE;
      run.write(from, to, page);
      if (run.level() == 0) {
        Page.setLeft(page, previousId);
        Page.setRight(page, nextId);
      }
      store(pageId, page);
      previousId = pageId;
      written++;
      Level parent = level(run.level() + 1);
      parent.run.addChild(run.boundary(from), pageId, run.leaves(from, to));
      parent.writeIfGathered();
    }
  }
}
