package dev.belfry.engine.transaction;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Index;
import dev.belfry.api.SqlState;
import dev.belfry.engine.catalog.IndexEntry;
import dev.belfry.engine.catalog.TableEntry;
import dev.belfry.spi.codec.EntryBuffer;
import dev.belfry.storage.sort.Sorter;

/**
 * Builds the private trees through which a {@link SnapshotView} reads its rows in an order that the
 * snapshot does not have: that of a new index or a new primary key. They are never committed.
 *
 * <p>One is made from what the transaction sees, its own writes included. Laying those writes over
 * it once more changes nothing, and a rollback past them discards it too.
 */
final class StandIns {
  private final Workspace workspace;

  StandIns(Workspace workspace) {
    this.workspace = workspace;
  }

  /** The snapshot's rows may break a uniqueness that was demanded later, so none is checked. */
  void buildIndex(View view, Index definition) {
    TreeFiller filler = new TreeFiller(workspace);
    try (Sorter sorter = workspace.newSorter()) {
      TableEntry table = view.table(definition.table().lookupName());
      IndexEntry index = table.index(definition.name());
      filler.collectEntries(view.rows(table), index.layout(), sorter);
      workspace.stage.addStandIn(index.treeId(), filler.build(sorter.sorted(), entry -> {}));
    }
  }

  /** Gives {@code after} the rows that the transaction sees in {@code before}. */
  void buildRows(TableEntry before, TableEntry after, RowEncoder encoder) {
    try (View view = workspace.view();
        Sorter sorter = workspace.newSorter()) {
      encoder.convert(
          view.rows(before),
          before,
          after,
          (EntryBuffer row) -> sorter.add(row.bytes(), 0, row.keyLength(), row.valueLength()));
      RepeatFinder repeats = new RepeatFinder(after.layout());
      workspace.stage.addStandIn(
          after.treeId(), new TreeFiller(workspace).build(sorter.sorted(), repeats::refuseRepeat));
    } catch (BelfryException e) {
      boolean unfit = e.code().equals(SqlState.UNIQUE_VIOLATION)
          || e.code().equals(SqlState.NOT_NULL_VIOLATION);
      throw unfit ? outdated(after, e) : e;
    }
  }

  private static BelfryException outdated(TableEntry table, BelfryException cause) {
    return new BelfryException(
        SqlState.SERIALIZATION_FAILURE,
        ("the rows of table \"%s\" in this transaction's snapshot do not fit its new definition:"
                + " %s. Roll back, then retry.")
            .formatted(table.name(), cause.getMessage()),
        cause);
  }
}
