package dev.belfry.engine.transaction;

import com.google.common.collect.Maps;
import dev.belfry.storage.commit.BulkTree;
import dev.belfry.storage.sort.EntrySink;
import dev.belfry.storage.sort.EntrySource;
import dev.belfry.storage.sort.TreeSource;
import dev.belfry.storage.stage.Change;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;

/**
 * Moves the entries that savepoints keep in the heap to disk, and back. The marks since the last
 * spill each have the entries of the one before and some more, so one journal of their differences
 * serves them all, however many they are.
 *
 * <pre>
 * key     the entry's number (8)
 * value   kind (1), tree id (8), key length (2), is a deletion (1), key, value
 * </pre>
 */
@SuppressWarnings("EnumOrdinal") // Read back only by this process.
final class MarkJournal {
  private static final int HEADER_BYTES = 12;
  private static final List<StagedTree.Kind> KINDS = List.of(StagedTree.Kind.values());

  private MarkJournal() {}

  /** Changes no mark unless it succeeds. */
  static void write(List<Mark> marks, RunWriter writer) {
    List<Mark> inHeap = marks.stream().filter(mark -> mark.pending.hasRecent()).toList();
    if (inHeap.isEmpty()) {
      return;
    }
    long[] ends = new long[inHeap.size()];
    BulkTree journal = writer.build(sink -> {
      long[] written = {0};
      for (int i = 0; i < ends.length; i++) {
        StagedChanges before = i == 0 ? StagedChanges.NOTHING : inHeap.get(i - 1).pending;
        inHeap
            .get(i)
            .pending
            .entries()
            .forEach((tree, writes) -> writes
                .recent()
                .forEachSince(
                    before.changesTo(tree).recent(),
                    change -> add(written[0]++, tree, change, sink)));
        ends[i] = written[0];
      }
    });
    for (int i = 0; i < ends.length; i++) {
      Mark mark = inHeap.get(i);
      mark.pending = mark.pending.withoutRecent();
      mark.journal = journal;
      mark.journalEntries = ends[i];
    }
  }

  /** Brings a mark's entries back into the heap, if they are not there. */
  static void read(Mark mark) {
    if (mark.journal == null) {
      return;
    }
    StagedChanges pending = mark.pending;
    Map<StagedTree, StagedTree> kept = Maps.toMap(pending.entries().keySet(), tree -> tree);
    try (EntrySource entries = new TreeSource(mark.journal.tree())) {
      for (long left = mark.journalEntries; left > 0 && entries.next(); left--) {
        ByteBuffer in = ByteBuffer.wrap(
            entries.bytes(), entries.offset() + entries.keyLength(), entries.valueLength());
        StagedTree tree = kept.get(StagedTree.of(KINDS.get(in.get()), in.getLong()));
        byte[] key = new byte[in.getChar()];
        byte[] value = in.get() != 0 ? null : new byte[in.remaining() - key.length];
        in.get(key);
        if (value != null) {
          in.get(value);
        }
        if (tree != null) { // else it was dropped before the mark
          pending = pending.with(tree, new Change(key, value));
        }
      }
    }
    mark.pending = pending;
    mark.journal = null;
  }

  private static void add(long number, StagedTree tree, Change change, EntrySink sink) {
    byte[] value = change.value();
    byte[] entry = new byte[Long.BYTES + HEADER_BYTES + change.bytes()];
    ByteBuffer out = ByteBuffer.wrap(entry).putLong(number);
    out.put((byte) tree.kind().ordinal()).putLong(tree.id()).putChar((char) change.key().length);
    out.put((byte) (value == null ? 1 : 0)).put(change.key());
    if (value != null) {
      out.put(value);
    }
    sink.add(entry, 0, Long.BYTES, entry.length - Long.BYTES);
  }
}
