package dev.belfry.sql.planner.estimate;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.primitives.Ints;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Row;
import dev.belfry.api.Table;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Source.TableSource;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.StoredType;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Some rows from all over a table. Thread-safe. */
final class Sample {
  private static final int MAX_ROWS = 600;
  private static final int MAX_VALUES = 20_000;

  /** A column with a larger value is left out. */
  private static final long MAX_VALUE_BYTES = 512;

  private static final long CACHE_BYTES = Runtime.getRuntime().maxMemory() / 128;

  /** By a table's definition, which the engine replaces when it changes. */
  private static final Cache<Table, Sample> CACHE = CacheBuilder.newBuilder()
      .weakKeys()
      .concurrencyLevel(1)
      .maximumWeight(CACHE_BYTES)
      .<Table, Sample>weigher((table, sample) -> sample.heapBytes)
      .build();

  final List<@Nullable Object[]> rows;
  private final long tableRows;

  /** For each column, about how many values the whole table has; 0 if the column is left out. */
  private final double[] distinct;

  private final int heapBytes;

  private Sample(TableSource table, long tableRows, ReadTransaction transaction) {
    int width = table.allColumns().size();
    List<Row> stored =
        transaction.sample(table.table(), Math.min(MAX_ROWS, MAX_VALUES / (width + 1)));
    this.tableRows = tableRows;
    this.rows = Expressions.map(stored, row -> new Object[width]);
    this.distinct = new double[width];
    long bytes = 0;
    for (int column = 0; column < width; column++) {
      // A value of an extension's type would keep its classes loaded.
      if (table.allColumns().get(column).type() instanceof StoredType type) {
        bytes += read(stored, column, type);
      }
    }
    this.heapBytes = Ints.saturatedCast(bytes + (long) Long.BYTES * width * rows.size());
  }

  static Sample of(TableSource table, long tableRows, ReadTransaction transaction) {
    Sample known = CACHE.getIfPresent(table.table());
    if (known == null || Math.abs(known.tableRows - tableRows) > tableRows / 4) {
      known = new Sample(table, tableRows, transaction);
      CACHE.put(table.table(), known);
    }
    return known;
  }

  boolean has(int column) {
    return distinct[column] > 0;
  }

  double distinct(int column) {
    return distinct[column];
  }

  /** Returns the bytes that the values take. */
  private long read(List<Row> stored, int column, SqlType type) {
    Map<Object, Integer> counts = new TreeMap<>(type.requireOrder());
    long bytes = 0;
    for (int i = 0; i < stored.size(); i++) {
      Object value = stored.get(i).get(column);
      if (value != null && type.heapBytes(value) > MAX_VALUE_BYTES) {
        rows.forEach(row -> row[column] = null);
        return 0;
      } else if (value != null) {
        rows.get(i)[column] = value;
        counts.merge(value, 1, Integer::sum);
        bytes += type.heapBytes(value);
      }
    }
    // Haas and Stokes: the more values came just once, the more there are that did not come.
    double seen = Math.max(1, stored.size());
    double once = Collections.frequency(counts.values(), 1);
    double unseenShare = Math.max(0, 1 - seen / Math.max(1, tableRows));
    distinct[column] = Math.max(1, counts.size() / (1 - unseenShare * once / seen));
    return bytes;
  }
}
