package dev.belfry.api;

import org.osgi.annotation.versioning.ProviderType;

/**
 * Adds any number of rows to one table, all or none. Its transaction takes no other call until the
 * load is finished or closed. For one thread at a time.
 *
 * <p>A small load is a series of inserts. A large one locks the table against other writers, sorts
 * on disk and builds the table's trees anew, so no limit on a transaction's size applies.
 */
@ProviderType
public interface Loader extends AutoCloseable {
  /**
   * Adds a row. A failure ends the load; a repeated key may be reported only by {@link #finish}.
   */
  void add(Row row);

  /** Makes the rows part of the transaction, and returns their number. */
  long finish();

  /** Discards the rows, unless the load was finished. */
  @Override
  void close();
}
