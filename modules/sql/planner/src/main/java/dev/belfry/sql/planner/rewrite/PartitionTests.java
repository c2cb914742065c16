package dev.belfry.sql.planner.rewrite;

import static dev.belfry.sql.spi.type.Types.INT2;
import static dev.belfry.sql.spi.type.Types.INT4;
import static dev.belfry.sql.spi.type.Types.INT8;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ListMultimap;
import dev.belfry.api.Condition;
import dev.belfry.api.ReadTransaction;
import dev.belfry.sql.catalog.PartitionBound;
import dev.belfry.sql.catalog.PartitionMap;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.planner.bound.BoundExpression.Constant;
import dev.belfry.sql.planner.bound.BoundExpression.Parameter;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.plan.Append;
import dev.belfry.sql.planner.plan.Branch;
import dev.belfry.sql.planner.plan.ScanCondition;
import dev.belfry.sql.planner.plan.TableScan;
import dev.belfry.sql.spi.type.SqlType;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells from their bounds which partitions the scans of one plan need. */
final class PartitionTests {
  /** A table, and the parameter that its key must equal. */
  private record Pin(long parentOid, Parameter value) {}

  private final StatementCatalog catalog;
  private final Map<Long, PartitionMap> maps = new HashMap<>();

  /** What a map has beyond a value, which each of its partitions asks. */
  private final Map<List<Object>, Set<Long>> beyond = new HashMap<>();

  PartitionTests(StatementCatalog catalog) {
    this.catalog = catalog;
  }

  boolean mayHaveRows(TableScan scan) {
    for (PartitionBound bound : boundsOf(scan)) {
      PartitionMap map = mapOf(bound.parentOid());
      Variable first = scan.table().columns().get(map.position(0));
      for (ScanCondition condition : scan.conditions()) {
        if (condition.columns().equals(List.of(first))
            && !admits(map, bound.tableOid(), condition)) {
          return false;
        }
      }
    }
    return true;
  }

  /** Nothing unless all scan the partitions of one table, whose key one parameter pins. */
  Optional<Append.Pick> pickAmong(List<Branch> branches) {
    Map<Pin, ListMultimap<Long, Integer>> positions = new LinkedHashMap<>();
    for (int i = 0; i < branches.size(); i++) {
      if (!(branches.get(i).plan() instanceof TableScan scan)) {
        return Optional.empty();
      }
      for (PartitionBound bound : boundsOf(scan)) {
        PartitionMap map = mapOf(bound.parentOid());
        if (map.types().size() == 1
            && scan.pinned(scan.table().columns().get(map.position(0))).orElse(null)
                instanceof Parameter value) {
          positions
              .computeIfAbsent(new Pin(bound.parentOid(), value), any -> ArrayListMultimap.create())
              .put(bound.tableOid(), i);
        }
      }
    }
    return positions.entrySet().stream()
        .filter(one -> one.getValue().size() == branches.size())
        .findFirst()
        .map(one -> pickBy(one.getKey(), ImmutableListMultimap.copyOf(one.getValue())));
  }

  private Append.Pick pickBy(Pin pin, ImmutableListMultimap<Long, Integer> positions) {
    PartitionMap map = mapOf(pin.parentOid);
    List<Integer> all = IntStream.range(0, positions.size()).boxed().toList();
    return new Append.Pick(pin.value, given -> {
      Object value = asKey(given, pin.value.type(), map);
      return value == null ? all : positions.get(map.route(Arrays.asList(value)));
    });
  }

  /** Its own first, and then those of the tables above it. */
  private List<PartitionBound> boundsOf(TableScan scan) {
    ReadTransaction reader = catalog.reader();
    return Stream.iterate(
            PartitionBound.of(reader, reader.oidOf(scan.table().table())),
            Optional::isPresent,
            bound -> PartitionBound.of(reader, bound.orElseThrow().parentOid()))
        .map(Optional::orElseThrow)
        .toList();
  }

  private PartitionMap mapOf(long parentOid) {
    return maps.computeIfAbsent(parentOid, oid -> PartitionMap.of(oid, catalog).orElseThrow());
  }

  private boolean admits(PartitionMap map, long partition, ScanCondition condition) {
    if (condition.operands().size() != 1
        || !(condition.operands().get(0) instanceof Constant operand)
        || operand.value() == null) {
      return true;
    }
    SqlType type = condition.isList() ? operand.type().element().orElseThrow() : operand.type();
    List<?> values = condition.isList() ? (List<?>) operand.value() : List.of(operand.value());
    return values.stream().filter(Objects::nonNull).anyMatch(given -> {
      Object value = asKey(given, type, map);
      return value == null || admits(map, partition, condition.operator(), value);
    });
  }

  private boolean admits(
      PartitionMap map, long partition, Condition.Operator operator, Object value) {
    return switch (operator) {
      case EQUAL ->
        map.types().size() == 1
            ? map.route(Arrays.asList(value)) == partition
            : beyond(map, value, true, true).contains(partition)
                && beyond(map, value, false, true).contains(partition);
      case BELOW -> beyond(map, value, true, false).contains(partition);
      case AT_MOST -> beyond(map, value, true, true).contains(partition);
      case ABOVE -> beyond(map, value, false, false).contains(partition);
      case AT_LEAST -> beyond(map, value, false, true).contains(partition);
      default -> true;
    };
  }

  private Set<Long> beyond(PartitionMap map, Object value, boolean below, boolean orEqual) {
    return beyond.computeIfAbsent(
        List.of(map, value, below, orEqual), any -> Set.copyOf(map.beyond(value, below, orEqual)));
  }

  /** A number may come in a narrower type than its column's. Null for any other mix of types. */
  private static @Nullable Object asKey(Object value, SqlType type, PartitionMap map) {
    SqlType key = map.types().get(0);
    if (type.base() == key.base()) {
      return value;
    } else if (key == INT8 && (type == INT4 || type == INT2)) {
      return ((Number) value).longValue();
    }
    return key == INT4 && type == INT2 ? (Object) ((Number) value).intValue() : null;
  }
}
