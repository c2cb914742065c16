package dev.belfry.sql.planner;

import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.BoundStatement;
import dev.belfry.sql.planner.bound.BoundStatement.Write;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Select;
import dev.belfry.sql.planner.bound.Source;
import dev.belfry.sql.planner.bound.Subquery;
import dev.belfry.sql.planner.bound.VariableFactory;
import dev.belfry.sql.planner.plan.Branch;
import dev.belfry.sql.planner.plan.Filter;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.SubPlan;
import dev.belfry.sql.planner.plan.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Spells a statement out as steps, in the order that SQL defines. It makes no choice. */
final class PlanBuilder {
  final VariableFactory variables;
  final CtePlans ctes = new CtePlans(this);
  final StatementCatalog catalog;

  /** A subquery's columns are not copied: its own variables take their places. */
  private final Map<Variable, Variable> aliases = new HashMap<>();

  private final IdentityHashMap<Subquery.Body, SubPlan> subqueries = new IdentityHashMap<>(2);

  PlanBuilder(VariableFactory variables, StatementCatalog catalog) {
    this.variables = variables;
    this.catalog = catalog;
  }

  Plan statement(BoundStatement statement) {
    return statement instanceof Select select
        ? ctes.around(select.with(), () -> new QueryBuilder(this, select).results())
        : write((Write) statement);
  }

  Branch query(Select select) {
    List<Variable> columns = new ArrayList<>();
    Plan plan = ctes.around(select.with(), () -> {
      Branch rows = new QueryBuilder(this, select).branch();
      columns.addAll(rows.columns());
      return rows.plan();
    });
    return new Branch(plan, columns);
  }

  Plan write(Write write) {
    return ctes.around(write.with(), () -> new WriteBuilder(this).build(write));
  }

  /** Lets a branch's variables stand for these. */
  Plan as(List<Variable> columns, Branch rows) {
    for (int i = 0; i < columns.size(); i++) {
      aliases.put(columns.get(i), rows.columns().get(i));
    }
    return rows.plan();
  }

  /** An expression as a step has it: with the variables of the steps, and planned subqueries. */
  BoundExpression resolve(BoundExpression expression) {
    if (expression instanceof Variable variable) {
      return aliases.getOrDefault(variable, variable);
    }
    BoundExpression resolved = Expressions.mapOperands(expression, this::resolve);
    if (!(resolved instanceof Subquery subquery && subquery.body() instanceof Select select)) {
      return resolved;
    }
    SubPlan body = subqueries.get(select);
    if (body == null) {
      Branch rows = query(select);
      body = new SubPlan(as(select.columns(), rows), rows.columns());
      subqueries.put(select, body);
    }
    return new Subquery(
        subquery.kind(),
        subquery.type(),
        body,
        subquery.tested(),
        subquery.slots(),
        subquery.operands(),
        Expressions.mapIfPresent(subquery.test(), this::resolve));
  }

  /** The rows of a source that pass a condition. */
  Plan rowsOf(@Nullable Source source, @Nullable BoundExpression where) {
    Plan rows = source == null ? Values.ONE_ROW : new SourceBuilder(this).build(source);
    return where == null ? rows : new Filter(rows, resolve(where));
  }

  Plan scan(Source.TableSource table) {
    Source.InsteadOf view = table.view();
    if (view != null) {
      return as(table.columns(), query(view.rows()));
    }
    return new PartitionScans(catalog, variables).scan(table);
  }
}
