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
 *           trees (4), each: id (8), holds rows (1), changes (4), each: change
 *           if any bytes are left, a change of the metadata
 * change    key length (2), value length or -1 for a deletion (4), key, value
 * </pre>
 */
final class ChangesFormat {
  private static final int SEQUENCE_BYTES = 16;
  private static final int TREE_HEADER_BYTES = 13;
  private static final int CHANGE_HEADER_BYTES = 6;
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
    out.putInt(changes.trees().size());
    for (TreeChanges tree : changes.trees()) {
      out.putLong(tree.treeId()).put((byte) (tree.holdsRows() ? 1 : 0));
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
    for (int left = in.getInt(); left > 0; left--) {
      trees.add(new TreeChanges(in.getLong(), in.get() != 0, decodeChanges(in)));
    }
    Metadata.Change change = in.hasRemaining() ? before.decodeChange(payload, in.position()) : null;
    return new Changes(change, sequences, trees);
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
    for (TreeChanges tree : changes.trees()) {
      size += TREE_HEADER_BYTES;
      for (Change change : tree.changes()) {
        size += CHANGE_HEADER_BYTES + change.bytes();
      }
    }
    return Math.toIntExact(size);
  }
}
