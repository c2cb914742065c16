package dev.belfry.storage.commit;

import dev.belfry.api.Reservation;
import dev.belfry.spi.index.BuiltTree;
import dev.belfry.spi.index.Tree;
import dev.belfry.spi.index.TreeBuilder;
import dev.belfry.storage.sort.AsyncEntrySink;
import dev.belfry.storage.sort.BackgroundWorker;
import dev.belfry.storage.sort.EntrySource;
import dev.belfry.storage.sort.TreeSource;
import org.jspecify.annotations.Nullable;

/** A tree that was built bottom-up, and that only its transaction can read until it commits. */
public final class BulkTree extends RefCounted {
  final OpenStore home;
  final BuiltTree built;

  private BulkTree(OpenStore home, BuiltTree built) {
    home.retain();
    this.home = home;
    this.built = built;
  }

  /** A copy of a tree, in another store. */
  static BulkTree copyOf(Tree tree, OpenStore home, Runnable perEntry) {
    try (Builder copy = new Builder(home);
        EntrySource entries = new TreeSource(tree)) {
      while (entries.next()) {
        copy.add(entries.bytes(), entries.offset(), entries.keyLength(), entries.valueLength());
        perEntry.run();
      }
      return copy.finish();
    }
  }

  public Tree tree() {
    return built.tree();
  }

  @Override
  void free() {
    try (home) {
      built.close();
    }
  }

  /**
   * Takes entries in strictly ascending order, and builds on a second thread, so a failure may be
   * thrown by a later call. For one thread at a time.
   */
  public static final class Builder implements AutoCloseable {
    /** About what it holds while it builds. */
    public static final int HEAP_BYTES = AsyncEntrySink.HEAP_BYTES;

    /** The disk then works while the build does, and no flush of the log queues behind much. */
    private static final int BYTES_PER_FLUSH = 8 << 20;

    private final OpenStore home;
    private final TreeBuilder builder;
    private final AsyncEntrySink asyncSink;
    private final BackgroundWorker flusher = new BackgroundWorker();
    private long unflushedBytes;
    private @Nullable Reservation buffers;

    Builder(OpenStore home) {
      this.builder = home.store.build();
      this.asyncSink = new AsyncEntrySink(builder::add);
      this.home = home;
      home.retain();
    }

    Builder holding(Reservation reservation) {
      buffers = reservation;
      return this;
    }

    public void add(byte[] entry, int offset, int keyLength, int valueLength) {
      asyncSink.add(entry, offset, keyLength, valueLength);
      unflushedBytes += keyLength + valueLength;
      if (unflushedBytes >= BYTES_PER_FLUSH) {
        unflushedBytes = 0;
        if (flusher.isIdle()) {
          flusher.submit(builder::flushAhead);
        }
      }
    }

    public BulkTree finish() {
      asyncSink.drain();
      flusher.awaitAllBut(0);
      return new BulkTree(home, builder.finish());
    }

    /** Called once, finished or not. */
    @Override
    public void close() {
      try (Reservation held = buffers;
          home;
          builder;
          flusher) {
        asyncSink.close();
      }
    }
  }
}
