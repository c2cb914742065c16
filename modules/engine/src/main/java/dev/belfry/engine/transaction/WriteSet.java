package dev.belfry.engine.transaction;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import dev.belfry.engine.catalog.TableEntry;
import dev.belfry.spi.codec.StoredRow;
import dev.belfry.spi.codec.TableLayout;
import dev.belfry.spi.index.Tree;
import dev.belfry.storage.stage.Change;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The rows that a serializable transaction changes, as they were and as they become. Immutable. */
final class WriteSet {
  /** A transaction that writes more counts as having written all of each further table. */
  private static final long MAX_BYTES = 256 << 10;

  private static final int BYTES_PER_ROW = 96;

  /** By the id of the table's tree. */
  private final Map<Long, List<StoredRow>> rows = new HashMap<>();

  private final Set<Long> wholeTables = new HashSet<>();
  private long bytes = 4L * BYTES_PER_ROW;

  /** {@code before} is the transaction's snapshot, without its own changes. */
  WriteSet(StagedChanges pending, View before) {
    for (String name : pending.tables().keySet()) {
      TableEntry redefined = before.findTable(name);
      if (redefined != null) {
        wholeTables.add(redefined.treeId());
      }
    }
    pending.entries().forEach((tree, writes) -> {
      if (tree.kind() == StagedTree.Kind.ROWS && !wholeTables.contains(tree.id())) {
        add(tree, writes, before);
      }
    });
  }

  boolean touchesAll(long treeId) {
    return wholeTables.contains(treeId);
  }

  List<StoredRow> rowsOf(long treeId) {
    return rows.getOrDefault(treeId, List.of());
  }

  Set<Long> treeIds() {
    return Sets.union(rows.keySet(), wholeTables);
  }

  long heapBytes() {
    return bytes;
  }

  private void add(StagedTree tree, Writes writes, View before) {
    TableLayout layout = (TableLayout) requireNonNull(tree.layout());
    TableEntry table = before.findTable(layout.table().lookupName());
    if (table == null
        || table.treeId() != tree.id()
        || !writes.runs().isEmpty()
        || writes.recent().size() > MAX_BYTES / BYTES_PER_ROW) {
      wholeTables.add(tree.id());
      return;
    }
    Tree old = before.rows(table);
    List<StoredRow> versions = new ArrayList<>();
    long added = 0;
    for (Change change : writes.recent().toList()) {
      byte[] was = old.get(change.key());
      if (was != null) {
        versions.add(new StoredRow(table.layout(), change.key(), was));
      }
      byte[] becomes = change.value();
      if (becomes != null) {
        versions.add(new StoredRow(layout, change.key(), becomes));
      }
      added += 2L * BYTES_PER_ROW
          + change.key().length
          + (was == null ? 0 : was.length)
          + (becomes == null ? 0 : becomes.length);
      if (bytes + added > MAX_BYTES) {
        wholeTables.add(tree.id());
        return;
      }
    }
    bytes += added;
    rows.put(tree.id(), versions);
  }
}
