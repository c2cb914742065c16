package dev.belfry.sql.planner.estimate;

import static java.util.Objects.requireNonNull;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Table;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Comparing;
import dev.belfry.sql.planner.bound.BoundExpression.Comparison;
import dev.belfry.sql.planner.bound.BoundExpression.Constant;
import dev.belfry.sql.planner.bound.BoundExpression.Construct;
import dev.belfry.sql.planner.bound.BoundExpression.Form;
import dev.belfry.sql.planner.bound.BoundExpression.OuterValue;
import dev.belfry.sql.planner.bound.BoundExpression.Parameter;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Output;
import dev.belfry.sql.planner.bound.Relation;
import dev.belfry.sql.planner.bound.Source.TableSource;
import dev.belfry.sql.planner.bound.Subquery;
import dev.belfry.sql.planner.bound.VariableFactory;
import dev.belfry.sql.planner.plan.Aggregation;
import dev.belfry.sql.planner.plan.Append;
import dev.belfry.sql.planner.plan.CteScan;
import dev.belfry.sql.planner.plan.Distinct;
import dev.belfry.sql.planner.plan.ExpandSets;
import dev.belfry.sql.planner.plan.Filter;
import dev.belfry.sql.planner.plan.IndexScan;
import dev.belfry.sql.planner.plan.Join;
import dev.belfry.sql.planner.plan.Limit;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.PlanningContext;
import dev.belfry.sql.planner.plan.Plans;
import dev.belfry.sql.planner.plan.Recursion;
import dev.belfry.sql.planner.plan.Repeated;
import dev.belfry.sql.planner.plan.ScanAggregation;
import dev.belfry.sql.planner.plan.SystemScan;
import dev.belfry.sql.planner.plan.TableScan;
import dev.belfry.sql.planner.plan.TableSize;
import dev.belfry.sql.planner.plan.Values;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Estimates for the steps of one statement. */
public final class Estimator {
  /** Customary guesses, where nothing is known. */
  private static final double SHARE_OF_RANGE = 0.3;

  private static final double SHARE_OF_EQUALITY = 0.01;
  private static final double ROWS_OF_FUNCTION = 100;
  private static final double ITEMS_OF_LIST = 10;
  private static final double ROUNDS_OF_RECURSION = 10;

  private final VariableFactory variables;
  private final PlanningContext context;
  private final IdentityHashMap<Table, TableSize> sizes = new IdentityHashMap<>(2);
  private final IdentityHashMap<Plan, Double> rows = new IdentityHashMap<>(2);
  private final Map<Integer, Plan> ctes = new HashMap<>();

  public Estimator(VariableFactory variables, PlanningContext context) {
    this.variables = variables;
    this.context = context;
  }

  public List<TableSize> assumedSizes() {
    return List.copyOf(sizes.values());
  }

  /** Says which rows a {@link CteScan} reads. */
  public void define(int cteId, Plan source) {
    ctes.put(cteId, source);
  }

  /** At least 1. */
  public double rows(Plan step) {
    Double known = rows.get(step);
    if (known == null) {
      known = Math.max(1, estimate(step));
      rows.put(step, known);
    }
    return known;
  }

  public double rows(TableSource table) {
    TableSize size =
        sizes.computeIfAbsent(table.table(), one -> TableSize.of(one, context.transaction()));
    return Math.max(1, size.rows());
  }

  /** How many values an expression takes among so many rows. */
  public double distinct(BoundExpression value, double among) {
    double product = 1;
    for (Variable variable : Expressions.variablesOf(value)) {
      product *= variables
          .tableOf(variable)
          .map(table -> distinct(table, List.of(variable)))
          .orElse(among);
    }
    return Math.max(1, Math.min(product, among));
  }

  /** How many combinations of values some columns have in their whole table. */
  public double distinct(TableSource table, List<Variable> columns) {
    if (isKey(table, columns)) {
      return rows(table);
    }
    Sample sample = sampleOf(table);
    double product = 1;
    for (Variable column : columns) {
      int position = table.positionOf(column);
      product *= sample.has(position) ? sample.distinct(position) : 1 / SHARE_OF_EQUALITY;
    }
    return Math.min(product, rows(table));
  }

  /** Whether no two rows of a table agree in these. */
  public static boolean isKey(TableSource table, Collection<Variable> columns) {
    return table.indexes().stream()
        .anyMatch(index -> index.isUnique()
            && !index.isPartial()
            && !index.keys().isEmpty()
            && index.keys().stream()
                .allMatch(key -> columns.contains(table.variableOf(key.column()))));
  }

  public Optional<TableSource> tableOf(BoundExpression value) {
    return Expressions.asVariable(value).flatMap(variables::tableOf);
  }

  /** The share of a table's rows that pass some conditions. */
  public double share(TableSource table, List<BoundExpression> conjuncts) {
    List<BoundExpression> testable = new ArrayList<>();
    double guessed = 1;
    for (BoundExpression conjunct : conjuncts) {
      if (isTestable(conjunct, table)) {
        testable.add(conjunct);
      } else {
        guessed *= share(conjunct);
      }
    }
    return guessed * (testable.isEmpty() ? 1 : sampledShare(table, testable));
  }

  /** The share of any rows that pass a condition, by its form alone. */
  public double share(BoundExpression condition) {
    if (condition instanceof Comparison test && test.relation() == Relation.EQUAL) {
      double values = Math.max(valuesOf(test.left()), valuesOf(test.right()));
      double items = test.form() != Comparing.ANY
          ? 1
          : test.right() instanceof Constant list && list.value() instanceof List<?> known
              ? known.size()
              : ITEMS_OF_LIST;
      return Math.min(1, items / values);
    } else if (condition instanceof Construct construct && construct.form() == Form.AND) {
      return construct.operands().stream().mapToDouble(this::share).reduce(1, (a, b) -> a * b);
    } else if (condition instanceof Construct construct && construct.form() == Form.OR) {
      return Math.min(1, construct.operands().stream().mapToDouble(this::share).sum());
    }
    return condition instanceof Comparison test && test.relation() == Relation.UNEQUAL
        ? 1 - SHARE_OF_EQUALITY
        : SHARE_OF_RANGE;
  }

  private double estimate(Plan step) {
    if (step instanceof TableScan scan) {
      List<Variable> pinned = scan.table().allColumns().stream()
          .filter(one -> scan.pinned(one).isPresent())
          .toList();
      return isKey(scan.table(), pinned)
          ? 1
          : rows(scan.table()) * share(scan.table(), scan.conjuncts());
    } else if (step instanceof IndexScan scan) {
      return rows(scan.scan());
    } else if (step instanceof SystemScan scan) {
      return scan.likelyRows();
    } else if (step instanceof Values values) {
      return values.rows().size();
    } else if (step instanceof CteScan scan) {
      Plan source = ctes.get(scan.id());
      return source == null ? ROWS_OF_FUNCTION : rows(source);
    } else if (step instanceof Filter filter) {
      return rows(filter.input()) * share(filter.condition());
    } else if (step instanceof Aggregation groups) {
      return groups(groups.input(), Output.expressionsOf(groups.keys()));
    } else if (step instanceof ScanAggregation groups) {
      return estimate(groups.general());
    } else if (step instanceof Distinct distinct) {
      return groups(distinct.input(), distinct.keys());
    } else if (step instanceof Limit limit) {
      return Math.min(rows(limit.input()), limit.likelyLimit());
    } else if (step instanceof ExpandSets sets) {
      return rows(sets.input()) * ROWS_OF_FUNCTION;
    } else if (step instanceof Recursion recursion) {
      return rows(recursion.anchor().plan())
          + ROUNDS_OF_RECURSION * rows(recursion.step().plan());
    } else if (step instanceof Append) {
      return step.inputs().stream().mapToDouble(this::rows).sum();
    } else if (step instanceof Join join) {
      return join.rows();
    } else if (step instanceof Repeated repeated) {
      return rows(repeated.first());
    }
    return step.inputs().isEmpty() ? 1 : rows(Expressions.last(step.inputs()));
  }

  private double groups(Plan input, List<? extends BoundExpression> keys) {
    double product = 1;
    for (BoundExpression key : keys) {
      product *= distinct(key, rows(input));
    }
    return keys.isEmpty() ? 1 : Math.min(product, rows(input));
  }

  private double valuesOf(BoundExpression operand) {
    return Expressions.readsRow(operand)
        ? tableOf(operand)
            .map(table -> distinct(operand, rows(table)))
            .orElse(1 / SHARE_OF_EQUALITY)
        : 1;
  }

  /** It is tried on rows that the statement may not read, so it must be harmless. */
  private boolean isTestable(BoundExpression conjunct, TableSource table) {
    return Plans.suitWorkers(List.of(conjunct))
        && !Expressions.contains(
            conjunct,
            part -> part instanceof Parameter
                || part instanceof OuterValue
                || part instanceof Subquery
                || (part instanceof Variable column
                    && (table.positionOf(column) < 0
                        || !sampleOf(table).has(table.positionOf(column)))));
  }

  private double sampledShare(TableSource table, List<BoundExpression> conjuncts) {
    BoundExpression all = requireNonNull(Expressions.allOf(conjuncts));
    List<@Nullable Object[]> sample = sampleOf(table).rows;
    long passed;
    try {
      passed = context.count(all, table.allColumns(), sample);
    } catch (BelfryException ofARowThatMayNotBeRead) {
      context.checkPlanning();
      return share(all);
    }
    double step = 1.0 / Math.max(1, sample.size());
    return passed > 1 ? passed * step : Math.min(share(all), (passed + 0.5) * step);
  }

  private Sample sampleOf(TableSource table) {
    context.checkPlanning();
    return Sample.of(table, (long) rows(table), context.transaction());
  }
}
