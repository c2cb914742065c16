package dev.belfry.sql.executor.live;

/**
 * A row as its receiver gets it. Those that it cannot tell apart are equal. Immutable, and free of
 * the classes of extensions.
 */
public interface ResultRow {

  /** About how much heap it takes. */
  long heapBytes();
}
