package dev.belfry.sql.executor.rules;

import static dev.belfry.sql.syntax.Names.spelled;
import static java.util.stream.Collectors.joining;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Column;
import dev.belfry.api.Condition;
import dev.belfry.api.Cursor;
import dev.belfry.api.Index;
import dev.belfry.api.LockStrength;
import dev.belfry.api.LockWait;
import dev.belfry.api.Row;
import dev.belfry.api.Scan;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.TextContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The columns of a key in one table, and the way to the rows that have given values in them. */
final class KeyColumns {
  final Table table;
  final int[] positions;
  final List<Column<?>> columns = new ArrayList<>();
  final List<SqlType> types;

  private final RowType rowType;
  private final Index index;

  KeyColumns(List<Index> indexes, List<Integer> numbers, StatementCatalog catalog) {
    table = indexes.get(0).table();
    positions = positionsOf(numbers, table);
    numbers.forEach(number -> columns.add(table.numbered(number).orElseThrow()));
    types = Expressions.map(columns, catalog::typeOf);
    rowType = catalog.rowTypeOf(table);
    index = Collections.max(indexes, Comparator.comparingLong(this::usefulKeys));
  }

  static int[] positionsOf(List<Integer> numbers, Table table) {
    return numbers.stream()
        .mapToInt(number -> table.position(table.numbered(number).orElseThrow()))
        .toArray();
  }

  static int nullsIn(Row row, int[] positions) {
    int nulls = 0;
    for (int position : positions) {
      nulls += row.get(position) == null ? 1 : 0;
    }
    return nulls;
  }

  /** A row's values in the engine's form. */
  @Nullable
  Object[] valuesOf(Row row) {
    @Nullable Object[] values = new Object[positions.length];
    Arrays.setAll(values, i -> row.get(positions[i]));
    return values;
  }

  /** The rows with these values, of which a NULL matches NULL. */
  Scan having(@Nullable Object[] values) {
    Scan scan = Scan.of(index);
    for (int i = 0; i < values.length; i++) {
      Column<?> column = columns.get(i);
      scan = scan.where(
          values[i] == null
              ? column.isNull()
              : Condition.of(column, Condition.Operator.EQUAL, values[i]));
    }
    return scan;
  }

  boolean areEqual(Row one, Row other) {
    for (int i = 0; i < positions.length; i++) {
      SqlType type = types.get(i);
      Object first = type.fromEngine(one.get(positions[i]));
      Object second = type.fromEngine(other.get(positions[i]));
      if ((first == null || second == null)
          ? first != second
          : type.requireOrder().compare(first, second) != 0) {
        return false;
      }
    }
    return true;
  }

  /**
   * Locks a row that a scan has found, and returns its newest state unless that has another key.
   */
  Optional<Row> lockUnlessChanged(Row found, LockStrength strength, WriteTransaction transaction) {
    return transaction
        .lock(found, strength, LockWait.WAIT)
        .filter(newest -> newest.equals(found) || areEqual(found, newest));
  }

  /**
   * How many of the newest rows have these values, up to a limit. It waits for those that are being
   * deleted. Under REPEATABLE READ, one that is newer than the snapshot counts though it cannot be
   * locked.
   */
  int countNewest(
      @Nullable Object[] values, int limit, LockStrength strength, WriteTransaction transaction) {
    int seen = 0;
    int count = 0;
    try (Cursor rows = transaction.unchecked().scanNewest(having(values))) {
      for (; count < limit && rows.next(); seen++) {
        count += lockUnlessChanged(rows.row(), strength, transaction).isPresent() ? 1 : 0;
      }
      // With a snapshot, a weak lock gives a row as that has it, which may be with other values.
      return count == seen || count == limit ? count : countUnlocked(values, limit, transaction);
    } catch (BelfryException e) {
      if (!e.code().equals(SqlState.SERIALIZATION_FAILURE)
          || countUnlocked(values, limit, transaction) < limit) {
        throw e;
      }
      return limit;
    }
  }

  private int countUnlocked(@Nullable Object[] values, int limit, WriteTransaction transaction) {
    return transaction
        .unchecked()
        .scanNewest(having(values).limit(limit))
        .toList()
        .size();
  }

  /** As in {@code Key (a, b)=(1, 2)}. */
  String describe(Row row, TextContext context) {
    return columns.stream()
            .map(column -> spelled(column.name()))
            .collect(joining(", ", "Key (", ")="))
        + RowValues.describe(row, Arrays.stream(positions), rowType, context);
  }

  private long usefulKeys(Index candidate) {
    return candidate.isPartial()
        ? -1
        : candidate.keys().stream()
            .takeWhile(key -> columns.contains(key.column()))
            .count();
  }
}
