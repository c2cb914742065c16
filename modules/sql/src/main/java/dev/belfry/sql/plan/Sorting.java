package dev.belfry.sql.plan;

import dev.belfry.sql.expression.Expr;
import dev.belfry.sql.expression.Frame;
import dev.belfry.sql.expression.Ordering;
import dev.belfry.sql.expression.Values;
import dev.belfry.sql.plan.Source.ColumnOrder;
import dev.belfry.sql.syntax.Statement.Order;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** ORDER BY, in memory. With a limit it holds at most twice that many rows. */
final class Sorting {
  private static final int MIN_BATCH_ROWS = 256;

  private final List<Expr> keys;
  private final List<Order> orders;
  private final Comparator<@Nullable Object[]> order;

  @SuppressWarnings("ArrayRecordComponent") // entries are sorted, never compared for equality
  private record Entry(@Nullable Object[] keys, Values row, long bytes) {}

  Sorting(List<Expr> keys, List<Order> orders) {
    this.keys = keys;
    this.orders = orders;
    List<Comparator<@Nullable Object[]>> columns = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      columns.add(Ordering.of(
          i, keys.get(i).type(), orders.get(i).descending(), orders.get(i).nullsFirst()));
    }
    this.order = inTurn(columns);
  }

  /** An order under which rows of these values are equal just when SQL groups them together. */
  static Comparator<@Nullable Object[]> anyOrderOf(List<Expr> values) {
    List<Comparator<@Nullable Object[]>> columns = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      columns.add(Ordering.of(i, values.get(i).type(), false, false));
    }
    return inTurn(columns);
  }

  boolean isNeeded() {
    return !keys.isEmpty();
  }

  /** The order as one of plain columns; none if it is anything else. */
  List<ColumnOrder> asColumns() {
    List<ColumnOrder> columns = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      if (keys.get(i).position() < 0) {
        return List.of();
      }
      Order one = orders.get(i);
      columns.add(new ColumnOrder(keys.get(i).position(), one.descending(), one.nullsFirst()));
    }
    return columns;
  }

  /**
   * The first {@code wanted} rows in order.
   *
   * @param positions those to copy out of each row; null if rows stay valid as they are
   */
  Rows apply(Rows input, Frame frame, long wanted, int @Nullable [] positions) {
    WorkMemory memory = new WorkMemory("the sort", frame);
    List<Entry> entries = new ArrayList<>();
    try (input) {
      for (Values row = input.next(); row != null; row = input.next()) {
        Entry entry = entryOf(row, Expr.evaluateAll(keys, frame.at(row)), positions);
        memory.take(entry.bytes());
        entries.add(entry);
        if (entries.size() >= MIN_BATCH_ROWS && entries.size() / 2 > wanted) {
          sort(entries);
          List<Entry> beyond = entries.subList((int) wanted, entries.size());
          memory.take(-beyond.stream().mapToLong(Entry::bytes).sum());
          beyond.clear();
        }
      }
    }
    sort(entries);
    return Rows.of(entries.stream().map(Entry::row).toList());
  }

  private void sort(List<Entry> entries) {
    entries.sort((first, second) -> order.compare(first.keys(), second.keys()));
  }

  private static Entry entryOf(Values row, @Nullable Object[] keys, int @Nullable [] positions) {
    if (positions == null) {
      long rowBytes = row instanceof TableRow whole ? WorkMemory.sizeOf(whole.row()) : 0;
      return new Entry(keys, row, 2 * WorkMemory.sizeOf(keys) + rowBytes);
    }
    @Nullable
    Object[] copy = new Object[positions.length == 0 ? 0 : positions[positions.length - 1] + 1];
    for (int position : positions) {
      copy[position] = row.get(position);
    }
    return new Entry(keys, Values.of(copy), WorkMemory.sizeOf(keys) + WorkMemory.sizeOf(copy));
  }

  private static Comparator<@Nullable Object[]> inTurn(
      List<Comparator<@Nullable Object[]>> columns) {
    return (first, second) -> {
      int sign = 0;
      for (int i = 0; i < columns.size() && sign == 0; i++) {
        sign = columns.get(i).compare(first, second);
      }
      return sign;
    };
  }
}
