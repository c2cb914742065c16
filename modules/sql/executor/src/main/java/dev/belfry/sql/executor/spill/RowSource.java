package dev.belfry.sql.executor.spill;

import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows, each in an array that the reader must not change. */
public interface RowSource {
  /** Null at the end. */
  @Nullable
  Object @Nullable [] next();

  static RowSource of(List<@Nullable Object[]> rows) {
    Iterator<@Nullable Object[]> rest = rows.iterator();
    return () -> rest.hasNext() ? rest.next() : null;
  }
}
