package dev.belfry.sql.executor.rules;

import dev.belfry.api.Index;
import dev.belfry.api.Insertion;
import dev.belfry.api.Loader;
import dev.belfry.api.Row;
import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import java.util.List;

/** Writes a table that has no rules. */
record PlainWriter(WriteTransaction transaction, Table table) implements TableWriter {
  @Override
  public Row insert(Row row) {
    return transaction.insert(row);
  }

  @Override
  public Insertion tryInsert(Row row, List<Index> arbiters, boolean locks) {
    return locks ? transaction.insertOrLock(row, arbiters) : transaction.tryInsert(row, arbiters);
  }

  @Override
  public Row update(Row locked, Row changed) {
    return transaction.update(locked, old -> changed).orElseThrow();
  }

  @Override
  public boolean delete(Row locked) {
    return transaction.delete(locked);
  }

  @Override
  public Loader load() {
    return transaction.load(table);
  }
}
