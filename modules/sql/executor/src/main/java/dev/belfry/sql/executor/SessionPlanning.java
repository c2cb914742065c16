package dev.belfry.sql.executor;

import dev.belfry.api.ReadTransaction;
import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.expression.SessionEnvironment;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.plan.JoinMethod;
import dev.belfry.sql.planner.plan.PlanningContext;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a session lends to the planning of one statement. */
public final class SessionPlanning implements PlanningContext {
  private final SessionEnvironment session;
  private final Runnable beforeWork;
  private final Map<JoinMethod, Boolean> allowed = new EnumMap<>(JoinMethod.class);

  /** {@code beforeWork} is run before anything that may take long, and may end the planning. */
  public SessionPlanning(SessionEnvironment session, Runnable beforeWork) {
    this.session = session;
    this.beforeWork = beforeWork;
  }

  @Override
  public ReadTransaction transaction() {
    return session.transaction();
  }

  @Override
  public @Nullable Object evaluate(BoundExpression constant) {
    checkPlanning();
    try (Frame frame = new Frame(session, Frame.NO_ROW)) {
      return ExpressionCompiler.WITHOUT_ROW.compile(constant).evaluate(frame);
    }
  }

  @Override
  public long count(
      BoundExpression condition, List<Variable> layout, List<@Nullable Object[]> rows) {
    Evaluator test = new ExpressionCompiler(layout).compile(condition);
    try (Frame frame = new Frame(session, Frame.NO_ROW)) {
      return rows.stream().filter(row -> test.isTrue(frame.at(row, 0))).count();
    }
  }

  @Override
  public boolean allows(JoinMethod method) {
    return allowed.computeIfAbsent(method, key -> switch (method) {
      case HASH -> isOn("enable_hashjoin");
      case INDEX -> isOn("enable_indexjoin");
      case MERGE -> isOn("enable_mergejoin");
      case LOOP -> isOn("enable_nestloop");
      case LATERAL, NONE -> true;
    });
  }

  @Override
  public long workMemory() {
    return session.workMemory();
  }

  @Override
  public void checkPlanning() {
    beforeWork.run();
    session.checkStatement();
  }

  private boolean isOn(String setting) {
    return session.setting(setting).equals("on");
  }
}
