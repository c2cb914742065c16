package dev.belfry.nbtree;

import dev.belfry.spi.io.DiskErrors;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;

/**
 * What a checkpoint holds, and its format: a chain of pages, each the location of the next and then
 * data. The data is, little-endian:
 *
 * <pre>
 * version number:8  metadata length:4  metadata  trees:4
 * for each tree:  id:8  entries:8  root:4  height:4  leaves:4  pages:4  page ids:4
 *                 the location of a chunk for each whole 1,024 page ids
 *                 the location of each remaining page id
 * </pre>
 *
 * <p>A chunk is a page of locations. One that has not changed is shared with the checkpoint before.
 */
final class Catalog {
  private static final int CHUNK_IDS = Page.BYTES / Long.BYTES;
  private static final int DATA_BYTES = Page.BYTES - Long.BYTES;
  private static final int FIXED_BYTES = Long.BYTES + 2 * Integer.BYTES;
  private static final int TREE_BYTES = 2 * Long.BYTES + 5 * Integer.BYTES;

  final long versionNumber;
  final byte[] metadata;
  final List<SavedTree> trees;

  private final List<Long> chain = new ArrayList<>();

  /** A tree's state, and the location of each of its page ids. */
  static final class SavedTree {
    final long id;
    final TreeState state;
    final long[] locations;

    private final long[] chunks;

    SavedTree(long id, TreeState state, long[] locations) {
      this.id = id;
      this.state = state;
      this.locations = locations;
      chunks = new long[locations.length / CHUNK_IDS];
    }

    private int unchunked() {
      return locations.length % CHUNK_IDS;
    }

    private boolean hasSameChunk(SavedTree other, int chunk) {
      int from = chunk * CHUNK_IDS;
      int to = from + CHUNK_IDS;
      return chunk < chunks.length && Arrays.equals(locations, from, to, other.locations, from, to);
    }
  }

  Catalog(long versionNumber, byte[] metadata, List<SavedTree> trees) {
    this.versionNumber = versionNumber;
    this.metadata = metadata;
    this.trees = trees;
  }

  /**
   * Writes its pages through {@code writer}, and returns the location of the first. It shares no
   * chunk that lies at or beyond {@code slotLimit}.
   */
  long write(Catalog previous, int slotLimit, ToLongFunction<byte[]> writer) {
    Map<Long, SavedTree> before = new HashMap<>();
    previous.trees.forEach(tree -> before.put(tree.id, tree));
    byte[] page = new byte[Page.BYTES];
    int length = FIXED_BYTES + metadata.length;
    for (SavedTree tree : trees) {
      SavedTree old = before.get(tree.id);
      for (int chunk = 0; chunk < tree.chunks.length; chunk++) {
        if (old != null
            && old.hasSameChunk(tree, chunk)
            && Location.slot(old.chunks[chunk]) < slotLimit) {
          tree.chunks[chunk] = old.chunks[chunk];
        } else {
          longsOf(page).put(tree.locations, chunk * CHUNK_IDS, CHUNK_IDS);
          tree.chunks[chunk] = writer.applyAsLong(page);
        }
      }
      length += TREE_BYTES + (tree.chunks.length + tree.unchunked()) * Long.BYTES;
    }
    byte[] data = encode((length + DATA_BYTES - 1) / DATA_BYTES * DATA_BYTES);
    // Backwards, because a page holds the checksum of the next.
    long next = Location.NONE;
    for (int at = data.length - DATA_BYTES; at >= 0; at -= DATA_BYTES) {
      wrap(page).putLong(next).put(data, at, DATA_BYTES);
      next = writer.applyAsLong(page);
      chain.add(next);
    }
    return next;
  }

  private byte[] encode(int length) {
    byte[] data = new byte[length];
    ByteBuffer out = wrap(data);
    out.putLong(versionNumber).putInt(metadata.length).put(metadata).putInt(trees.size());
    for (SavedTree tree : trees) {
      TreeState state = tree.state;
      out.putLong(tree.id).putLong(state.size).putInt(state.root).putInt(state.height);
      out.putInt(state.leaves).putInt(state.pages).putInt(tree.locations.length);
      Arrays.stream(tree.chunks).forEach(out::putLong);
      Arrays.stream(tree.locations, tree.chunks.length * CHUNK_IDS, tree.locations.length)
          .forEach(out::putLong);
    }
    return data;
  }

  static Catalog read(PageFile file, long first) {
    if (first == Location.NONE) {
      throw DiskErrors.damaged(file.name(), 0, "the header names no catalog");
    }
    List<Long> chain = new ArrayList<>();
    ByteArrayOutputStream data = new ByteArrayOutputStream();
    byte[] page = new byte[Page.BYTES];
    for (long location = first; location != Location.NONE; location = wrap(page).getLong()) {
      file.read(location, page);
      data.write(page, Long.BYTES, DATA_BYTES);
      chain.add(location);
    }
    ByteBuffer in = wrap(data.toByteArray());
    long versionNumber = in.getLong();
    byte[] metadata = new byte[in.getInt()];
    in.get(metadata);
    List<SavedTree> trees = new ArrayList<>();
    for (int left = in.getInt(); left > 0; left--) {
      trees.add(readTree(file, in, page));
    }
    Catalog catalog = new Catalog(versionNumber, metadata, trees);
    catalog.chain.addAll(chain);
    return catalog;
  }

  private static SavedTree readTree(PageFile file, ByteBuffer in, byte[] page) {
    long id = in.getLong();
    TreeState state = new TreeState(0);
    state.size = in.getLong();
    state.root = in.getInt();
    state.height = in.getInt();
    state.leaves = in.getInt();
    state.pages = in.getInt();
    SavedTree tree = new SavedTree(id, state, new long[in.getInt()]);
    for (int chunk = 0; chunk < tree.chunks.length; chunk++) {
      tree.chunks[chunk] = in.getLong();
      file.read(tree.chunks[chunk], page);
      longsOf(page).get(tree.locations, chunk * CHUNK_IDS, CHUNK_IDS);
    }
    for (int pageId = tree.chunks.length * CHUNK_IDS; pageId < tree.locations.length; pageId++) {
      tree.locations[pageId] = in.getLong();
    }
    return tree;
  }

  /** The locations of the chain and the chunks. */
  LongStream ownPages() {
    return LongStream.concat(
        chain.stream().mapToLong(Long::longValue),
        trees.stream().flatMapToLong(tree -> Arrays.stream(tree.chunks)));
  }

  /** Every slot that it leads to. */
  BitSet slots() {
    BitSet slots = new BitSet();
    LongStream.concat(
            ownPages(), trees.stream().flatMapToLong(tree -> Arrays.stream(tree.locations)))
        .forEach(location -> slots.set(Location.slot(location)));
    return slots;
  }

  private static LongBuffer longsOf(byte[] page) {
    return wrap(page).asLongBuffer();
  }

  private static ByteBuffer wrap(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
