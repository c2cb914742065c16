package dev.belfry.api;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.osgi.annotation.versioning.ConsumerType;

/** The calls that change a table's rows. Each does as that of {@link WriteTransaction} says. */
@ConsumerType
public interface RowWrites {
  /** See {@link WriteTransaction#insert}. */
  Row insert(Row row);

  /** See {@link WriteTransaction#tryInsert}. */
  Insertion tryInsert(Row row, List<Index> arbiters);

  /** See {@link WriteTransaction#insertOrLock}. */
  Insertion insertOrLock(Row row, List<Index> arbiters);

  /** See {@link WriteTransaction#upsert}. */
  Row upsert(Row row);

  /** See {@link WriteTransaction#update}. */
  Optional<Row> update(Row row, UnaryOperator<Row> change);

  /** See {@link WriteTransaction#delete}. */
  boolean delete(Row row);

  /** See {@link WriteTransaction#load}. */
  Loader load(Table table);

  /** See {@link WriteTransaction#truncate}. */
  void truncate(Table table);
}
