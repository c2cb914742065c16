package dev.belfry.sql.planner.rewrite;

import static dev.belfry.sql.spi.type.Types.INT8;

import dev.belfry.api.Condition;
import dev.belfry.api.ReadTransaction;
import dev.belfry.sql.catalog.PartitionBound;
import dev.belfry.sql.catalog.PartitionMap;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.planner.bound.BoundExpression.Constant;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.plan.Append;
import dev.belfry.sql.planner.plan.Branch;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.ScanCondition;
import dev.belfry.sql.planner.plan.TableScan;
import dev.belfry.sql.spi.type.SqlType;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Leaves out the partitions whose bounds rule out what their scans ask for in constants. */
final class PrunePartitions implements Rule {
  @Override
  public Optional<Plan> apply(Plan step, StatementCatalog catalog) {
    if (!(step instanceof Append append)) {
      return Optional.empty();
    }
    Map<Long, PartitionMap> maps = new HashMap<>();
    List<Branch> kept = append.branches().stream()
        .filter(branch ->
            !(branch.plan() instanceof TableScan scan) || mayHaveRows(scan, maps, catalog))
        .toList();
    kept = kept.isEmpty() ? append.branches().subList(0, 1) : kept;
    if (kept.size() == 1 && kept.get(0).columns().equals(append.outputs())) {
      return Optional.of(kept.get(0).plan()); // whose indexes can then serve a join or an order
    }
    return kept.size() == append.branches().size()
        ? Optional.empty()
        : Optional.of(new Append(kept, append.outputs()));
  }

  private static boolean mayHaveRows(
      TableScan scan, Map<Long, PartitionMap> maps, StatementCatalog catalog) {
    ReadTransaction reader = catalog.reader();
    PartitionBound bound =
        PartitionBound.of(reader, reader.oidOf(scan.table().table())).orElse(null);
    for (; bound != null; bound = PartitionBound.of(reader, bound.parentOid()).orElse(null)) {
      PartitionMap map = maps.computeIfAbsent(
          bound.parentOid(), oid -> PartitionMap.of(oid, catalog).orElseThrow());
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

  private static boolean admits(PartitionMap map, long partition, ScanCondition condition) {
    SqlType key = map.types().get(0);
    if (condition.operands().size() != 1
        || !(condition.operands().get(0) instanceof Constant operand)
        || operand.value() == null) {
      return true;
    }
    SqlType type = condition.isList() ? operand.type().element().orElseThrow() : operand.type();
    List<?> values = condition.isList() ? (List<?>) operand.value() : List.of(operand.value());
    return values.stream().filter(Objects::nonNull).anyMatch(given -> {
      Object value = type.base() == key.base() ? given : widened(given, key);
      return value == null || admits(map, partition, condition.operator(), value);
    });
  }

  private static boolean admits(
      PartitionMap map, long partition, Condition.Operator operator, Object value) {
    return switch (operator) {
      case EQUAL ->
        map.types().size() == 1
            ? map.route(Arrays.asList(value)) == partition
            : map.beyond(value, true, true).contains(partition)
                && map.beyond(value, false, true).contains(partition);
      case BELOW -> map.beyond(value, true, false).contains(partition);
      case AT_MOST -> map.beyond(value, true, true).contains(partition);
      case ABOVE -> map.beyond(value, false, false).contains(partition);
      case AT_LEAST -> map.beyond(value, false, true).contains(partition);
      default -> true;
    };
  }

  /** A plain number is an integer, whatever its column is. Null for any other mix of types. */
  private static @Nullable Object widened(Object value, SqlType key) {
    return key == INT8 && value instanceof Integer number ? (Object) number.longValue() : null;
  }
}
