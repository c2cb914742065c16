package dev.belfry.sql.planner;

import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Comparison;
import dev.belfry.sql.planner.bound.BoundExpression.Construct;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.BoundStatement;
import dev.belfry.sql.planner.bound.Comparisons;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Subquery;
import dev.belfry.sql.planner.bound.VariableFactory;
import dev.belfry.sql.planner.choose.Chooser;
import dev.belfry.sql.planner.estimate.Estimator;
import dev.belfry.sql.planner.plan.Equalities;
import dev.belfry.sql.planner.plan.Join;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.PlanningContext;
import dev.belfry.sql.planner.plan.Sort;
import dev.belfry.sql.planner.plan.SubPlan;
import dev.belfry.sql.planner.plan.TableSize;
import dev.belfry.sql.planner.plan.With;
import dev.belfry.sql.planner.rewrite.PruneColumns;
import dev.belfry.sql.planner.rewrite.Rewriter;
import dev.belfry.sql.spi.error.SqlError;
import java.util.IdentityHashMap;
import java.util.List;

/** Makes the plan of a bound query or write. */
public final class Planner {
  /** Every stage recurses over a plan, so this is what protects the stack. */
  private static final int MAX_DEPTH = 500;

  private final VariableFactory variables;
  private final StatementCatalog catalog;
  private final PlanningContext context;
  private final Estimator estimator;
  private final IdentityHashMap<SubPlan, SubPlan> chosen = new IdentityHashMap<>(2);

  /** {@code variables} and {@code catalog} are those that the statement was bound with. */
  public Planner(VariableFactory variables, StatementCatalog catalog, PlanningContext context) {
    this.variables = variables;
    this.catalog = catalog;
    this.context = context;
    this.estimator = new Estimator(variables, context);
  }

  public Plan plan(BoundStatement statement) {
    return plan(build(statement));
  }

  /** A statement's rewritten steps, with no method chosen and with joins wherever they can be. */
  public Plan logical(BoundStatement statement) {
    Plan built = build(statement);
    Rewriter rewriter = new Rewriter(catalog, context);
    return rewriter.rewrite(rewriter.withMostJoins(built), built.outputs());
  }

  /** Plans logical steps, which may be made of parts of a {@link #logical} plan. */
  public Plan plan(Plan logical) {
    return optimize(logical, logical.outputs(), Double.POSITIVE_INFINITY);
  }

  /** About how many rows a step of a plan gives. */
  public double estimatedRows(Plan step) {
    return estimator.rows(step);
  }

  /** The sizes that its choices rest on. */
  public List<TableSize> assumedSizes() {
    return estimator.assumedSizes();
  }

  private Plan build(BoundStatement statement) {
    Plan logical = new PlanBuilder(variables, catalog).statement(statement);
    checkDepth(logical, 1);
    return logical;
  }

  private Plan optimize(Plan logical, List<Variable> read, double wantedRows) {
    Plan rewritten = new Rewriter(catalog, context).rewrite(logical, read);
    Plan physical =
        new Chooser(variables, catalog, context, estimator).choose(rewritten, wantedRows);
    boolean holdsRows = physical.contains(step -> step instanceof Join || step instanceof Sort);
    return withSubqueries(holdsRows ? PruneColumns.narrowing(physical, read) : physical);
  }

  private Plan withSubqueries(Plan step) {
    return step.map(this::withSubqueries, this::withSubqueries);
  }

  private BoundExpression withSubqueries(BoundExpression expression) {
    BoundExpression inner = Expressions.mapOperands(expression, this::withSubqueries);
    if (!(inner instanceof Subquery subquery && subquery.body() instanceof SubPlan body)) {
      return inner;
    }
    SubPlan known = chosen.get(body);
    if (known == null) {
      boolean exists = subquery.kind() == Subquery.Kind.EXISTS;
      List<Variable> read = exists ? List.of() : body.columns();
      known = new SubPlan(optimize(body.plan(), read, exists ? 1 : Double.POSITIVE_INFINITY), read);
      chosen.put(body, known);
    }
    return new Subquery(
        subquery.kind(),
        subquery.type(),
        known,
        subquery.tested(),
        subquery.slots(),
        subquery.operands(),
        Expressions.mapIfPresent(subquery.test(), this::hashable));
  }

  /** A subquery's test, with both sides of each comparison in one type where that can be. */
  private BoundExpression hashable(BoundExpression test) {
    if (!(test instanceof Comparison compared)) {
      return test instanceof Construct ? Expressions.mapOperands(test, this::hashable) : test;
    }
    return Equalities.keyOf(
            new Equalities.Sides(compared, compared.left(), compared.right()), catalog)
        .<BoundExpression>map(
            key -> Comparisons.of(catalog, compared.relation(), key.left(), key.right()))
        .orElse(test);
  }

  /** Each name of WITH may read the one before it. */
  private static void checkDepth(Plan step, int depth) {
    if (depth > MAX_DEPTH) {
      throw SqlError.TOO_COMPLEX.because(
          "a statement's joins and subqueries nest at most " + MAX_DEPTH + " steps deep");
    }
    int below = depth + 1 + (step instanceof With with ? with.definitions().size() : 0);
    step.inputs().forEach(input -> checkDepth(input, below));
  }
}
