package dev.belfry.index.memory;

import dev.belfry.api.BelfryException;
import dev.belfry.spi.io.Directory;
import dev.belfry.spi.io.DiskErrors;
import dev.belfry.spi.io.DiskFile;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The file that holds a checkpoint. Its {@link Blocks} carry, big-endian:
 *
 * <pre>
 * version number:8  metadata length:4  metadata  trees:4
 * for each tree:   id:8  entries:8
 * for each entry:  key length:2  value length:4  key  value
 * </pre>
 */
final class CheckpointFile {
  private static final String NAME = "trees";
  private static final String UNFINISHED_NAME = "trees.new";

  private CheckpointFile() {}

  static void write(Directory directory, Checkpoint checkpoint) {
    try {
      try (DiskFile file = directory.create(UNFINISHED_NAME)) {
        try (DataOutputStream out = new DataOutputStream(new Blocks.Output(file))) {
          writeTrees(checkpoint, out);
        }
        file.flush();
      }
      directory.rename(UNFINISHED_NAME, NAME);
      directory.flush();
    } catch (IOException e) {
      try {
        directory.delete(UNFINISHED_NAME);
      } catch (IOException alsoFailed) {
        e.addSuppressed(alsoFailed);
      }
      throw DiskErrors.failed("write a checkpoint in " + directory.location(), e);
    }
  }

  static Checkpoint read(Directory directory, TreeEditor shape) {
    try (DiskFile file = directory.open(NAME)) {
      DataInputStream in = new DataInputStream(new Blocks.Input(file));
      long versionNumber = in.readLong();
      byte[] metadata = in.readNBytes(in.readInt());
      Map<Long, Node> roots = new HashMap<>();
      for (int trees = in.readInt(); trees > 0; trees--) {
        roots.put(in.readLong(), readTree(in, shape));
      }
      file.flush();
      directory.flush();
      return new Checkpoint(new Version(versionNumber, roots), metadata);
    } catch (IOException e) {
      throw DiskErrors.failed("open the index in " + directory.location(), e);
    }
  }

  /** Verifies every checksum, and returns the first fault. */
  static List<String> check(Directory directory) {
    try (DiskFile file = directory.open(NAME)) {
      new Blocks.Input(file).transferTo(OutputStream.nullOutputStream());
      return List.of();
    } catch (IOException e) {
      return List.of(
          DiskErrors.failed("read the index in " + directory.location(), e).getMessage());
    } catch (BelfryException e) {
      return List.of(e.getMessage());
    }
  }

  private static void writeTrees(Checkpoint checkpoint, DataOutputStream out) throws IOException {
    out.writeLong(checkpoint.version.versionNumber());
    out.writeInt(checkpoint.metadata.length);
    out.write(checkpoint.metadata);
    out.writeInt(checkpoint.version.roots().size());
    for (Map.Entry<Long, Node> tree : checkpoint.version.roots().entrySet()) {
      out.writeLong(tree.getKey());
      out.writeLong(tree.getValue().size());
      writeEntries(tree.getValue(), out);
    }
  }

  private static void writeEntries(Node node, DataOutputStream out) throws IOException {
    if (node instanceof Branch branch) {
      for (Node child : branch.children) {
        writeEntries(child, out);
      }
      return;
    }
    Leaf leaf = (Leaf) node;
    for (int entry = 0; entry < leaf.count(); entry++) {
      int start = leaf.keyStart(entry);
      out.writeShort(leaf.keyEnd(entry) - start);
      out.writeInt(leaf.valueLength(entry));
      out.write(leaf.bytes, start, leaf.keyStart(entry + 1) - start);
      byte[] large = leaf.largeValue(entry);
      if (large != null) {
        out.write(large);
      }
    }
  }

  private static Node readTree(DataInputStream in, TreeEditor shape) throws IOException {
    Loader loader = new Loader(shape);
    byte[] entry = new byte[TreeEditor.LEAF_BYTES];
    for (long left = in.readLong(); left > 0; left--) {
      int keyLength = in.readUnsignedShort();
      int valueLength = in.readInt();
      if (entry.length < keyLength + valueLength) {
        entry = new byte[keyLength + valueLength];
      }
      in.readFully(entry, 0, keyLength + valueLength);
      loader.add(entry, 0, keyLength, valueLength);
    }
    return loader.finish();
  }
}
