package dev.belfry.index.memory;

import dev.belfry.spi.index.LeafCursor;
import dev.belfry.spi.index.Tree;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads the entries under one root. */
final class MemoryTree implements Tree {
  private final Node root;
  private final Runnable checkOpen;
  private final Supplier<List<String>> checkFile;

  MemoryTree(Node root, Runnable checkOpen, Supplier<List<String>> checkFile) {
    this.root = root;
    this.checkOpen = checkOpen;
    this.checkFile = checkFile;
  }

  @Override
  public byte @Nullable [] get(byte[] key) {
    checkOpen.run();
    Node node = root;
    while (node instanceof Branch branch) {
      node = branch.children[branch.childOf(key, key.length, true)];
    }
    Leaf leaf = (Leaf) node;
    int entry = leaf.find(key);
    return entry < 0 ? null : leaf.value(entry);
  }

  @Override
  public LeafCursor cursor() {
    return new MemoryCursor(root, checkOpen);
  }

  @Override
  public long size() {
    return root.size();
  }

  @Override
  public long estimate(byte @Nullable [] low, byte @Nullable [] high) {
    return Math.max(0, (high == null ? size() : rank(high)) - (low == null ? 0 : rank(low)));
  }

  private long rank(byte[] key) {
    long below = 0;
    Node node = root;
    while (node instanceof Branch branch) {
      int child = branch.childOf(key, key.length, true);
      for (int i = 0; i < child; i++) {
        below += branch.children[i].size();
      }
      node = branch.children[child];
    }
    return below + ((Leaf) node).lowerBound(key, key.length, 0, node.count());
  }

  @Override
  public List<byte[]> splitKeys(byte @Nullable [] low, byte @Nullable [] high, int parts) {
    try (LeafCursor cursor = cursor()) {
      long first = 0;
      long last = root.leaves() - 1;
      if (low != null) {
        cursor.seek(low, low.length);
        first = cursor.leafId();
      }
      if (high != null) {
        cursor.seekBefore(high, high.length);
        last = cursor.leafId();
      }
      long leaves = last - first + 1;
      long pieces = Math.min(parts, leaves);
      List<byte[]> keys = new ArrayList<>();
      for (long piece = 1; piece < pieces; piece++) {
        cursor.moveTo(first + piece * leaves / pieces);
        keys.add(Objects.requireNonNull(cursor.lowKey()));
      }
      return keys;
    }
  }

  @Override
  public Map<String, Long> statistics() {
    long height = 1;
    for (Node node = root; node instanceof Branch branch; node = branch.children[0]) {
      height++;
    }
    return Map.of("height", height, "leaves", root.leaves(), "bytes", root.heapBytes());
  }

  @Override
  public List<String> check() {
    List<String> faults = new ArrayList<>(checkFile.get());
    try (LeafCursor cursor = cursor()) {
      for (long id = 0; id < root.leaves(); id++) {
        cursor.moveTo(id);
        for (int entry = 0; entry < cursor.count(); entry++) {
          byte[] key = cursor.key(entry);
          if (cursor.locate(key, key.length) != 0
              || (entry > 0 && Arrays.compareUnsigned(cursor.key(entry - 1), key) >= 0)) {
            faults.add("entry %d of leaf %d is out of order".formatted(entry, id));
          }
        }
      }
    }
    return faults;
  }
}
