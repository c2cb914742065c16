package dev.belfry.api;

import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Adds any number of rows to one table, all or none. Its transaction takes no other call until the
 * load is finished or closed. For one thread at a time.
 *
 * <p>A small load is a series of inserts. A large one is sorted, on disk if need be, and added
 * whole. Either keeps other writers waiting only for the keys that it adds.
 */
@ProviderType
public interface Loader extends AutoCloseable {
  /**
   * Adds a row. A failure ends the load; a repeated key may be reported only by {@link #finish}.
   */
  void add(Row row);

  /** The load's one draft, which is a faster way to give it rows than an object for each. */
  Draft draft();

  /** Adds the draft as {@link #add} adds a row, and then unsets all its columns. */
  void addDraft();

  /** Makes the rows part of the transaction, and returns their number. */
  long finish();

  /** Discards the rows, unless the load was finished. */
  @Override
  void close();

  /**
   * The values of a load's next row, by their positions in the table that the load was started
   * with. A column that is not set gets its default. A setter copies what it is given. It fails as
   * {@link Column#fit} does, which changes nothing and does not end the load.
   */
  @ProviderType
  interface Draft {
    /** Sets any column; null is NULL. */
    void set(int position, @Nullable Object value);

    /** Sets an integer or numeric column. */
    void setLong(int position, long value);

    /** Sets a float8 column. */
    void setDouble(int position, double value);

    /** Sets a timestamptz column, or a timestamp column as if in UTC, to microseconds from 1970. */
    void setMicros(int position, long micros);

    /** Sets a text column. Fails with {@link SqlState#INVALID_CHARACTER} unless it is UTF-8. */
    void setUtf8(int position, byte[] bytes, int offset, int length);
  }
}
