package dev.belfry.engine.transaction;

import dev.belfry.api.Loader;
import dev.belfry.api.Row;
import dev.belfry.api.Table;
import dev.belfry.engine.catalog.TableEntry;
import dev.belfry.engine.feed.FeedWriter;
import dev.belfry.engine.lock.LockMode;
import dev.belfry.spi.codec.EntryBuffer;
import dev.belfry.spi.codec.StoredRow;
import dev.belfry.spi.index.Store;
import dev.belfry.storage.stage.Change;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Holds rows back until it knows whether inserting them or rebuilding the table is cheaper. It
 * takes no lock before that, because two loads that each shared the table and then wanted it
 * exclusively would deadlock.
 */
final class RowLoader implements Loader {
  /** Below this, the checkpoint that a rebuild ends with costs more than inserts do. */
  private static final int MIN_REBUILD_ROWS = 5_000;

  /** An insert costs about as much as copying this many rows in a rebuild. */
  private static final int ROWS_COPIED_PER_INSERT = 16;

  /** Leaves most of the transactions' memory for index entries, locks and other sessions. */
  private static final int BUDGET_SHARE = 16;

  private final Workspace workspace;
  private final RowWriter writer;
  private final RowEncoder encoder;
  private final TableEntry table;
  private final RowDraft draft;
  private final EntryBuffer drafted = new EntryBuffer(Store.MAX_KEY_BYTES);
  private final long maxHeldRows;
  private final List<StoredRow> held = new ArrayList<>();
  private long heldBytes;
  private long count;
  private @Nullable TableRebuild rebuild;
  private @Nullable FeedWriter feeds;

  RowLoader(Workspace workspace, RowWriter writer, RowEncoder encoder, Table definition) {
    this.workspace = workspace;
    this.writer = writer;
    this.encoder = encoder;
    try (View view = workspace.view()) {
      table = view.table(definition.name());
      draft = new RowDraft(definition, table.table());
      long existingRows = view.rows(table).estimate(null, null);
      maxHeldRows = Math.max(MIN_REBUILD_ROWS, existingRows / ROWS_COPIED_PER_INSERT);
    }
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
    if (rebuild != null) {
      rebuild.add(entry);
      if (feeds != null) {
        feeds.replaced(null, new StoredRow(table.layout(), entry.key(), entry.value()));
      }
    } else {
      hold(entry);
    }
  }

  private void hold(EntryBuffer entry) {
    StoredRow stored = new StoredRow(table.layout(), entry.key(), entry.value());
    held.add(stored);
    heldBytes += StagedChanges.costOf(new Change(stored.key(), stored.value()));
    if (held.size() <= maxHeldRows
        && heldBytes <= workspace.resources.budget.limitBytes() / BUDGET_SHARE) {
      return;
    }
    if (workspace.isBehind(table)) { // new trees would mix in rows that the snapshot must not see
      insertHeld();
    } else {
      TableEntry locked = lock(LockMode.EXCLUSIVE);
      rebuild = TableRebuild.adding(workspace, locked);
      held.forEach(rebuild::add);
      feeds = workspace.feedsOf(locked);
      for (int i = 0; feeds != null && i < held.size(); i++) {
        feeds.replaced(null, held.get(i));
      }
      held.clear();
    }
  }

  @Override
  public long finish() {
    if (rebuild != null) {
      rebuild.finish();
    } else {
      insertHeld();
    }
    return count;
  }

  @Override
  public void close() {
    if (rebuild != null) {
      rebuild.close();
    }
  }

  private void insertHeld() {
    TableEntry locked = lock(LockMode.SHARED);
    for (StoredRow row : held) {
      workspace.caller.statement().check();
      writer.replace(locked, null, row);
    }
    held.clear();
    heldBytes = 0;
  }

  private TableEntry lock(LockMode mode) {
    TableEntry locked = workspace.lockTable(table.name(), mode);
    if (locked.layout() != table.layout()) {
      throw Workspace.redefinedMeanwhile(table.name());
    }
    return locked;
  }
}
