package dev.belfry.sql.executor;

import static dev.belfry.sql.spi.type.Types.TEXT;

import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.executor.explain.PlanDescriber;
import dev.belfry.sql.executor.explain.PlanJson;
import dev.belfry.sql.executor.explain.PlanNode;
import dev.belfry.sql.executor.explain.PlanText;
import dev.belfry.sql.executor.explain.StepCounts;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.spill.RowSource;
import dev.belfry.sql.planner.Planner;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.BoundStatement.Explain;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.SqlPrinter;
import dev.belfry.sql.planner.bound.VariableFactory;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.Plans;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.syntax.ExplainOptions;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** EXPLAIN. With ANALYZE the statement is run first, with a counter around each step. */
final class ExplainExecutable implements Executable {
  private final Explain request;
  private final Plan plan;
  private final IdentityHashMap<Plan, Double> estimates = new IdentityHashMap<>();
  private final List<Variable> columns;
  private final boolean writes;

  ExplainExecutable(Explain request, Planner planner, StatementCatalog catalog) {
    this.request = request;
    this.plan = planner.plan(request.statement());
    Plans.forEachStep(plan, step -> estimates.put(step, planner.estimatedRows(step)));
    SqlType type = request.options().json()
        ? catalog.type(StatementCatalog.SYSTEM_SCHEMA, "json").orElse(TEXT)
        : TEXT;
    this.columns = List.of(new VariableFactory().column("", "QUERY PLAN", type));
    this.writes = request.options().analyze()
        && new PlanExecutable(plan, new Operators((step, operator) -> operator), false).writes();
  }

  @Override
  public List<Variable> columns() {
    return columns;
  }

  @Override
  public boolean writes() {
    return writes;
  }

  @Override
  public Outcome run(Frame frame) {
    ExplainOptions options = request.options();
    StepCounts counts = new StepCounts();
    Operators operators = new Operators(counts::around);
    PlanExecutable explained = new PlanExecutable(plan, operators, true);
    Map<String, Object> summary = new LinkedHashMap<>();
    if (options.verbose()) {
      summary.put("Statement", SqlPrinter.print(request.statement()));
    }
    if (options.analyze()) {
      long start = System.nanoTime();
      Outcome outcome = explained.run(frame);
      long count = 0;
      while (outcome.rows().next() != null) {
        count++;
      }
      if (options.summary()) {
        summary.put("Result", outcome.tag(count));
        summary.put("Execution Time", Math.round((System.nanoTime() - start) / 1e3) / 1e3);
      }
    } else {
      explained.openView(frame);
    }
    PlanNode tree = new PlanDescriber(
            frame,
            operators,
            options.estimates() ? estimates : Map.of(),
            options.analyze() ? counts : null)
        .describe(plan);
    List<String> lines =
        options.json() ? List.of(PlanJson.of(tree, summary)) : PlanText.of(tree, summary);
    RowSource rows = RowSource.of(Expressions.map(
        lines, line -> new Object[] {columns.get(0).type().parse(line, frame)}));
    return Outcome.of("EXPLAIN", rows::next);
  }
}
