package dev.belfry.storage.commit;

import com.google.common.collect.Maps;
import dev.belfry.spi.index.Snapshot;
import dev.belfry.spi.index.Update;
import dev.belfry.spi.io.DiskErrors;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.Lock;

/**
 * Copies all the data from one member of a cluster to another. The copy becomes a new store, and
 * the old one serves until the manifest names that, so a crash leaves one or the other.
 *
 * <pre>
 * BELFRYCP, version (4), length (4), metadata, {@link TreeFormat trees}
 * </pre>
 */
public final class Copier {
  private static final long MAGIC = 0x42454c4652594350L;
  private static final int VERSION = 1;

  private final Stores stores;
  private final Pipeline pipeline;
  private final Checkpointer checkpointer;
  private final Lock noSwap;
  private final Metadata.Decoder decoder;

  Copier(
      Stores stores,
      Pipeline pipeline,
      Checkpointer checkpointer,
      Lock noSwap,
      Metadata.Decoder decoder) {
    this.stores = stores;
    this.pipeline = pipeline;
    this.checkpointer = checkpointer;
    this.noSwap = noSwap;
    this.decoder = decoder;
  }

  /** Writes the newest version, with its deltas folded in and without unclaimed trees. */
  public void write(OutputStream stream) throws IOException {
    try (Version version = pipeline.acquire()) {
      DataOutputStream out = new DataOutputStream(stream);
      out.writeLong(MAGIC);
      out.writeInt(VERSION);
      EntryFormat.writeBytes(version.metadata().encode(version.commitNumber(), Set.of()), out);
      TreeFormat.write(Maps.asMap(version.metadata().treeIds(), version::tree), out);
    }
  }

  /**
   * Replaces the data, unless the copy is no further on. No entry may be applied meanwhile.
   *
   * @param replaced ends whatever relies on seeing every commit
   */
  public void replaceBy(InputStream stream, Runnable replaced) throws IOException {
    DataInputStream in = new DataInputStream(stream);
    if (in.readLong() != MAGIC) {
      throw DiskErrors.damaged("another member's copy", 0, "it does not start as one");
    }
    int version = in.readInt();
    if (version > VERSION) {
      throw DiskErrors.newerFormat("another member's copy", version, VERSION);
    }
    byte[] metadata = EntryFormat.readBytes(in);
    noSwap.lock();
    try (OpenStore target = stores.create(pipeline.peek().home.plugin);
        Version copy = fill(target, metadata, in)) {
      if (copy.commitNumber() > pipeline.peek().commitNumber()) {
        target.watchdog.runAside(() -> target.store.checkpoint(copy.snapshot, metadata));

        checkpointer.exclusively(() -> {
          copy.retain();
          pipeline.jumpTo(copy, () -> stores.flipTo(target));
        });
        replaced.run();
      }
    } finally {
      noSwap.unlock();
    }
  }

  private Version fill(OpenStore target, byte[] metadata, DataInputStream in) throws IOException {
    Map<Long, BulkTree> trees = TreeFormat.read(in, target, Set.of());
    try {
      return target.watchdog.callAside(() -> attach(trees, target, metadata));
    } finally {
      trees.values().forEach(BulkTree::close);
    }
  }

  private Version attach(Map<Long, BulkTree> trees, OpenStore target, byte[] metadata) {
    long emptyVersion;
    try (Snapshot empty = target.store.snapshot()) {
      emptyVersion = empty.versionNumber();
    }
    Update update = target.store.update(emptyVersion + 1);
    trees.forEach((treeId, tree) -> update.attach(treeId, tree.built));
    Snapshot filled = update.finish();
    Metadata.Saved saved = decoder.decode(metadata, filled, "another member's copy");
    return new Version(target, filled, saved.commitNumber(), saved.metadata(), Set.of(), List.of());
  }
}
