package dev.belfry.storage.stage;

import static java.util.Objects.requireNonNull;

import dev.belfry.spi.index.LeafCursor;
import dev.belfry.spi.index.Tree;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Walks the leaves of a {@link LayeredTree}. A leaf here is the part of the key space that one leaf
 * of each layer share. It is named after the lowest layer's leaf that starts where it does, so its
 * id means the same to all cursors.
 */
final class LayeredCursor extends CopiedLeaf {
  /** The low bits of a leaf's id, which hold that layer's number. */
  static final int LAYER_BITS = 8;

  private static final byte[] FIRST = {};

  private final LayeredTree tree;
  private final Reader[] readers;

  /** Those with entries left to merge, the lowest layer first. */
  private final Reader[] merging;

  LayeredCursor(LayeredTree tree, Function<Tree, LeafCursor> open) {
    this.tree = tree;
    this.readers = new Reader[tree.layers.size()];
    this.merging = new Reader[readers.length];
    Arrays.setAll(readers, i -> new Reader(i, tree.layers.get(i), open));
  }

  @Override
  public void seek(byte[] key, int length) {
    for (Reader reader : readers) {
      if (!reader.placed || LeafCursor.locateBetween(reader.low, reader.high, key, length) != 0) {
        reader.leaf.seek(key, length);
        reader.moved();
      }
    }
    load();
  }

  @Override
  public void seekBefore(byte[] key, int length) {
    for (Reader reader : readers) {
      reader.leaf.seekBefore(key, length);
      reader.moved();
    }
    load();
  }

  @Override
  public void seekLast() {
    for (Reader reader : readers) {
      reader.leaf.seekLast();
      reader.moved();
    }
    load();
  }

  @Override
  public void moveTo(long id) {
    Reader starting = readers[(int) (id & ((1 << LAYER_BITS) - 1))];
    starting.leaf.moveTo(id >>> LAYER_BITS);
    starting.moved();
    byte[] start = starting.low == null ? FIRST : starting.low;
    seek(start, start.length);
  }

  /** Steps the layers back to find it, which disturbs nothing because this leaf is a copy. */
  @Override
  public long previousLeafId() {
    byte[] start = lowKey;
    if (start == null) {
      return NO_LEAF;
    }
    for (Reader reader : readers) {
      if (!reader.placed || Arrays.equals(reader.low, start)) {
        reader.leaf.seekBefore(start, start.length);
        reader.moved();
      }
    }
    Reader starting = lastToStart();
    return starting.idOf(starting.leaf.leafId());
  }

  @Override
  byte[] fetch(byte[] key) {
    return requireNonNull(tree.get(key));
  }

  @Override
  public void close() {
    for (Reader reader : readers) {
      reader.placed = false;
      reader.leaf.close();
    }
  }

  private void load() {
    Reader starting = lastToStart();
    Reader ending = readers[0];
    for (Reader reader : readers) {
      ending = compareHighKeys(reader.high, ending.high) < 0 ? reader : ending;
    }
    lowKey = starting.low;
    highKey = ending.high;
    leafId = starting.idOf(starting.leaf.leafId());
    nextLeafId = highKey == null ? NO_LEAF : ending.idOf(ending.leaf.nextLeafId());
    merge();
  }

  private Reader lastToStart() {
    Reader last = readers[0];
    for (Reader reader : readers) {
      last = Arrays.compareUnsigned(reader.low, last.low) > 0 ? reader : last;
    }
    return last;
  }

  private void merge() {
    clear();
    int left = 0;
    for (Reader reader : readers) {
      reader.entry = startIn(reader.leaf);
      reader.end = endIn(reader.leaf);
      if (reader.entry < reader.end) {
        reader.readKey();
        merging[left++] = reader;
      }
    }
    while (left > 1) {
      left = takeSmallest(left);
    }
    for (Reader last = merging[0]; left == 1 && last.entry < last.end; last.entry++) {
      take(last);
    }
  }

  /** Copies the entry with the smallest key, and returns how many readers have more. */
  private int takeSmallest(int count) {
    Reader smallest = merging[0];
    for (int i = 1; i < count; i++) {
      int order = merging[i].compareKeyTo(smallest);
      if (order == 0) {
        smallest.advance(); // a higher layer hides it
      }
      smallest = order <= 0 ? merging[i] : smallest;
    }
    take(smallest);
    smallest.advance();
    int left = 0;
    for (int i = 0; i < count; i++) {
      if (merging[i].entry < merging[i].end) {
        merging[left++] = merging[i];
      }
    }
    return left;
  }

  private void take(Reader reader) {
    int length = reader.layer.lengthOf(reader.leaf.valueLength(reader.entry));
    if (length >= 0) {
      int at = copy(reader.leaf, reader.entry, tree.marked ? Layer.markedLength(length) : length);
      if (at != NOT_COPIED) {
        reader.layer.stampAt(bytes(), at);
      }
    } else if (tree.marked) {
      copy(reader.leaf, reader.entry, 0);
    }
  }

  /** One layer's leaf, and the next of its entries to merge. */
  private static final class Reader {
    final int number;
    final Layer layer;
    final LeafCursor leaf;
    boolean placed;
    byte @Nullable [] low;
    byte @Nullable [] high;
    int entry;
    int end;

    private byte[] key = new byte[32];
    private int keyLength;

    Reader(int number, Layer layer, Function<Tree, LeafCursor> open) {
      this.number = number;
      this.layer = layer;
      this.leaf = open.apply(layer.tree());
    }

    void moved() {
      placed = true;
      low = leaf.lowKey();
      high = leaf.highKey();
    }

    long idOf(long ownLeafId) {
      return ownLeafId << LAYER_BITS | number;
    }

    void advance() {
      if (++entry < end) {
        readKey();
      }
    }

    void readKey() {
      int shared = leaf.prefixLength();
      keyLength = shared + leaf.suffixLength(entry);
      if (key.length < keyLength) {
        key = new byte[2 * keyLength];
      }
      System.arraycopy(leaf.bytes(), leaf.prefixOffset(), key, 0, shared);
      System.arraycopy(leaf.bytes(), leaf.suffixOffset(entry), key, shared, keyLength - shared);
    }

    int compareKeyTo(Reader other) {
      return Arrays.compareUnsigned(key, 0, keyLength, other.key, 0, other.keyLength);
    }
  }
}
