package dev.belfry.sql.executor.rules;

import dev.belfry.api.Index;
import dev.belfry.api.Insertion;
import dev.belfry.api.Loader;
import dev.belfry.api.Row;
import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.syntax.WriteKind;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One statement's writes to one table. A BEFORE trigger may have any of them left undone. */
public interface TableWriter {
  /**
   * Fires the triggers that come before a statement. The caller ends that with
   * {@link StatementRules#finish}.
   *
   * @param writes what the statement may do
   * @param assigned the positions of the columns that its updates name
   */
  static TableWriter open(Table table, Set<WriteKind> writes, BitSet assigned, Frame frame) {
    WriteTransaction transaction = frame.transaction();
    return transaction.hasRules(table)
        ? StatementRules.of(frame).open(table, writes, assigned).routing()
        : new PlainWriter(transaction, table);
  }

  /** Returns the row as it is stored; null if it was left out. */
  @Nullable
  Row insert(Row row);

  /**
   * With {@code locks}, a row that stands in the way is locked. Null if the new one was left out.
   */
  @Nullable
  Insertion tryInsert(Row row, List<Index> arbiters, boolean locks);

  /** Returns the row's new state; null if it was left as it is. */
  @Nullable
  Row update(Row locked, Row changed);

  boolean delete(Row locked);

  /** Inserts many rows. Until that has finished, the transaction may refuse other calls. */
  Loader load();
}
