package dev.belfry.sql.planner.plan;

import dev.belfry.api.LockWait;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.BoundStatement.CopyFrom;
import dev.belfry.sql.planner.bound.BoundStatement.Explain;
import dev.belfry.sql.planner.bound.BoundStatement.FunctionSource;
import dev.belfry.sql.planner.bound.BoundStatement.Insert;
import dev.belfry.sql.planner.bound.BoundStatement.OrderKey;
import dev.belfry.sql.planner.bound.BoundStatement.Output;
import dev.belfry.sql.planner.bound.BoundStatement.TableSource;
import dev.belfry.sql.planner.bound.Expressions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One step of a statement, with the steps that feed it. Immutable. */
public sealed interface Plan {
  /** The variables that each of its rows has. */
  List<Variable> outputs();

  default List<Plan> inputs() {
    return List.of();
  }

  /** This step over what a function makes of each of its inputs. */
  default Plan mapInputs(UnaryOperator<Plan> change) {
    return this;
  }

  /** What it evaluates on the rows that it reads. */
  default List<BoundExpression> expressions() {
    return List.of();
  }

  /** Whether a test holds for this step or for any below it. */
  default boolean contains(Predicate<Plan> test) {
    boolean found = test.test(this);
    for (Plan input : inputs()) {
      found = found || input.contains(test);
    }
    return found;
  }

  /** A step with one input, whose variables it passes on unless it says otherwise. */
  sealed interface Unary extends Plan {
    Plan input();

    Plan withInput(Plan input);

    @Override
    default List<Variable> outputs() {
      return input().outputs();
    }

    @Override
    default List<Plan> inputs() {
      return List.of(input());
    }

    @Override
    default Plan mapInputs(UnaryOperator<Plan> change) {
      return withInput(change.apply(input()));
    }
  }

  // Where rows come from

  /** The one empty row of a statement without FROM. */
  record OneRow() implements Plan {
    @Override
    public List<Variable> outputs() {
      return List.of();
    }
  }

  record FunctionScan(FunctionSource source) implements Plan {
    @Override
    public List<Variable> outputs() {
      return source.columns();
    }
  }

  /**
   * A table's rows that pass the conditions and the filter. How they are read is yet to be chosen.
   */
  record TableScan(
      TableSource table,
      List<ScanCondition> conditions,
      @Nullable BoundExpression filter,
      List<Variable> outputs)
      implements Plan {
    /** The value that a column must equal, if there is one. */
    public Optional<BoundExpression> pinned(Variable column) {
      return conditions.stream()
          .filter(one -> one.pins(column))
          .findFirst()
          .map(one -> one.operands().get(0));
    }

    @Override
    public List<BoundExpression> expressions() {
      return Expressions.conjunctsOf(filter);
    }
  }

  /** The row with a primary key, if it passes the filter. */
  record KeyLookup(
      TableSource table,
      List<BoundExpression> key,
      @Nullable BoundExpression filter,
      List<Variable> outputs)
      implements Plan {}

  /**
   * Scans the cheapest of some indexes, and sorts its rows unless it gives them in order.
   *
   * @param order the order wanted, of plain columns
   */
  record IndexScan(TableScan scan, List<OrderKey> order, List<IndexCandidate> candidates)
      implements Plan {
    @Override
    public List<Variable> outputs() {
      return scan.outputs();
    }
  }

  /**
   * An aggregation of plain columns, which the workers of its input compute.
   *
   * @param firstRows if all the aggregates are minimums and maximums, a scan for each whose first
   *     row would be the answer
   */
  record ScanAggregation(
      IndexScan input, List<Output> keys, List<Output> aggregates, List<IndexScan> firstRows)
      implements Plan {
    @Override
    public List<Variable> outputs() {
      return new Aggregation(input, keys, aggregates).outputs();
    }
  }

  // What is done with them

  record Filter(Plan input, BoundExpression condition) implements Unary {
    @Override
    public Plan withInput(Plan input) {
      return new Filter(input, condition);
    }

    @Override
    public List<BoundExpression> expressions() {
      return List.of(condition);
    }
  }

  /** Adds values to each row. */
  record Compute(Plan input, List<Output> values) implements Unary {
    @Override
    public Plan withInput(Plan input) {
      return new Compute(input, values);
    }

    @Override
    public List<Variable> outputs() {
      return Stream.concat(input.outputs().stream(), values.stream().map(Output::variable))
          .toList();
    }

    @Override
    public List<BoundExpression> expressions() {
      return Output.expressionsOf(values);
    }
  }

  /** A row for each group, of its keys and then its aggregates. Without keys there is one group. */
  record Aggregation(Plan input, List<Output> keys, List<Output> aggregates) implements Unary {
    @Override
    public Plan withInput(Plan input) {
      return new Aggregation(input, keys, aggregates);
    }

    @Override
    public List<Variable> outputs() {
      return Stream.concat(keys.stream(), aggregates.stream())
          .map(Output::variable)
          .toList();
    }

    @Override
    public List<BoundExpression> expressions() {
      return Stream.concat(keys.stream(), aggregates.stream())
          .map(Output::expression)
          .toList();
    }
  }

  /** Each key is a variable. */
  record Sort(Plan input, List<OrderKey> keys) implements Unary {
    @Override
    public Plan withInput(Plan input) {
      return new Sort(input, keys);
    }

    @Override
    public List<BoundExpression> expressions() {
      return keys.stream().map(OrderKey::expression).toList();
    }
  }

  /** Keeps the first of the rows that agree in these variables. */
  record Distinct(Plan input, List<Variable> keys) implements Unary {
    @Override
    public Plan withInput(Plan input) {
      return new Distinct(input, keys);
    }

    @Override
    public List<BoundExpression> expressions() {
      return List.copyOf(keys);
    }
  }

  /**
   * Locks each row of a table and passes on its newest state, if that still passes {@code recheck}.
   */
  record LockRows(
      Plan input,
      TableSource table,
      LockWait lockWait,
      @Nullable BoundExpression recheck) implements Unary {
    @Override
    public Plan withInput(Plan input) {
      return new LockRows(input, table, lockWait, recheck);
    }

    @Override
    public List<BoundExpression> expressions() {
      return recheck == null ? List.of(table.row()) : List.of(table.row(), recheck);
    }
  }

  record Limit(
      Plan input, @Nullable BoundExpression limit, @Nullable BoundExpression offset)
      implements Unary {
    @Override
    public Plan withInput(Plan input) {
      return new Limit(input, limit, offset);
    }
  }

  // Whole statements

  /** Gives the client a row for each of its input's. */
  record Results(Plan input, List<Output> columns) implements Unary {
    @Override
    public Plan withInput(Plan input) {
      return new Results(input, columns);
    }

    @Override
    public List<Variable> outputs() {
      return Output.variablesOf(columns);
    }

    @Override
    public List<BoundExpression> expressions() {
      return Output.expressionsOf(columns);
    }
  }

  /**
   * Inserts all of {@code rows} for each row of its input.
   *
   * @param mayLoad whether nothing else calls the transaction meanwhile, as a bulk load requires
   */
  record InsertRows(Plan input, Insert statement, List<List<BoundExpression>> rows, boolean mayLoad)
      implements Unary {
    @Override
    public Plan withInput(Plan input) {
      return new InsertRows(input, statement, rows, mayLoad);
    }

    @Override
    public List<Variable> outputs() {
      return Output.variablesOf(statement.returning());
    }

    @Override
    public List<BoundExpression> expressions() {
      return statement.query() == null ? List.of() : rows.get(0);
    }
  }

  /** Updates the rows that its input has locked or, without assignments, deletes them. */
  record ChangeRows(Plan input, TableSource table, List<Output> assignments, List<Output> returning)
      implements Unary {
    @Override
    public Plan withInput(Plan input) {
      return new ChangeRows(input, table, assignments, returning);
    }

    @Override
    public List<Variable> outputs() {
      return Output.variablesOf(returning);
    }

    @Override
    public List<BoundExpression> expressions() {
      return Output.expressionsOf(assignments);
    }
  }

  /** COPY FROM STDIN. */
  record LoadRows(CopyFrom statement) implements Plan {
    @Override
    public List<Variable> outputs() {
      return List.of();
    }
  }

  /** COPY TO STDOUT. */
  record ExportRows(Plan input, Map<String, String> options) implements Unary {
    @Override
    public Plan withInput(Plan input) {
      return new ExportRows(input, options);
    }
  }

  /** EXPLAIN. */
  record DescribePlan(Plan input, Explain statement) implements Unary {
    @Override
    public Plan withInput(Plan input) {
      return new DescribePlan(input, statement);
    }
  }
}
