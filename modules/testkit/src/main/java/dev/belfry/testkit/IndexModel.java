package dev.belfry.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.spi.index.LeafCursor;
import dev.belfry.spi.index.Snapshot;
import dev.belfry.spi.index.Tree;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What one version of a store should hold, as plain sorted maps. */
final class IndexModel {
  private static final int SOUGHT_KEYS = 40;
  final NavigableMap<Long, NavigableMap<byte[], byte[]>> trees = new TreeMap<>();
  long versionNumber;

  NavigableMap<byte[], byte[]> tree(long treeId) {
    return trees.computeIfAbsent(treeId, id -> new TreeMap<>(Arrays::compareUnsigned));
  }

  IndexModel copy() {
    IndexModel copy = new IndexModel();
    copy.versionNumber = versionNumber;
    trees.forEach((id, entries) -> copy.tree(id).putAll(entries));
    return copy;
  }

  /** Compares all entries, and exercises each way of finding them. */
  void verify(Snapshot snapshot) {
    assertThat(snapshot.versionNumber()).isEqualTo(versionNumber);
    trees.forEach((id, entries) -> verify(snapshot.tree(id), entries));
  }

  /** Verifies, and also asks each tree to check itself. */
  void verifyAndCheck(Snapshot snapshot) {
    verify(snapshot);
    trees.keySet().forEach(id -> assertThat(snapshot.tree(id).check()).isEmpty());
  }

  static void verify(Tree tree, NavigableMap<byte[], byte[]> expected) {
    assertThat(tree.size()).isEqualTo(expected.size());
    Iterator<Map.Entry<byte[], byte[]>> entries = expected.entrySet().iterator();
    List<byte[]> boundaries = new ArrayList<>();
    try (LeafCursor leaf = tree.cursor();
        LeafCursor probe = tree.cursor()) {
      long previous = LeafCursor.NO_LEAF;
      byte[] low = null;
      leaf.seek(new byte[0], 0);
      while (true) {
        require(leaf.previousLeafId() == previous, "left link", low);
        require(Arrays.equals(leaf.lowKey(), low), "low key", low);
        if (low != null) {
          boundaries.add(low);
          probe.seek(low, low.length);
          require(probe.leafId() == leaf.leafId(), "seek", low);
          probe.seekBefore(low, low.length);
          require(probe.leafId() == previous, "seekBefore", low);
          require(probe.locate(low, low.length) > 0, "locate at the high key", low);
        }
        verifyValueOffsets(leaf);
        for (int entry = 0; entry < leaf.count(); entry++) {
          require(entries.hasNext(), "extra entry", leaf.key(entry));
          verifyEntry(tree, leaf, entry, entries.next());
        }
        low = leaf.highKey();
        previous = leaf.leafId();
        require((low == null) == (leaf.nextLeafId() == LeafCursor.NO_LEAF), "right link", low);
        if (low == null) {
          break;
        }
        leaf.moveTo(leaf.nextLeafId());
      }
      probe.seekLast();
      require(probe.leafId() == previous, "seekLast", null);
      verifyFindAll(probe, expected);
    }
    require(!entries.hasNext(), "missing entries", null);
    assertThat(tree.statistics()).containsEntry("leaves", boundaries.size() + 1L);
    for (byte[] cut : tree.splitKeys(null, null, 5)) {
      require(boundaries.removeIf(key -> Arrays.equals(key, cut)), "split key", cut);
    }
  }

  private static void verifyValueOffsets(LeafCursor leaf) {
    int first = leaf.count() / 3;
    int[] offsets = new int[leaf.count() - first];
    leaf.valueOffsets(first, offsets.length, offsets);
    for (int i = 0; i < offsets.length; i++) {
      require(
          Math.max(-1, offsets[i]) == Math.max(-1, leaf.valueOffset(first + i)),
          "valueOffsets",
          leaf.key(first + i));
    }
  }

  /** Looks for some keys and their successors, which are mostly absent, in no order. */
  private static void verifyFindAll(LeafCursor leaf, NavigableMap<byte[], byte[]> expected) {
    List<byte[]> sought = new ArrayList<>(List.of(new byte[0]));
    int stride = 1 + expected.size() / SOUGHT_KEYS;
    int passed = 0;
    for (byte[] key : expected.keySet()) {
      if (passed++ % stride == 0) {
        Collections.addAll(sought, key, Arrays.copyOf(key, key.length + 1));
      }
    }
    Collections.shuffle(sought, new Random(sought.size()));
    byte[][] keys = sought.toArray(byte[][]::new);
    Iterator<byte[]> present =
        Arrays.stream(keys).skip(1).filter(expected::containsKey).iterator();
    leaf.findAll(
        keys,
        1,
        keys.length,
        entry -> require(
            present.hasNext() && Arrays.equals(leaf.key(entry), present.next()),
            "findAll",
            leaf.key(entry)));
    require(!present.hasNext(), "findAll, which missed a key", null);
  }

  private static void verifyEntry(
      Tree tree, LeafCursor leaf, int entry, Map.Entry<byte[], byte[]> expected) {
    byte[] key = expected.getKey();
    byte[] value = expected.getValue();
    require(Arrays.equals(leaf.key(entry), key), "key", key);
    require(Arrays.equals(leaf.value(entry), value), "value", key);
    require(leaf.valueLength(entry) == value.length, "value length", key);
    int at = leaf.valueOffset(entry);
    require(
        at < 0 || Arrays.equals(leaf.bytes(), at, at + value.length, value, 0, value.length),
        "value in place",
        key);
    int lastStart = Math.max(at, Math.max(leaf.suffixOffset(entry), leaf.prefixOffset()));
    require(lastStart + Long.BYTES <= leaf.bytes().length, "padding", key);
    require(leaf.locate(key, key.length) == 0, "locate", key);
    require(leaf.lowerBound(key, key.length, 0, leaf.count()) == entry, "lowerBound", key);
    byte[] successor = Arrays.copyOf(key, key.length + 1);
    require(
        leaf.lowerBound(successor, successor.length, entry, leaf.count()) == entry + 1,
        "lowerBound of an absent key",
        key);
    require(Objects.deepEquals(tree.get(key), value), "get", key);
  }

  /** Cheaper than an assertion object for each entry. */
  private static void require(boolean holds, String what, byte @Nullable [] key) {
    if (!holds) {
      throw new AssertionError(
          "wrong " + what + (key == null ? "" : " at " + HexFormat.of().formatHex(key)));
    }
  }
}
