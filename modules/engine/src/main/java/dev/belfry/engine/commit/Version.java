package dev.belfry.engine.commit;

import dev.belfry.engine.catalog.Catalog;
import dev.belfry.engine.catalog.CatalogFormat;
import dev.belfry.engine.catalog.CatalogFormat.Saved;
import dev.belfry.engine.catalog.ChannelEntry;
import dev.belfry.engine.retain.ChannelTree;
import dev.belfry.spi.index.Snapshot;
import dev.belfry.spi.index.Tree;

/** All definitions and rows as of one commit, unchanging for as long as it is held. Thread-safe. */
public final class Version extends Shared {
  final OpenStore home;
  final Snapshot snapshot;
  private final long commitNumber;
  private final Catalog catalog;

  Version(OpenStore home, Snapshot snapshot, long commitNumber, Catalog catalog) {
    home.retain();
    this.home = home;
    this.snapshot = snapshot;
    this.commitNumber = commitNumber;
    this.catalog = catalog;
  }

  public long commitNumber() {
    return commitNumber;
  }

  public Catalog catalog() {
    return catalog;
  }

  public Tree tree(long treeId) {
    return snapshot.tree(treeId);
  }

  public ChannelTree channel(ChannelEntry channel) {
    return new ChannelTree(channel.name(), tree(channel.id()));
  }

  /** What a checkpoint or a backup of this version stores beside the trees. */
  byte[] metadata() {
    return CatalogFormat.encode(new Saved(commitNumber, catalog));
  }

  @Override
  void free() {
    try (home) {
      snapshot.close();
    }
  }
}
