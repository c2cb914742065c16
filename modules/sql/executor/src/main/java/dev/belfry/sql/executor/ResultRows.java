package dev.belfry.sql.executor;

import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows that a client gets. */
public interface ResultRows {
  ResultRows NONE = () -> null;

  /** The next row, which lasts until the next call; null at the end. */
  @Nullable
  Object @Nullable [] next();

  /** Lets go of the last row, since the next may not be asked for soon. */
  default void suspend() {}

  static ResultRows of(List<@Nullable Object[]> rows) {
    Iterator<@Nullable Object[]> rest = rows.iterator();
    return () -> rest.hasNext() ? rest.next() : null;
  }
}
