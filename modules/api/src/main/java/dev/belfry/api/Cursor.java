package dev.belfry.api;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The rows of a running scan, as they were when it started. For one thread at a time. It ends when
 * it is exhausted or closed, and at the latest with its transaction. Positions count the columns
 * that the scan selects, from 0. Moving fails with {@link SqlState#CANCELLED} if its statement is
 * cancelled or out of time, and with a {@link BelfryException} if a page cannot be read.
 */
@ProviderType
public interface Cursor extends AutoCloseable {
  /** Moves to the next row; false at the end. May wait for the disk or for workers. */
  boolean next();

  /** Whether a value of this row is NULL. */
  boolean isNull(int position);

  /** An integer value of this row, without boxing; 0 for NULL. */
  long getLong(int position);

  /** A float8 value of this row, without boxing; 0 for NULL. */
  double getDouble(int position);

  /** A value of this row; null for NULL. */
  @Nullable
  Object get(int position);

  /** A selected column's value in this row; null for NULL. */
  <T> @Nullable T get(Column<T> column);

  /** This row with all its table's columns, which stays valid after the cursor has moved. */
  Row row();

  /** Passes each remaining row to {@code action} on the calling thread, then closes. */
  default void forEach(Consumer<? super Row> action) {
    try (Cursor rows = this) {
      while (rows.next()) {
        action.accept(rows.row());
      }
    }
  }

  /** Collects the remaining rows, then closes. */
  default List<Row> toList() {
    List<Row> rows = new ArrayList<>();
    forEach(rows::add);
    return rows;
  }

  /** Stops the scan and frees its snapshot and workers. May be called again. */
  @Override
  void close();

  /** Whether other workers read the rest of its scan, as under {@link ReadView#scanInParts}. */
  default boolean isPart() {
    return false;
  }
}
