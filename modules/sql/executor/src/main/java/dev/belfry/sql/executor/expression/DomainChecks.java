package dev.belfry.sql.executor.expression;

import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.api.BelfryException.Field;
import dev.belfry.sql.catalog.DomainType;
import dev.belfry.sql.planner.bind.Binder;
import dev.belfry.sql.planner.bind.DomainBinder;
import dev.belfry.sql.planner.bound.BoundExpression.Constant;
import dev.belfry.sql.planner.bound.DomainValue;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The constraints of a domain, compiled. */
public final class DomainChecks {
  private record Test(DomainValue.Check check, @Nullable Evaluator condition) {}

  private final List<Test> tests;

  DomainChecks(DomainValue value) {
    tests = Expressions.map(
        value.checks(),
        one -> new Test(
            one,
            one.condition() == null
                ? null
                : new ExpressionCompiler(List.of(one.value())).compile(one.condition())));
  }

  /** For a domain, or an array of one. */
  public static DomainChecks of(SqlType declared, Binder binder) {
    return new DomainChecks((DomainValue)
        new DomainBinder(binder).checked(Constant.of(DomainType.erased(declared), null), declared));
  }

  /** Returns the value, if it passes. The frame's row at hand stays. */
  public @Nullable Object check(@Nullable Object value, Frame outer) {
    try (Frame frame = outer.inner()) {
      for (Test test : tests) {
        if (test.check.depth() == 0) {
          check(value, test, frame);
        } else if (value != null) {
          ((List<?>) value).forEach(element -> check(element, test, frame));
        }
      }
    }
    return value;
  }

  private static void check(@Nullable Object value, Test test, Frame frame) {
    DomainType domain = test.check.domain();
    if (test.condition == null && value == null) {
      throw SqlError.NOT_NULL_VIOLATION
          .because("domain " + domain + " takes no NULL")
          .with(Field.DATA_TYPE, domain.name());
    } else if (test.condition != null
        && Boolean.FALSE.equals(test.condition.evaluate(frame.at(new Object[] {value}, 0)))) {
      throw SqlError.CHECK_VIOLATION
          .because("value for domain " + domain + " violates check constraint "
              + quote(test.check.name()))
          .with(Field.DATA_TYPE, domain.name())
          .with(Field.CONSTRAINT, test.check.name());
    }
  }
}
