package dev.belfry.engine.commit;

import dev.belfry.engine.sort.EntrySource;
import dev.belfry.engine.sort.TreeSource;
import dev.belfry.spi.index.BuiltTree;
import dev.belfry.spi.index.Tree;
import dev.belfry.spi.index.TreeBuilder;

/** A tree that was built bottom-up, and that only its transaction can read until it commits. */
public final class BulkTree extends Shared {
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

  /** Takes entries in strictly ascending order. For one thread. */
  public static final class Builder implements AutoCloseable {
    private final OpenStore home;
    private final TreeBuilder builder;

    Builder(OpenStore home) {
      this.builder = home.store.build();
      this.home = home;
      home.retain();
    }

    public void add(byte[] entry, int offset, int keyLength, int valueLength) {
      builder.add(entry, offset, keyLength, valueLength);
    }

    public BulkTree finish() {
      return new BulkTree(home, builder.finish());
    }

    /** Called once, finished or not. */
    @Override
    public void close() {
      try (home) {
        builder.close();
      }
    }
  }
}
