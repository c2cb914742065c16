package dev.belfry.engine.transaction;

import dev.belfry.api.Loader;
import dev.belfry.api.Reservation;
import dev.belfry.api.Row;
import dev.belfry.api.Table;
import dev.belfry.engine.catalog.TableEntry;
import dev.belfry.spi.codec.EntryBuffer;
import dev.belfry.spi.codec.StoredRow;
import dev.belfry.spi.index.Store;
import dev.belfry.storage.stage.Change;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Holds rows back until it knows how to add them. A few are inserted one by one. Many are sorted,
 * and then go through a {@link SharedLoad}, or a {@link TableRebuild} if the transaction has the
 * table to itself anyway and they are a good part of it.
 */
final class RowLoader implements Loader {
  /** Below this, the checkpoint that built trees commit with costs more than inserts do. */
  private static final int MAX_HELD_ROWS = 5_000;

  /** Folding a row in costs about as much as copying this many in a rebuild. */
  private static final int ROWS_COPIED_PER_INSERT = 16;

  /** Leaves most of a transaction's memory for index entries and locks. */
  private static final int MEMORY_SHARE = 4;

  private final Workspace workspace;
  private final RowWriter writer;
  private final RowEncoder encoder;
  private final TableEntry table;
  private final RowDraft draft;
  private final EntryBuffer drafted = new EntryBuffer(Store.MAX_KEY_BYTES);
  private final List<StoredRow> held = new ArrayList<>();
  private final Reservation heldMemory;
  private long count;
  private @Nullable RowSorter sorter;

  RowLoader(
      Workspace workspace, RowWriter writer, RowEncoder encoder, TableEntry table, Table given) {
    this.workspace = workspace;
    this.writer = writer;
    this.encoder = encoder;
    this.table = table;
    this.draft = new RowDraft(given, table.table());
    this.heldMemory = workspace.caller.reserve("a load");
  }

  @Override
  public void add(Row row) {
    add(encoder.fill(table, row));
  }

  @Override
  public Draft draft() {
    return draft;
  }

  @Override
  public void addDraft() {
    encoder.fill(table, draft.row, drafted);
    add(drafted);
  }

  private void add(EntryBuffer entry) {
    count++;
    if (sorter != null) {
      sorter.add(entry);
    } else {
      hold(entry);
    }
  }

  private void hold(EntryBuffer entry) {
    StoredRow row = new StoredRow(table.layout(), entry.key(), entry.value());
    held.add(row);
    if (!heldMemory.tryGrow(StagedChanges.costOf(new Change(row.key(), row.value())))) {
      insertHeld();
    } else if (held.size() > MAX_HELD_ROWS
        || heldMemory.bytes() > workspace.resources.budget.maxShareBytes() / MEMORY_SHARE) {
      sorter = new RowSorter(workspace, true);
      held.forEach(sorter::add);
      forgetHeld();
    }
  }

  @Override
  public long finish() {
    if (sorter == null) {
      insertHeld();
    } else if (shouldRebuild()) {
      new TableRebuild(workspace, table, table).add(sorter);
    } else {
      new SharedLoad(workspace, writer, table).insert(sorter);
    }
    return count;
  }

  /** New trees would mix the newest rows into a snapshot, and have no pass to make events in. */
  private boolean shouldRebuild() {
    return workspace.stage.pending().redefines(table.key())
        && !workspace.isBehind(table)
        && workspace.feedsOf(table) == null
        && count >= TableRebuild.rowsOf(workspace, table) / ROWS_COPIED_PER_INSERT;
  }

  @Override
  public void close() {
    forgetHeld();
    if (sorter != null) {
      sorter.close();
    }
  }

  private void insertHeld() {
    for (StoredRow row : held) {
      workspace.caller.statement().check();
      workspace.stage.spillIfFull();
      writer.replace(table, null, row);
    }
    forgetHeld();
  }

  private void forgetHeld() {
    held.clear();
    heldMemory.close();
  }
}
