package dev.belfry.sql.planner.bound;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;
import static dev.belfry.sql.spi.Volatility.VOLATILE;
import static dev.belfry.sql.spi.type.Types.BOOL;

import com.google.common.collect.Lists;
import dev.belfry.sql.catalog.Conversion;
import dev.belfry.sql.planner.bound.BoundExpression.Call;
import dev.belfry.sql.planner.bound.BoundExpression.Cast;
import dev.belfry.sql.planner.bound.BoundExpression.Comparison;
import dev.belfry.sql.planner.bound.BoundExpression.Construct;
import dev.belfry.sql.planner.bound.BoundExpression.Form;
import dev.belfry.sql.planner.bound.BoundExpression.Parameter;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.spi.Volatility;
import dev.belfry.sql.spi.type.SqlType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Walks over bound expressions. */
public final class Expressions {
  private Expressions() {}

  public static List<SqlType> typesOf(List<? extends BoundExpression> expressions) {
    return List.copyOf(Lists.transform(expressions, BoundExpression::type));
  }

  /** Whether a test holds for the expression or for any inside it. */
  public static boolean contains(BoundExpression expression, Predicate<BoundExpression> test) {
    if (test.test(expression)) {
      return true;
    }
    for (BoundExpression operand : expression.operands()) {
      if (contains(operand, test)) {
        return true;
      }
    }
    return false;
  }

  /** Visits the expression and all inside it, from the outside in. */
  public static void forEach(BoundExpression expression, Consumer<BoundExpression> action) {
    action.accept(expression);
    for (BoundExpression operand : expression.operands()) {
      forEach(operand, action);
    }
  }

  /** Replaces the outermost parts for which {@code replacement} gives something. */
  public static BoundExpression replace(
      BoundExpression expression,
      Function<BoundExpression, @Nullable BoundExpression> replacement) {
    BoundExpression replaced = replacement.apply(expression);
    if (replaced != null) {
      return replaced;
    }
    List<BoundExpression> operands = new ArrayList<>(expression.operands());
    operands.replaceAll(operand -> replace(operand, replacement));
    return expression.withOperands(operands);
  }

  /** The variables that they read, in the order of first use. */
  public static Set<Variable> variablesOf(Collection<? extends BoundExpression> expressions) {
    Set<Variable> found = new LinkedHashSet<>();
    for (BoundExpression expression : expressions) {
      forEach(expression, part -> {
        if (part instanceof Variable variable) {
          found.add(variable);
        }
      });
    }
    return found;
  }

  /** Whether it has one value throughout a run of its statement. */
  public static boolean isFixed(BoundExpression expression) {
    return !contains(
        expression, part -> part instanceof Variable || ownVolatility(part) == VOLATILE);
  }

  public static boolean isVolatile(BoundExpression expression) {
    return contains(expression, part -> ownVolatility(part) == VOLATILE);
  }

  /** Whether it has one value in every statement. */
  public static boolean isConstant(BoundExpression expression) {
    return !contains(
        expression,
        part -> part instanceof Variable
            || part instanceof Parameter
            || ownVolatility(part) != IMMUTABLE);
  }

  /** The conditions that must all hold for this one to; none if there is no condition. */
  public static List<BoundExpression> conjunctsOf(@Nullable BoundExpression condition) {
    if (condition instanceof Construct and && and.form() == Form.AND) {
      return and.operands().stream()
          .flatMap(operand -> conjunctsOf(operand).stream())
          .toList();
    }
    return condition == null ? List.of() : List.of(condition);
  }

  /** The condition that they all hold; null if there are none. */
  public static @Nullable BoundExpression allOf(List<BoundExpression> conditions) {
    if (conditions.size() > 1) {
      return new Construct(Form.AND, BOOL, conditions);
    }
    return conditions.isEmpty() ? null : conditions.get(0);
  }

  /** The variable whose value this is, perhaps under another type's name. */
  public static Optional<Variable> asVariable(BoundExpression expression) {
    if (expression instanceof Cast cast
        && cast.conversion() instanceof Conversion.Relabel
        && cast.modifier() == SqlType.NO_MODIFIER) {
      return asVariable(cast.operand());
    }
    return expression instanceof Variable variable ? Optional.of(variable) : Optional.empty();
  }

  private static Volatility ownVolatility(BoundExpression expression) {
    if (expression instanceof Call call) {
      return call.routine().traits().volatility();
    } else if (expression instanceof Cast cast) {
      return cast.conversion().volatility();
    } else if (expression instanceof Comparison comparison) {
      return comparison
          .comparer()
          .routine()
          .map(one -> one.traits().volatility())
          .orElse(IMMUTABLE);
    }
    return IMMUTABLE;
  }
}
