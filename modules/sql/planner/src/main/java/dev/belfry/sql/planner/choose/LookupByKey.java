package dev.belfry.sql.planner.choose;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import dev.belfry.api.Column;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Cast;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.plan.Equalities;
import dev.belfry.sql.planner.plan.KeyLookup;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.ScanCondition;
import dev.belfry.sql.planner.plan.TableScan;
import dev.belfry.sql.spi.SqlCast;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Reads a single row where the conditions give the whole primary key, or the row's {@code ctid}.
 */
final class LookupByKey {
  private static final ImmutableSet<SqlType> INTEGERS =
      ImmutableSet.of(Types.INT2, Types.INT4, Types.INT8);

  private LookupByKey() {}

  static Optional<Plan> of(TableScan scan, StatementCatalog catalog) {
    return byAddress(scan).or(() -> byPrimaryKey(scan, catalog));
  }

  private static Optional<Plan> byAddress(TableScan scan) {
    return Expressions.conjunctsOf(scan.filter()).stream()
        .flatMap(conjunct -> Equalities.between(
            conjunct,
            Expressions::isFixed,
            side ->
                side instanceof Cast ctid && ctid.operand().equals(scan.table().row()))
            .stream())
        .findFirst()
        .map(sides -> {
          List<BoundExpression> tests = scan.conjuncts();
          Set<Variable> outputs = new LinkedHashSet<>(scan.outputs());
          outputs.addAll(Expressions.variablesOf(tests));
          return new KeyLookup(
              scan.table(),
              List.of(sides.left()),
              true,
              Expressions.allOf(tests),
              List.copyOf(outputs));
        });
  }

  private static Optional<Plan> byPrimaryKey(TableScan scan, StatementCatalog catalog) {
    List<ScanCondition> others = new ArrayList<>(scan.conditions());
    List<BoundExpression> key = new ArrayList<>();
    for (Column<?> column : scan.table().table().primaryKey()) {
      Variable variable = scan.table().variableOf(column);
      int pinning = Iterables.indexOf(others, condition -> condition.pins(variable));
      Optional<BoundExpression> value = pinning < 0
          ? Optional.empty()
          : asKey(others.remove(pinning).operands().get(0), variable, catalog);
      if (value.isEmpty()) {
        return Optional.empty();
      }
      key.add(value.get());
    }
    List<BoundExpression> tests = new ArrayList<>();
    others.stream()
        .filter(ScanCondition::isExact)
        .forEach(condition -> tests.add(condition.source()));
    tests.addAll(Expressions.conjunctsOf(scan.filter()));
    Set<Variable> outputs = new LinkedHashSet<>(scan.outputs());
    outputs.addAll(Expressions.variablesOf(tests));
    return key.isEmpty()
        ? Optional.empty()
        : Optional.of(new KeyLookup(
            scan.table(), key, false, Expressions.allOf(tests), List.copyOf(outputs)));
  }

  /** A look-up would round a number or a time to the column's scale, where a scan compares it. */
  private static Optional<BoundExpression> asKey(
      BoundExpression value, Variable column, StatementCatalog catalog) {
    SqlType type = column.type().base();
    if (column.modifier() != SqlType.NO_MODIFIER && type.category() != SqlType.Category.STRING) {
      return Optional.empty();
    }
    if (value.type() == type || (INTEGERS.contains(type) && INTEGERS.contains(value.type()))) {
      return Optional.of(value);
    }
    return type.category() != SqlType.Category.NUMBER
        ? Optional.empty()
        : catalog
            .conversion(value.type(), type, SqlCast.Context.IMPLICIT)
            .map(widening -> new Cast(value, type, SqlType.NO_MODIFIER, widening));
  }
}
