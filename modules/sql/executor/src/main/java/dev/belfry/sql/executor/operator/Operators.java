package dev.belfry.sql.executor.operator;

import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.Plan.Aggregation;
import dev.belfry.sql.planner.plan.Plan.Compute;
import dev.belfry.sql.planner.plan.Plan.Distinct;
import dev.belfry.sql.planner.plan.Plan.Filter;
import dev.belfry.sql.planner.plan.Plan.FunctionScan;
import dev.belfry.sql.planner.plan.Plan.IndexScan;
import dev.belfry.sql.planner.plan.Plan.KeyLookup;
import dev.belfry.sql.planner.plan.Plan.Limit;
import dev.belfry.sql.planner.plan.Plan.LockRows;
import dev.belfry.sql.planner.plan.Plan.OneRow;
import dev.belfry.sql.planner.plan.Plan.ScanAggregation;
import dev.belfry.sql.planner.plan.Plan.Sort;
import dev.belfry.sql.planner.plan.Plan.Unary;

/** Compiles the steps that give rows to other steps. */
public final class Operators {
  private Operators() {}

  public static Operator compile(Plan step) {
    if (step instanceof OneRow) {
      return new OneRowOperator();
    } else if (step instanceof KeyLookup lookup) {
      return new LookupOperator(lookup);
    } else if (step instanceof IndexScan scan) {
      return new IndexScanOperator(scan);
    } else if (step instanceof ScanAggregation aggregation) {
      return new ScanAggregationOperator(aggregation);
    } else if (step instanceof FunctionScan scan) {
      return new FunctionScanOperator(scan.source());
    }
    Plan source = ((Unary) step).input();
    Operator input = compile(source);
    ExpressionCompiler expressions = new ExpressionCompiler(source.outputs());
    if (step instanceof Filter filter) {
      return new FilterOperator(input, new RowFilter(filter.condition(), expressions));
    } else if (step instanceof Compute compute) {
      return new ComputeOperator(input, compute, expressions);
    } else if (step instanceof Aggregation aggregation) {
      return new AggregationOperator(input, aggregation, expressions);
    } else if (step instanceof Sort sort) {
      return new SortOperator(input, new RowSorter(sort.keys(), expressions));
    } else if (step instanceof Distinct distinct) {
      return new DistinctOperator(input, distinct, expressions);
    } else if (step instanceof LockRows lock) {
      return new LockOperator(input, lock, expressions);
    }
    return new LimitOperator(input, (Limit) step);
  }
}
