package dev.belfry.scan;

import dev.belfry.spi.codec.EntryLayout;
import dev.belfry.spi.codec.IndexLayout;
import dev.belfry.spi.codec.TableLayout;
import dev.belfry.spi.index.Tree;
import org.jspecify.annotations.Nullable;

/**
 * The trees that a scan reads, both of one version.
 *
 * @param table the table's layout
 * @param tableTree the table's rows
 * @param index a secondary index's layout; null to scan the table itself
 * @param indexTree that index's entries; the table's tree if there is no index
 */
public record ScanTarget(
    TableLayout table, Tree tableTree, @Nullable IndexLayout index, Tree indexTree) {
  /** The table itself, in the order of its primary key. */
  public static ScanTarget of(TableLayout table, Tree tree) {
    return new ScanTarget(table, tree, null, tree);
  }

  EntryLayout scannedLayout() {
    return index == null ? table : index;
  }

  Tree scannedTree() {
    return index == null ? tableTree : indexTree;
  }
}
