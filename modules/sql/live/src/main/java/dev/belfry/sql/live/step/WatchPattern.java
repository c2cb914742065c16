package dev.belfry.sql.live.step;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Column;
import dev.belfry.api.Condition;
import dev.belfry.api.ReadTransaction;
import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Call;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Source.TableSource;
import dev.belfry.sql.planner.plan.IndexScan;
import dev.belfry.sql.planner.plan.KeyLookup;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.Plans;
import dev.belfry.sql.planner.plan.ScanCondition;
import dev.belfry.sql.planner.plan.TableScan;
import dev.belfry.sql.spi.Volatility;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** The equalities of one read of a table, which a subscription's values make {@link Watch}es of. */
record WatchPattern(long tableOid, List<Equality> equalities) {

  /** Beyond this, a list's column is left out of the index. */
  private static final int MAX_WATCHES = 1000;

  private static final ImmutableSet<SqlType> INTEGERS =
      ImmutableSet.of(Types.INT2, Types.INT4, Types.INT8);

  /** With {@code isList}, the operand is an array of the values that the column may have. */
  record Equality(int position, Column<?> column, SqlType type, Evaluator operand, boolean isList) {

    /** As the engine gives them. NULL equals nothing. */
    List<Object> values(Frame frame) {
      Object given = operand.evaluate(frame);
      Stream<?> all =
          given == null ? Stream.empty() : isList ? ((List<?>) given).stream() : Stream.of(given);
      return all.filter(Objects::nonNull)
          .map(value -> requireNonNull(type.toEngine(value, column)))
          .toList();
    }
  }

  /** Those of every read in a logical or physical plan, and in its subqueries. */
  static List<WatchPattern> in(Plan plan, ReadTransaction reader) {
    List<WatchPattern> found = new ArrayList<>();
    Plans.forEachStep(plan, step -> {
      if (step instanceof TableScan scan) {
        found.add(of(scan, reader));
      } else if (step instanceof IndexScan scan) {
        found.add(of(scan.scan(), reader));
      } else if (step instanceof KeyLookup lookup) {
        found.add(of(lookup, reader));
      }
    });
    return found;
  }

  void addTo(Set<Watch> watches, Frame frame) {
    List<Integer> positions = new ArrayList<>();
    List<List<Object>> choices = new ArrayList<>();
    long combinations = 1;
    for (Equality equality : equalities) {
      try {
        List<Object> values = equality.values(frame);
        if (combinations * values.size() <= MAX_WATCHES) {
          combinations *= values.size();
          positions.add(equality.position);
          choices.add(values);
        }
      } catch (BelfryException e) {
        // The query fails on it too, if it ever comes to this read.
      }
    }
    Lists.cartesianProduct(choices)
        .forEach(values -> watches.add(Watch.of(tableOid, positions, values)));
  }

  /** The names of its columns, for EXPLAIN. */
  String columns() {
    return equalities.stream().map(one -> one.column.name()).collect(joining(", "));
  }

  private static WatchPattern of(TableScan scan, ReadTransaction reader) {
    List<Equality> equalities = new ArrayList<>();
    for (ScanCondition condition : scan.conditions()) {
      if (condition.operator() == Condition.Operator.EQUAL
          && condition.columns().size() == 1) {
        add(
            scan.table(),
            condition.columns().get(0),
            condition.operands().get(0),
            condition.isList(),
            equalities);
      }
    }
    return new WatchPattern(reader.oidOf(scan.table().table()), equalities);
  }

  private static WatchPattern of(KeyLookup lookup, ReadTransaction reader) {
    TableSource table = lookup.table();
    List<Equality> equalities = new ArrayList<>();
    for (int i = 0; i < lookup.key().size() && !lookup.isAddress(); i++) {
      add(
          table,
          table.variableOf(table.table().primaryKey().get(i)),
          lookup.key().get(i),
          false,
          equalities);
    }
    return new WatchPattern(reader.oidOf(table.table()), equalities);
  }

  /** Takes an equality whose value never changes, and that Java's equality agrees with. */
  private static void add(
      TableSource table,
      Variable column,
      BoundExpression operand,
      boolean isList,
      List<Equality> found) {
    if (Expressions.contains(operand, WatchPattern::mayVary)) {
      return;
    }
    SqlType stored = column.type().base();
    SqlType given = (isList ? operand.type().element().orElseThrow() : operand.type()).base();
    boolean agrees = INTEGERS.contains(stored)
        ? INTEGERS.contains(given)
        : stored == given
            && stored != Types.FLOAT8
            && stored != Types.BYTEA
            && table.engineCompares(column, given, false);
    if (agrees) {
      found.add(new Equality(
          table.positionOf(column),
          table.columnOf(column),
          column.type(),
          ExpressionCompiler.WITHOUT_ROW.compile(operand),
          isList));
    }
  }

  private static boolean mayVary(BoundExpression part) {
    return Expressions.ownVolatility(part) != Volatility.IMMUTABLE
        || (part instanceof Call call && call.routine().stored() != null);
  }
}
