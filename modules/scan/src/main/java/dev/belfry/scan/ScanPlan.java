package dev.belfry.scan;

import dev.belfry.api.Column;
import dev.belfry.api.Row;
import dev.belfry.api.Scan;
import dev.belfry.api.Table;
import dev.belfry.spi.codec.EntryLayout;
import dev.belfry.spi.codec.Field;
import dev.belfry.spi.index.Tree;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Which part of a scan ensures each of its conditions. Immutable, and shared by its workers. */
final class ScanPlan {
  final ScanTarget target;
  final Scan scan;

  /** The odometer's columns: the key's, up to the last that is restricted. */
  final KeySet[] keySets;

  /** Whether each target of the odometer is a whole key, and so matches one entry at most. */
  final boolean targetsAreKeys;

  /** Where row comparisons confine the scan to. */
  final KeyRange range;

  final boolean isEmpty;

  /** Tests on the scanned entries. */
  final List<RowTest> entryTests = new ArrayList<>();

  /** Tests on the rows fetched for those of a secondary index. */
  final List<RowTest> rowTests = new ArrayList<>();

  final @Nullable Predicate<Row> filter;

  /** Whether rows are fetched, because a secondary index lacks a column that is needed. */
  final boolean visitsTable;

  /** Fails on a column that the table lacks, or an operand of the wrong type. */
  ScanPlan(ScanTarget target, Scan scan, List<? extends Column<?>> output) {
    this.target = target;
    this.scan = scan;
    Table table = target.table().table();
    EntryLayout layout = target.scannedLayout();
    Restrictions restrictions = new Restrictions(scan.conditions(), table, position -> {
      int part = layout.keyPartOf(position);
      return part < 0 ? Restrictions.plainOrder(table, position) : layout.keyPart(part);
    });
    keySets = takeKeySets(layout, restrictions);
    targetsAreKeys = keySets.length == layout.keyPartCount()
        && !target.table().hasRowId()
        && keySets[keySets.length - 1].isList;
    range = rangeOf(restrictions.comparisons(), layout, keySets);
    isEmpty = restrictions.isContradictory() || range.isEmpty() || scan.maxRows() == 0;
    if (!isEmpty) {
      for (RowTest test : restrictions.remainingTests()) {
        (test.isCoveredBy(layout) ? entryTests : rowTests).add(test);
      }
    }
    filter = scan.rowFilter().orElse(null);
    boolean covered = rowTests.isEmpty() && filter == null;
    for (int i = 0; covered && target.index() != null && i < output.size(); i++) {
      covered = layout.covers(table.position(output.get(i)));
    }
    visitsTable = target.index() != null && !covered;
  }

  /** The tree whose entries the batches hold when they leave a worker. */
  Tree outputTree() {
    return visitsTable ? target.tableTree() : target.scannedTree();
  }

  /** The reader, in those batches, of a column that was named as output. */
  Field outputField(Column<?> column) {
    EntryLayout layout = visitsTable ? target.table() : target.scannedLayout();
    return layout.field(target.table().table().position(column));
  }

  /** Whether any key could match, lists and row comparisons taken together. */
  boolean canMatch() {
    return !isEmpty && new Walker(this).confine(null, null);
  }

  /** The keys from the first that could match to the last. */
  KeyRange hull() {
    return range.intersect(Odometer.nearEnd(keySets, false), Odometer.nearEnd(keySets, true));
  }

  /**
   * The primary key that ends a secondary index's key is sought only directly after lists. To skip
   * up to it would take a probe for every distinct key of the index.
   */
  private static KeySet[] takeKeySets(EntryLayout layout, Restrictions restrictions) {
    KeySet[] sets = new KeySet[layout.keyPartCount()];
    int ownParts = layout.index().keys().size();
    int used = 0;
    boolean onlyLists = true;
    for (int part = 0; part < sets.length && (part < ownParts || onlyLists); part++) {
      KeySet set = restrictions.take(layout.keyPosition(part));
      sets[part] = set == null ? KeySet.all(layout.keyPart(part)) : set;
      used = set == null ? used : part + 1;
      onlyLists &= sets[part].isList;
    }
    return used == sets.length ? sets : Arrays.copyOf(sets, used);
  }

  private static KeyRange rangeOf(
      List<RowComparison> comparisons, EntryLayout layout, KeySet[] sets) {
    KeyRange range = KeyRange.ALL;
    for (RowComparison comparison : comparisons) {
      KeyBound prefix = new KeyBound();
      for (int part = 0; part < sets.length; part++) {
        range = comparison.narrow(range, layout, part, prefix.toArray());
        if (!sets[part].isSingle()) {
          break;
        }
        prefix.append(sets[part].points[0]);
      }
    }
    return range;
  }
}
