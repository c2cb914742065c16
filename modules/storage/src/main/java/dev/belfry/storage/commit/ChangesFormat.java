package dev.belfry.storage.commit;

import dev.belfry.storage.commit.Changes.SequenceValue;
import dev.belfry.storage.commit.Changes.TreeChanges;
import dev.belfry.storage.stage.Change;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * The payload of a log record. Numbers are big-endian.
 *
 * <pre>
 * payload   sequences (4), each: id (8), last (8)
 *           trees (4), each: id (8), flags (1), and either changes (4), each: change
 *                                                or the id (8) of a delta
 *           if any bytes are left, a change of the metadata
 * flags     1 holds rows, 2 is a delta, 4 which is marked
 * change    key length (2), value length or -1 for a deletion (4), key, value
 * </pre>
 */
final class ChangesFormat {
  private static final int SEQUENCE_BYTES = 16;
  private static final int TREE_HEADER_BYTES = 13;
  private static final int CHANGE_HEADER_BYTES = 6;
  private static final int DELTA_BYTES = 17;
  private static final int HOLDS_ROWS = 1;
  private static final int IS_DELTA = 2;
  private static final int MARKED = 4;
  private static final int DELETION = -1;
  private static final byte[] NO_BYTES = {};

  private ChangesFormat() {}

  static byte[] encode(Changes changes) {
    byte[] metadata = changes.metadata() == null ? NO_BYTES : changes.metadata().encode();
    ByteBuffer out = ByteBuffer.allocate(Math.addExact(sizeOfRows(changes), metadata.length));
    out.putInt(changes.sequences().size());
    for (SequenceValue sequence : changes.sequences()) {
      out.putLong(sequence.sequenceId()).putLong(sequence.last());
    }
    out.putInt(changes.trees().size() + changes.deltas().size());
    for (Delta delta : changes.deltas()) {
      int flags = IS_DELTA | (delta.holdsRows() ? HOLDS_ROWS : 0) | (delta.marked() ? MARKED : 0);
      out.putLong(delta.treeId()).put((byte) flags).putLong(delta.deltaId());
    }
    for (TreeChanges tree : changes.trees()) {
      out.putLong(tree.treeId()).put((byte) (tree.holdsRows() ? HOLDS_ROWS : 0));
      out.putInt(tree.changes().size());
      for (Change change : tree.changes()) {
        byte[] value = change.value();
        out.putChar((char) change.key().length).putInt(value == null ? DELETION : value.length);
        out.put(change.key()).put(value == null ? NO_BYTES : value);
      }
    }
    return out.put(metadata).array();
  }

  static Changes decode(byte[] payload, Metadata before) {
    ByteBuffer in = ByteBuffer.wrap(payload);
    List<SequenceValue> sequences = new ArrayList<>();
    for (int left = in.getInt(); left > 0; left--) {
      sequences.add(new SequenceValue(in.getLong(), in.getLong()));
    }
    List<TreeChanges> trees = new ArrayList<>();
    List<Delta> deltas = new ArrayList<>(0);
    for (int left = in.getInt(); left > 0; left--) {
      long treeId = in.getLong();
      int flags = in.get();
      boolean holdsRows = (flags & HOLDS_ROWS) != 0;
      if ((flags & IS_DELTA) == 0) {
        trees.add(new TreeChanges(treeId, holdsRows, decodeChanges(in)));
      } else {
        deltas.add(Delta.of(treeId, holdsRows, in.getLong(), (flags & MARKED) != 0));
      }
    }
    Metadata.Change change = in.hasRemaining() ? before.decodeChange(payload, in.position()) : null;
    return new Changes(change, sequences, trees, deltas);
  }

  private static List<Change> decodeChanges(ByteBuffer in) {
    List<Change> changes = new ArrayList<>();
    for (int left = in.getInt(); left > 0; left--) {
      int keyLength = in.getChar();
      int valueLength = in.getInt();
      byte[] key = take(in, keyLength);
      changes.add(new Change(key, valueLength == DELETION ? null : take(in, valueLength)));
    }
    return changes;
  }

  private static byte[] take(ByteBuffer in, int length) {
    byte[] bytes = new byte[length];
    in.get(bytes);
    return bytes;
  }

  private static int sizeOfRows(Changes changes) {
    long size = 2L * Integer.BYTES + (long) changes.sequences().size() * SEQUENCE_BYTES;
    size += (long) changes.deltas().size() * DELTA_BYTES;
    for (TreeChanges tree : changes.trees()) {
      size += TREE_HEADER_BYTES;
      for (Change change : tree.changes()) {
        size += CHANGE_HEADER_BYTES + change.bytes();
      }
    }
    return Math.toIntExact(size);
  }
}
