package dev.belfry.sql.executor;

import dev.belfry.api.Index;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.group.AggregationOperator;
import dev.belfry.sql.executor.group.OrderedAggregationOperator;
import dev.belfry.sql.executor.group.ScanAggregationOperator;
import dev.belfry.sql.executor.group.WindowOperator;
import dev.belfry.sql.executor.join.HashJoinOperator;
import dev.belfry.sql.executor.join.IndexJoinOperator;
import dev.belfry.sql.executor.join.LateralJoinOperator;
import dev.belfry.sql.executor.join.MergeJoinOperator;
import dev.belfry.sql.executor.join.SubqueryEvaluator;
import dev.belfry.sql.executor.operator.AppendOperator;
import dev.belfry.sql.executor.operator.ComputeOperator;
import dev.belfry.sql.executor.operator.CteDefinitions;
import dev.belfry.sql.executor.operator.CursorRowOperator;
import dev.belfry.sql.executor.operator.DistinctOperator;
import dev.belfry.sql.executor.operator.ExpandSetsOperator;
import dev.belfry.sql.executor.operator.FilterOperator;
import dev.belfry.sql.executor.operator.IndexScanOperator;
import dev.belfry.sql.executor.operator.LimitOperator;
import dev.belfry.sql.executor.operator.LockOperator;
import dev.belfry.sql.executor.operator.LookupOperator;
import dev.belfry.sql.executor.operator.Operator;
import dev.belfry.sql.executor.operator.RecursionOperator;
import dev.belfry.sql.executor.operator.RepeatedOperator;
import dev.belfry.sql.executor.operator.SetCountOperator;
import dev.belfry.sql.executor.operator.SortOperator;
import dev.belfry.sql.executor.operator.StepCompiler;
import dev.belfry.sql.executor.operator.SystemScanOperator;
import dev.belfry.sql.executor.operator.ValuesOperator;
import dev.belfry.sql.executor.write.ChangeOperator;
import dev.belfry.sql.executor.write.InsertOperator;
import dev.belfry.sql.executor.write.MergeOperator;
import dev.belfry.sql.executor.write.WriteOperator;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.plan.Aggregation;
import dev.belfry.sql.planner.plan.Append;
import dev.belfry.sql.planner.plan.ChangeRows;
import dev.belfry.sql.planner.plan.Compute;
import dev.belfry.sql.planner.plan.CteScan;
import dev.belfry.sql.planner.plan.CursorRow;
import dev.belfry.sql.planner.plan.Distinct;
import dev.belfry.sql.planner.plan.ExpandSets;
import dev.belfry.sql.planner.plan.Filter;
import dev.belfry.sql.planner.plan.IndexScan;
import dev.belfry.sql.planner.plan.InsertRows;
import dev.belfry.sql.planner.plan.Join;
import dev.belfry.sql.planner.plan.KeyLookup;
import dev.belfry.sql.planner.plan.Limit;
import dev.belfry.sql.planner.plan.LockRows;
import dev.belfry.sql.planner.plan.MergeRows;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.Project;
import dev.belfry.sql.planner.plan.Recursion;
import dev.belfry.sql.planner.plan.Repeated;
import dev.belfry.sql.planner.plan.ScanAggregation;
import dev.belfry.sql.planner.plan.SetCount;
import dev.belfry.sql.planner.plan.Sort;
import dev.belfry.sql.planner.plan.SystemScan;
import dev.belfry.sql.planner.plan.Values;
import dev.belfry.sql.planner.plan.WindowStep;
import dev.belfry.sql.planner.plan.With;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;

/** Compiles the steps of one plan, and notes what they read. */
final class Operators implements StepCompiler {
  private final BiFunction<Plan, Operator, Operator> wrapper;
  private final Set<Index> indexes = new LinkedHashSet<>(2);
  private boolean isRepeated;
  private boolean locks;

  /** Whether it reads at most one stored row, and makes only a few. */
  private boolean isShort = true;

  private int lookups;

  /** {@code wrapper} may put something around each step's operator. */
  Operators(BiFunction<Plan, Operator, Operator> wrapper) {
    this.wrapper = wrapper;
  }

  Set<Index> indexes() {
    return indexes;
  }

  boolean isShort() {
    return isShort && lookups <= 1;
  }

  boolean locks() {
    return locks;
  }

  @Override
  public Operator compile(Plan step) {
    locks |= step instanceof LockRows || step instanceof Plan.Writing;
    isShort &= step instanceof KeyLookup
        || step instanceof LockRows
        || step instanceof Filter
        || step instanceof Compute
        || step instanceof Project
        || step instanceof Limit
        || (step instanceof Values values && values.rows().size() <= 1);
    return wrapper.apply(step, step instanceof Plan.Unary unary ? unary(unary) : other(step));
  }

  @Override
  public Operator compileRepeated(Plan step) {
    boolean before = isRepeated;
    isRepeated = true;
    Operator operator = compile(step);
    isRepeated = before;
    return operator;
  }

  @Override
  public boolean isRepeated() {
    return isRepeated;
  }

  @Override
  public ExpressionCompiler expressions(List<Variable> layout) {
    return new ExpressionCompiler(layout, (subquery, outer) -> {
      isShort = false;
      return new SubqueryEvaluator(subquery, outer, this);
    });
  }

  WriteOperator write(Plan.Writing step) {
    if (step instanceof InsertRows insert) {
      return new InsertOperator(insert, this);
    }
    return step instanceof ChangeRows change
        ? new ChangeOperator(change, this)
        : new MergeOperator((MergeRows) step, this);
  }

  private Operator unary(Plan.Unary step) {
    if (step instanceof Filter filter) {
      return new FilterOperator(filter, this);
    } else if (step instanceof Compute || step instanceof Project) {
      return new ComputeOperator(step, this);
    } else if (step instanceof LockRows lock) {
      return new LockOperator(lock, this);
    } else if (step instanceof Limit limit) {
      return new LimitOperator(limit, this);
    } else if (step instanceof Sort sort) {
      return new SortOperator(sort, this);
    } else if (step instanceof Aggregation groups) {
      return groups.comesInOrder()
          ? new OrderedAggregationOperator(groups, this)
          : new AggregationOperator(groups, this);
    } else if (step instanceof ScanAggregation groups) {
      groups.firstRows().forEach(this::note);
      note(groups.input());
      return new ScanAggregationOperator(groups, this);
    } else if (step instanceof Distinct distinct) {
      return new DistinctOperator(distinct, this);
    } else if (step instanceof WindowStep window) {
      return new WindowOperator(window, this);
    } else if (step instanceof ExpandSets sets) {
      return new ExpandSetsOperator(sets, this);
    } else if (step instanceof SetCount set) {
      return new SetCountOperator(set, this);
    }
    return write((Plan.Writing) step);
  }

  private Operator other(Plan step) {
    if (step instanceof KeyLookup lookup) {
      lookups++;
      indexes.add(lookup.table().indexes().get(0));
      return new LookupOperator(lookup, this);
    } else if (step instanceof CursorRow current) {
      indexes.add(current.table().indexes().get(0));
      return new CursorRowOperator(current);
    } else if (step instanceof IndexScan scan) {
      note(scan);
      return new IndexScanOperator(scan, this);
    } else if (step instanceof SystemScan scan) {
      return new SystemScanOperator(scan, this);
    } else if (step instanceof Values values) {
      return ValuesOperator.of(values, this);
    } else if (step instanceof Join join) {
      return switch (join.method()) {
        case HASH, LOOP -> new HashJoinOperator(join, this);
        case INDEX -> new IndexJoinOperator(join, this);
        case MERGE -> new MergeJoinOperator(join, this);
        case LATERAL -> new LateralJoinOperator(join, this);
        case NONE -> throw new IllegalArgumentException("a join has no method");
      };
    } else if (step instanceof Append append) {
      return new AppendOperator(append, this);
    } else if (step instanceof With with) {
      return new CteDefinitions(with, this).around(compile(with.input()));
    } else if (step instanceof CteScan scan) {
      return CteDefinitions.reading(scan);
    } else if (step instanceof Recursion recursion) {
      return new RecursionOperator(recursion, this);
    }
    return new RepeatedOperator((Repeated) step, this);
  }

  private void note(IndexScan scan) {
    scan.candidates().forEach(candidate -> indexes.add(candidate.index()));
  }
}
