package dev.belfry.nbtree;

import dev.belfry.nbtree.Catalog.SavedTree;
import dev.belfry.nbtree.Versions.Version;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;

/** Writes the pages of a held version to a file, beside updates and readers. For one thread. */
final class CheckpointWriter {
  private final PageCache cache;
  private final Map<Long, PageTable> tables;
  private final Version version;
  private final PageFile target;
  private final PageBatch batch;
  private final FlushPacer pacer;
  private final byte[] page = new byte[Page.BYTES];

  CheckpointWriter(
      PageCache cache,
      Map<Long, PageTable> tables,
      Version version,
      PageFile target,
      LongSupplier newestVersion) {
    this.cache = cache;
    this.tables = tables;
    this.version = version;
    this.target = target;
    batch = new PageBatch(target);
    pacer = new FlushPacer(target::flush, newestVersion);
  }

  /**
   * Gives a location in the target to each page, and returns their catalog. In the store's own file
   * that takes a write only for pages that have none.
   */
  Catalog save(byte[] metadata) {
    List<SavedTree> trees = new ArrayList<>();
    tables.forEach((id, table) -> {
      TreeState state = table.state(version.number);
      if (state != null) {
        trees.add(new SavedTree(id, state, save(table)));
      }
    });
    batch.write();
    return new Catalog(version.versionNumber, metadata.clone(), trees);
  }

  /** The location of each page id, which is complete once the batch is written. */
  private long[] save(PageTable table) {
    int limit = table.idLimit();
    while (table.find(limit - 1, version.number) == null) {
      limit--;
    }
    long[] locations = new long[limit];
    boolean own = target == cache.file;
    Arrays.setAll(locations, pageId -> {
      Image image = own ? table.find(pageId, version.number) : null;
      return image == null ? Location.NONE : image.location;
    });
    for (int id = 0; id < limit; id++) {
      int pageId = id;
      Image image = locations[id] == Location.NONE ? table.find(id, version.number) : null;
      if (image != null
          && !add(image, location -> {
            locations[pageId] = location;
            if (own) {
              cache.relocate(image, location);
            }
          })) {
        throw PageCache.snapshotClosed();
      }
    }
    return locations;
  }

  /** Moves the images of all versions up to {@code newest} out of the slots from a limit on. */
  void moveBelow(int slotLimit, long newest) {
    for (PageTable table : tables.values()) {
      table.forEachImage(image -> {
        if (image.version <= newest && Location.slot(image.location) >= slotLimit) {
          add(image, location -> cache.relocate(image, location));
        }
      });
    }
    batch.write();
  }

  /** Queues a copy of an image; false if it has been discarded. */
  private boolean add(Image image, LongConsumer owner) {
    if (!cache.copy(image, page)) {
      return false;
    }
    batch.add(page, owner);
    pacer.pageWritten();
    return true;
  }
}
