package dev.belfry.testkit;

import dev.belfry.spi.index.BuiltTree;
import dev.belfry.spi.index.Snapshot;
import dev.belfry.spi.index.Store;
import dev.belfry.spi.index.TreeBuilder;
import dev.belfry.spi.index.Update;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;

/** Makes the same random changes to a store and to its model. */
final class IndexWorkload {
  private static final byte[] ALPHABET = {0, 1, 'a', 'b', 0x7f, (byte) 0x80, (byte) 0xff};
  private static final int TREES = 3;

  final IndexModel model;
  final Random random;

  private final List<Long> liveTrees = new ArrayList<>();
  private final byte[] longPrefix = new byte[Store.MAX_KEY_BYTES];
  private long nextTreeId;
  private int ascending;

  IndexWorkload(long seed) {
    this(seed, new IndexModel());
  }

  /** Carries on from a version, with trees of its own. */
  IndexWorkload(long seed, IndexModel from) {
    random = new Random(seed);
    model = from.copy();
    random.nextBytes(longPrefix);
    nextTreeId = model.trees.isEmpty() ? 0 : model.trees.lastKey() + 1;
    while (liveTrees.size() < TREES) {
      liveTrees.add(nextTreeId++);
    }
  }

  /** Commits about this many changes, and now and then replaces a tree. */
  Snapshot commit(Store store, int changes) {
    if (random.nextInt(25) == 0) {
      return replaceTree(store, changes * 5);
    }
    Update update = begin(store);
    long treeId = liveTrees.get(random.nextInt(TREES));
    NavigableMap<byte[], byte[]> entries = model.tree(treeId);
    int kind = random.nextInt(8);
    byte[] start = key();
    for (int i = random.nextInt(2 * changes) + 1; i > 0; i--) {
      byte[] key = kind == 0 ? IndexContract.key(ascending++) : kind < 3 ? start : key();
      byte[] existing = entries.ceilingKey(key);
      if (kind > 0 && existing != null && (kind < 3 || random.nextInt(3) == 0)) {
        key = existing;
      }
      if (kind > 0 && kind < 4) {
        update.delete(treeId, key);
        entries.remove(key);
      } else {
        byte[] value = value();
        update.put(treeId, key, value);
        entries.put(key, value);
      }
    }
    return update.finish();
  }

  /** Drops a tree, and attaches a built one in its place. */
  Snapshot replaceTree(Store store, int size) {
    long treeId = nextTreeId++;
    NavigableMap<byte[], byte[]> entries = model.tree(treeId);
    for (int i = random.nextInt(size); i > 0; i--) {
      entries.put(key(), value());
    }
    try (BuiltTree built = build(store, entries)) {
      if (random.nextBoolean()) {
        built.flush();
      }
      long dropped = liveTrees.set(random.nextInt(TREES), treeId);
      model.tree(dropped).clear();
      Update update = begin(store);
      update.drop(dropped);
      update.attach(treeId, built);
      NavigableMap<byte[], byte[]> asBuilt = model.copy().tree(treeId);
      byte[] key = key();
      update.put(treeId, key, key);
      entries.put(key, key);
      Snapshot snapshot = update.finish();
      IndexModel.verify(built.tree(), asBuilt);
      return snapshot;
    }
  }

  static BuiltTree build(Store store, NavigableMap<byte[], byte[]> entries) {
    try (TreeBuilder builder = store.build()) {
      entries.forEach((key, value) -> add(builder, key, value));
      return builder.finish();
    }
  }

  static void add(TreeBuilder builder, byte[] key, byte[] value) {
    byte[] entry = new byte[1 + key.length + value.length];
    System.arraycopy(key, 0, entry, 1, key.length);
    System.arraycopy(value, 0, entry, 1 + key.length, value.length);
    builder.add(entry, 1, key.length, value.length);
  }

  private Update begin(Store store) {
    model.versionNumber += 1 + random.nextInt(3);
    return store.update(model.versionNumber);
  }

  /** Short keys that are often prefixes of each other, and long ones that share a long prefix. */
  private byte[] key() {
    int tail = random.nextInt(8);
    int shared = switch (random.nextInt(12)) {
      case 0 -> Store.MAX_KEY_BYTES - 7;
      case 1 -> random.nextInt(Store.MAX_KEY_BYTES - 7);
      case 2, 3, 4 -> 20;
      default -> 0;
    };
    byte[] key = Arrays.copyOf(longPrefix, shared + tail);
    for (int i = shared; i < key.length; i++) {
      key[i] = ALPHABET[random.nextInt(ALPHABET.length)];
    }
    return key;
  }

  private byte[] value() {
    int kind = random.nextInt(100);
    byte[] value = new byte[random.nextInt(kind == 0 ? 30_000 : kind < 8 ? 3000 : 60)];
    random.nextBytes(value);
    return value;
  }
}
