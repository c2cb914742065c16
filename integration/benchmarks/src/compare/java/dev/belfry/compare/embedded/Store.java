package dev.belfry.compare.embedded;

/**
 * A contender's fastest way to do each job. It has a table of {@link Rows} that is loaded and read,
 * and another that commits add to. Only {@link #commit} is called by many threads.
 */
interface Store extends AutoCloseable {
  /** Adds the keys from 0 to below {@code rows} in order, and returns once they are durable. */
  void load(int rows) throws Exception;

  /** Looks up each key in one snapshot, and returns the {@link Rows#digest} of what it finds. */
  long get(long[] keys) throws Exception;

  /** The same for ascending keys. */
  default long getSorted(long[] keys) throws Exception {
    return get(keys);
  }

  /** The sum of the first column, on one thread. */
  long scan() throws Exception;

  /** Adds a row to the second table, and returns once it is durable. */
  void commit(long key) throws Exception;

  /** The sum of the second table's first column. */
  long scanCommitted() throws Exception;

  @Override
  void close();
}
