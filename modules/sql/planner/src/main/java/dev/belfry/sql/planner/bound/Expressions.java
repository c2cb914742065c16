package dev.belfry.sql.planner.bound;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;
import static dev.belfry.sql.spi.Volatility.STABLE;
import static dev.belfry.sql.spi.Volatility.VOLATILE;
import static dev.belfry.sql.spi.type.Types.BOOL;

import com.google.common.collect.Lists;
import dev.belfry.sql.catalog.Conversion;
import dev.belfry.sql.catalog.Routine;
import dev.belfry.sql.planner.bound.BoundExpression.Call;
import dev.belfry.sql.planner.bound.BoundExpression.Cast;
import dev.belfry.sql.planner.bound.BoundExpression.Comparison;
import dev.belfry.sql.planner.bound.BoundExpression.Construct;
import dev.belfry.sql.planner.bound.BoundExpression.Form;
import dev.belfry.sql.planner.bound.BoundExpression.OuterValue;
import dev.belfry.sql.planner.bound.BoundExpression.Parameter;
import dev.belfry.sql.planner.bound.BoundExpression.QuantifiedCall;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.spi.Volatility;
import dev.belfry.sql.spi.type.SqlType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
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
    return mapOperands(expression, operand -> replace(operand, replacement));
  }

  /** The very same expression, if the function changes none of its operands. */
  @SuppressWarnings("ReferenceEquality")
  public static BoundExpression mapOperands(
      BoundExpression expression, UnaryOperator<BoundExpression> change) {
    List<BoundExpression> operands = expression.operands();
    List<BoundExpression> changed = null;
    for (int i = 0; i < operands.size(); i++) {
      BoundExpression operand = change.apply(operands.get(i));
      if (operand != operands.get(i)) {
        changed = changed == null ? new ArrayList<>(operands) : changed;
        changed.set(i, operand);
      }
    }
    return changed == null ? expression : expression.withOperands(changed);
  }

  /** Puts values in the place of the variables that they are given to. */
  public static BoundExpression inline(BoundExpression expression, List<Output> values) {
    return replace(expression, part -> {
      int position = part instanceof Variable ? Output.variablesOf(values).indexOf(part) : -1;
      return position < 0 ? null : values.get(position).expression();
    });
  }

  public static <T, R> List<R> map(List<T> items, Function<? super T, ? extends R> change) {
    List<R> changed = new ArrayList<>(items.size());
    for (T item : items) {
      changed.add(change.apply(item));
    }
    return changed;
  }

  public static @Nullable BoundExpression mapIfPresent(
      @Nullable BoundExpression expression, UnaryOperator<BoundExpression> change) {
    return expression == null ? null : change.apply(expression);
  }

  public static <T> T last(List<T> items) {
    return items.get(items.size() - 1);
  }

  public static <T> List<T> concat(List<? extends T> first, List<? extends T> second) {
    List<T> both = new ArrayList<>(first.size() + second.size());
    both.addAll(first);
    both.addAll(second);
    return both;
  }

  /** All that a way of mapping something passes to its function. */
  public static <T> List<T> visitedBy(Consumer<UnaryOperator<T>> mapping) {
    List<T> visited = new ArrayList<>();
    mapping.accept(part -> {
      visited.add(part);
      return part;
    });
    return visited;
  }

  /** A function that gives these, one after the other. */
  public static UnaryOperator<BoundExpression> inTurn(List<BoundExpression> replacements) {
    Iterator<BoundExpression> rest = replacements.iterator();
    return old -> rest.next();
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

  public static Set<Variable> variablesOf(@Nullable BoundExpression expression) {
    return variablesOf(expression == null ? List.of() : List.of(expression));
  }

  public static boolean readsRow(BoundExpression expression) {
    return contains(expression, part -> part instanceof Variable);
  }

  /** Whether it is a call that gives a set of rows. */
  public static boolean isSetCall(BoundExpression expression) {
    return expression instanceof Call call && call.routine().body() instanceof Routine.Tabular;
  }

  /** Whether it contains such a call. */
  public static boolean givesRows(BoundExpression expression) {
    return contains(expression, Expressions::isSetCall);
  }

  /** Whether it has one value throughout a run of its query. */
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

  /** The condition that both hold. */
  public static @Nullable BoundExpression and(
      @Nullable BoundExpression first, @Nullable BoundExpression second) {
    return allOf(concat(conjunctsOf(first), conjunctsOf(second)));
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

  /** Its volatility, leaving that of its operands aside. */
  public static Volatility ownVolatility(BoundExpression expression) {
    if (expression instanceof Subquery subquery) {
      return subquery.isCorrelated() && subquery.body().isVolatile() ? VOLATILE : STABLE;
    } else if (expression instanceof OuterValue) {
      return STABLE;
    } else if (expression instanceof AggregateCall aggregate) {
      return ownVolatility(aggregate.call());
    } else if (expression instanceof Call call) {
      return call.routine().traits().volatility();
    } else if (expression instanceof QuantifiedCall test) {
      return test.routine().traits().volatility();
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
