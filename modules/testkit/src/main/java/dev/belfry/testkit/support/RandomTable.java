package dev.belfry.testkit.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Column;
import dev.belfry.api.Condition;
import dev.belfry.api.Condition.Operator;
import dev.belfry.api.Cursor;
import dev.belfry.api.Index;
import dev.belfry.api.Scan;
import dev.belfry.api.Settings;
import dev.belfry.api.SortKey;
import dev.belfry.api.Table;
import dev.belfry.api.Type;
import dev.belfry.testkit.support.Domain.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.NullUnmarked;

/**
 * A random table and index, random scans of them, and the oracle: a plain filter over a sorted list
 * (K15). A row is an array of values, null for NULL. Column 0 is a serial number.
 */
@NullUnmarked
public final class RandomTable {
  private static final List<Type> PLAIN_TYPES =
      List.copyOf(EnumSet.complementOf(EnumSet.of(Type.CUSTOM)));

  private static final List<Operator> COMPARISONS =
      List.of(Operator.EQUAL, Operator.BELOW, Operator.AT_MOST, Operator.ABOVE, Operator.AT_LEAST);

  /** A scan, and what it should pass. */
  public record Query(Scan scan, Predicate<Value[]> passes, String text) {
    Query and(Condition condition, Predicate<Value[]> test) {
      return new Query(
          scan.where(condition),
          passes.and(test),
          text + " " + condition.columns() + condition.operator()
              + Arrays.deepToString(condition.operands().toArray()));
    }
  }

  public final Table table;
  public final Index index;

  private final Random random;
  private final List<Domain> domains = new ArrayList<>();
  private int serial;

  public RandomTable(Random random) {
    this.random = random;
    List<Column<?>> columns = new ArrayList<>(List.of(Column.int4("id").notNull()));
    for (int i = 2 + random.nextInt(4); i > 0; i--) {
      Column<?> column = Column.of("c" + columns.size(), pick(PLAIN_TYPES));
      columns.add(random.nextInt(3) == 0 ? column.notNull() : column);
    }
    columns.forEach(column -> domains.add(Domain.of(column.type())));
    Column<?> id = columns.get(0);
    List<List<Column<?>>> keys = List.of(
        List.of(),
        List.of(id),
        List.of(columns.get(1), id),
        List.of(columns.get(1), columns.get(2), id));
    table = Table.builder("t").columns(columns).primaryKey(pick(keys)).build();
    Index.Builder builder = Index.builder("i", table);
    for (Column<?> column : someColumns(1 + random.nextInt(3))) {
      SortKey key = random.nextBoolean() ? column.asc() : column.desc();
      builder.key(random.nextBoolean() ? key.nullsFirst() : key.nullsLast());
    }
    index = builder
        .include(someColumns(random.nextInt(3)).toArray(Column<?>[]::new))
        .build();
  }

  public static Settings tinySizes(Random random) {
    return Settings.of(Map.of(
        "belfry.memory_leaf_entries",
            String.valueOf(2 + random.nextInt(random.nextBoolean() ? 4 : 60)),
        "belfry.nbtree_page_entries",
            String.valueOf(4 + random.nextInt(random.nextBoolean() ? 4 : 60)),
        "belfry.scan_queue_leaves", String.valueOf(1 + random.nextInt(3)),
        "belfry.scan_threads", String.valueOf(1 + random.nextInt(4))));
  }

  public Value[] newRow() {
    Value[] row = new Value[domains.size()];
    for (int position = 1; position < row.length; position++) {
      boolean isNull = table.columns().get(position).isNullable() && random.nextInt(6) == 0;
      row[position] = isNull ? null : domains.get(position).storable(random);
    }
    row[0] = new Value(serial + 21, serial++); // as ranked in the domain of int4
    return row;
  }

  public static Object[] objects(Value[] row) {
    return Stream.of(row).map(value -> value == null ? null : value.object()).toArray();
  }

  public Query newQuery() {
    Index scanned = random.nextInt(4) == 0 ? table.primaryIndex() : index;
    Scan scan = Scan.of(scanned).select(someColumns(1 + random.nextInt(3)));
    scan = random.nextBoolean() ? scan.backward() : scan;
    scan = random.nextInt(6) == 0 ? scan.limit(random.nextInt(20)) : scan;
    scan = random.nextInt(4) == 0 ? scan.unordered() : scan;
    scan = scan.parallel(random.nextBoolean() ? 1 : 1 + random.nextInt(8));
    Query query = new Query(
        scan,
        row -> true,
        "%s; %s backward=%s workers=%d"
            .formatted(table, scanned, scan.isBackward(), scan.workers()));
    List<Column<?>> key =
        sortKeys(scanned).stream().<Column<?>>map(SortKey::column).toList();
    for (int i = random.nextInt(4); i > 0; i--) {
      List<Column<?>> columns = key.isEmpty() || random.nextInt(4) == 0 ? someColumns(3) : key;
      int first = random.nextInt(columns.size());
      query = random.nextInt(6) == 0
          ? compareRows(
              query,
              columns.subList(first, Math.min(columns.size(), first + 2 + random.nextInt(2))))
          : restrict(query, columns.get(first));
    }
    if (random.nextInt(10) == 0) {
      return new Query(
          query.scan.filter(row -> (int) row.get(0) % 3 > 0),
          query.passes.and(row -> (int) row[0].object() % 3 > 0),
          query.text + " filtered");
    }
    return query;
  }

  /** The rows that pass, in the scan's order, whatever its limit. */
  public List<Value[]> matches(Query query, List<Value[]> rows) {
    Comparator<Value[]> order = Comparator.comparingInt(unused -> 0);
    for (SortKey key : sortKeys(query.scan.index())) {
      Comparator<Value> values = Comparator.comparingInt(Value::rank);
      values = key.isDescending() ? values.reversed() : values;
      int position = table.position(key.column());
      order = order.thenComparing(
          row -> row[position],
          key.isNullsFirst() ? Comparator.nullsFirst(values) : Comparator.nullsLast(values));
    }
    order = order.thenComparingInt(row -> row[0].rank());
    return rows.stream()
        .filter(query.passes)
        .sorted(query.scan.isBackward() ? order.reversed() : order)
        .toList();
  }

  /** Reads a cursor to its end, by every accessor, and compares it with the oracle. */
  public void verify(Query query, List<Value[]> rows, Cursor cursor, String context) {
    Scan scan = query.scan;
    List<String> expected = new ArrayList<>();
    for (Value[] row : matches(query, rows)) {
      Object[] all = objects(row);
      Object[] selected =
          scan.columns().stream().map(column -> all[table.position(column)]).toArray();
      expected.add(Arrays.deepToString(selected) + Arrays.deepToString(all));
    }
    List<String> actual = new ArrayList<>();
    while (cursor.next()) {
      Object[] selected = IntStream.range(0, scan.columns().size())
          .mapToObj(position -> read(cursor, position, scan.columns().get(position)))
          .toArray();
      Object[] all =
          IntStream.range(0, domains.size()).mapToObj(cursor.row()::get).toArray();
      actual.add(Arrays.deepToString(selected) + Arrays.deepToString(all));
    }
    int size = (int) Math.min(expected.size(), scan.maxRows());
    if (scan.isOrdered()) {
      assertThat(actual).as("%s: %s", context, query.text).isEqualTo(expected.subList(0, size));
    } else {
      assertThat(actual.stream().collect(Collectors.toSet()))
          .as("%s: %s", context, query.text)
          .hasSize(size)
          .hasSameSizeAs(actual)
          .allMatch(expected.stream().collect(Collectors.toSet())::contains);
    }
  }

  public List<Column<?>> someColumns(int count) {
    List<Column<?>> columns = new ArrayList<>(table.columns());
    Collections.shuffle(columns, random);
    return columns.subList(0, count);
  }

  private static Object read(Cursor cursor, int position, Column<?> column) {
    if (cursor.isNull(position)) {
      return cursor.get(position);
    }
    return switch (column.type()) {
      case INT2, INT4, INT8 -> Long.valueOf(cursor.getLong(position));
      case FLOAT8 -> Double.valueOf(cursor.getDouble(position));
      default -> cursor.get(column);
    };
  }

  private List<SortKey> sortKeys(Index scanned) {
    return scanned.isPrimary()
        ? scanned.keys()
        : Stream.concat(scanned.keys().stream(), table.primaryIndex().keys().stream())
            .toList();
  }

  private Query restrict(Query query, Column<?> column) {
    int at = table.position(column);
    int kind = random.nextInt(12);
    if (kind == 0) {
      return query.and(column.isNull(), row -> row[at] == null);
    }
    if (kind == 1) {
      return query.and(column.isNotNull(), row -> row[at] != null);
    }
    if (kind < 4 && (column.type() == Type.TEXT || column.type() == Type.BYTEA)) {
      Object prefix = domains.get(at).storable(random).object();
      return query.and(
          Condition.of(column, Operator.STARTS_WITH, prefix),
          row -> row[at] != null && text(row[at].object()).startsWith(text(prefix)));
    }
    Operator operator = kind < 8 ? Operator.EQUAL : pick(COMPARISONS);
    int most = operator != Operator.EQUAL ? 2 : column.type() == Type.INT4 ? 200 : 8;
    Value[] operands = Stream.generate(() -> operand(at))
        .limit(random.nextInt(3) == 0 ? 1 : 1 + random.nextInt(most))
        .toArray(Value[]::new);
    return query.and(
        Condition.any(column, operator, Arrays.asList(objects(operands))),
        row -> row[at] != null
            && Stream.of(operands)
                .anyMatch(operand ->
                    operand != null && holds(operator, row[at].rank() - operand.rank())));
  }

  private Query compareRows(Query query, List<Column<?>> columns) {
    int[] positions = columns.stream().mapToInt(table::position).toArray();
    Value[] operands = IntStream.of(positions).mapToObj(this::operand).toArray(Value[]::new);
    Operator operator = pick(COMPARISONS);
    return query.and(Condition.row(columns, operator, Arrays.asList(objects(operands))), row -> {
      int order = 0;
      for (int i = 0; i < positions.length && order == 0; i++) {
        if (row[positions[i]] == null || operands[i] == null) {
          return false;
        }
        order = row[positions[i]].rank() - operands[i].rank();
      }
      return holds(operator, order);
    });
  }

  private Value operand(int position) {
    return random.nextInt(25) == 0 ? null : domains.get(position).operand(random);
  }

  private static String text(Object value) {
    return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : (String) value;
  }

  private static boolean holds(Operator operator, int order) {
    return switch (operator) {
      case BELOW -> order < 0;
      case AT_MOST -> order <= 0;
      case ABOVE -> order > 0;
      case AT_LEAST -> order >= 0;
      default -> order == 0;
    };
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
