package dev.belfry.storage.commit;

import dev.belfry.spi.index.Tree;
import dev.belfry.storage.sort.EntrySink;
import dev.belfry.storage.sort.EntrySource;
import dev.belfry.storage.sort.TreeSource;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * Trees as they travel between members, whose index plugins may differ. Numbers are big-endian.
 *
 * <pre>
 * trees (4), each: id (8), entries, -1 (4)
 * entry: value length (4), key length (2), key, value
 * </pre>
 */
final class TreeFormat {
  private static final int END = -1;

  private TreeFormat() {}

  static void write(Map<Long, Tree> trees, DataOutputStream out) throws IOException {
    out.writeInt(trees.size());
    for (Map.Entry<Long, Tree> tree : trees.entrySet()) {
      out.writeLong(tree.getKey());
      try (EntrySource entries = new TreeSource(tree.getValue())) {
        while (entries.next()) {
          out.writeInt(entries.valueLength());
          out.writeChar(entries.keyLength());
          out.write(entries.bytes(), entries.offset(), entries.keyLength() + entries.valueLength());
        }
      }
      out.writeInt(END);
    }
  }

  /** Builds the trees, except for those to skip. The caller closes them. */
  static Map<Long, BulkTree> read(DataInputStream in, OpenStore home, Set<Long> skipped)
      throws IOException {
    Map<Long, BulkTree> trees = new HashMap<>();
    try {
      for (int left = in.readInt(); left > 0; left--) {
        long treeId = in.readLong();
        if (skipped.contains(treeId)) {
          readEntries(in, (bytes, offset, keyLength, valueLength) -> {});
          continue;
        }
        try (BulkTree.Builder builder = new BulkTree.Builder(home)) {
          readEntries(in, builder::add);
          trees.put(treeId, builder.finish());
        }
      }
      trees.values().forEach(tree -> tree.built.flush());
      return trees;
    } catch (IOException | RuntimeException | Error e) {
      trees.values().forEach(BulkTree::close);
      throw e;
    }
  }

  private static void readEntries(DataInputStream in, EntrySink sink) throws IOException {
    byte[] entry = new byte[0];
    for (int valueLength; (valueLength = in.readInt()) != END; ) {
      int keyLength = in.readChar();
      if (entry.length < keyLength + valueLength) {
        entry = new byte[keyLength + valueLength];
      }
      in.readFully(entry, 0, keyLength + valueLength);
      sink.add(entry, 0, keyLength, valueLength);
    }
  }
}
