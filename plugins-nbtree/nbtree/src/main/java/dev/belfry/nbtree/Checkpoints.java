package dev.belfry.nbtree;

import dev.belfry.api.BelfryException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Replaces a file's checkpoint, keeping every slot that a header may lead to. Thread-safe. */
final class Checkpoints {
  private final PageFile file;
  private final Header header;
  private Catalog last = new Catalog(0, new byte[0], List.of());

  Checkpoints(PageFile file) {
    this.file = file;
    header = new Header(file);
  }

  /** Reads the checkpoint, and makes sure that it is what any later crash leaves. */
  synchronized Catalog recover() {
    long first = header.read();
    commit(Catalog.read(file, first), first);
    return last;
  }

  /** Makes a catalog, whose trees' pages are written, the checkpoint. */
  void write(Catalog catalog) {
    write(catalog, Integer.MAX_VALUE);
  }

  /** The same, with none of the last catalog's pages kept at or beyond a slot. */
  synchronized void write(Catalog catalog, int slotLimit) {
    List<Long> written = new ArrayList<>();
    try {
      commit(catalog, catalog.write(last, slotLimit, page -> {
        long location = file.write(page);
        written.add(location);
        return location;
      }));
    } finally {
      written.forEach(file::release);
    }
  }

  private void commit(Catalog catalog, long first) {
    BitSet slots = catalog.slots();
    // If writing the header fails, the next open may find either checkpoint.
    file.slots.nameAlso(slots);
    header.write(first);
    file.slots.nameOnly(slots);
    last = catalog;
  }

  /** Verifies the header and the catalog in the file. */
  synchronized List<String> check() {
    try {
      byte[] page = new byte[Page.BYTES];
      last.ownPages().forEach(location -> file.read(location, page));
      return header.check();
    } catch (BelfryException e) {
      return List.of(e.getMessage());
    }
  }
}
