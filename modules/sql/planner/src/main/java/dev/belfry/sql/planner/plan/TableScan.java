package dev.belfry.sql.planner.plan;

import dev.belfry.api.Index;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Source.TableSource;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A table's rows that pass the conditions and the filter. How they are read is yet to be chosen.
 */
public record TableScan(
    TableSource table,
    List<ScanCondition> conditions,
    @Nullable BoundExpression filter,
    List<Variable> outputs)
    implements Plan.Leaf {
  public static TableScan of(TableSource table) {
    return new TableScan(table, List.of(), null, table.variables());
  }

  /** The value that a column must equal, if there is one. */
  public Optional<BoundExpression> pinned(Variable column) {
    return conditions.stream()
        .filter(one -> one.pins(column))
        .findFirst()
        .map(one -> one.operands().get(0));
  }

  /** The indexes that hold all its rows. A hidden condition is only ever tested for being true. */
  public List<Index> indexes() {
    return table.indexes().stream()
        .filter(index -> !index.isPartial()
            || index.condition().flatMap(flag -> pinned(table.variableOf(flag))).isPresent())
        .toList();
  }

  /** All that its rows must pass. */
  public List<BoundExpression> conjuncts() {
    return Expressions.concat(
        conditions.stream()
            .filter(ScanCondition::isExact)
            .map(ScanCondition::source)
            .toList(),
        Expressions.conjunctsOf(filter));
  }

  @Override
  public TableScan map(UnaryOperator<Plan> inputs, UnaryOperator<BoundExpression> expressions) {
    return new TableScan(
        table,
        Expressions.map(
            conditions,
            one -> new ScanCondition(
                one.columns(),
                one.operator(),
                Expressions.map(one.operands(), expressions),
                one.isList(),
                one.source())),
        Expressions.mapIfPresent(filter, expressions),
        outputs);
  }
}
