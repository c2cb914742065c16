package dev.belfry.engine.session;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Cursor;
import dev.belfry.api.DeferredWork;
import dev.belfry.api.Index;
import dev.belfry.api.Insertion;
import dev.belfry.api.Loader;
import dev.belfry.api.Row;
import dev.belfry.api.Scan;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import dev.belfry.api.UncheckedWrites;
import dev.belfry.api.WriteTransaction;
import dev.belfry.engine.transaction.DefinitionWriter;
import dev.belfry.engine.transaction.JoinedChanges;
import dev.belfry.engine.transaction.SavedRows;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A transaction's writes, for the enforcer of its tables' rules. */
final class EngineUncheckedWrites implements UncheckedWrites {
  private final EngineWriteTransaction transaction;

  @Nullable
  DeferredWork deferred;

  EngineUncheckedWrites(EngineWriteTransaction transaction) {
    this.transaction = transaction;
  }

  @Override
  public Row insert(Row row) {
    return transaction.write(rows -> rows.insert(row));
  }

  @Override
  public Insertion tryInsert(Row row, List<Index> arbiters) {
    return transaction.write(rows -> rows.tryInsert(row, arbiters, false));
  }

  @Override
  public Insertion insertOrLock(Row row, List<Index> arbiters) {
    return transaction.write(rows -> rows.tryInsert(row, arbiters, true));
  }

  @Override
  public Row upsert(Row row) {
    return transaction.write(rows -> rows.upsert(row));
  }

  @Override
  public Optional<Row> update(Row row, UnaryOperator<Row> change) {
    return transaction.write(rows -> rows.update(row, change));
  }

  @Override
  public boolean delete(Row row) {
    return transaction.write(rows -> rows.delete(row));
  }

  @Override
  public void noteMoved(Row deleted) {
    var unused = transaction.write(rows -> rows.noteMoved(deleted));
  }

  @Override
  public Loader load(Table table) {
    return transaction.write(rows -> transaction.startLoad(() -> rows.load(table)));
  }

  @Override
  public void truncate(Table table) {
    transaction.write(rows -> {
      new DefinitionWriter(transaction.workspace()).truncate(table);
      return table;
    });
  }

  @Override
  public Row withDefaults(Row row) {
    return transaction.evenWhileLoading(
        () -> transaction.read(reader -> transaction.rowWriter().withDefaults(row)));
  }

  @Override
  public Cursor scanNewest(Scan scan) {
    return transaction.read(reader -> reader.scanNewest(scan));
  }

  @Override
  public void lockKey(Index index, Row row) {
    transaction.write(rows -> {
      rows.lockKey(index, row);
      return row;
    });
  }

  @Override
  public byte[] save(Row row) {
    return SavedRows.save(row);
  }

  @Override
  public Row restore(Table table, byte[] saved) {
    return transaction.read(reader -> SavedRows.restore(reader.table(table.lookupName()), saved));
  }

  @Override
  public void checkStatement() {
    transaction.session.statement().check();
  }

  @Override
  public void join(WriteTransaction other) {
    if (!(other instanceof EngineWriteTransaction joined)
        || joined.notificationsIfUsed() != null
        || joined.unchecked().deferred().isPresent()) {
      throw new BelfryException(
          SqlState.WRONG_STATE,
          "a transaction with notifications or deferred work cannot be joined");
    }
    JoinedChanges changes =
        joined.read(reader -> JoinedChanges.of(joined.workspace(), this::checkStatement));
    transaction.read(reader -> {
      transaction.workspace().join(changes);
      return changes;
    });
  }

  @Override
  public Optional<DeferredWork> deferred() {
    return Optional.ofNullable(deferred);
  }

  @Override
  public void defer(DeferredWork work) {
    deferred = work;
  }
}
