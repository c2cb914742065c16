package dev.belfry.sql.planner.rewrite;

import static dev.belfry.sql.spi.type.Types.BOOL;
import static dev.belfry.sql.spi.type.Types.DATE;
import static dev.belfry.sql.spi.type.Types.FLOAT8;
import static dev.belfry.sql.spi.type.Types.INT2;
import static dev.belfry.sql.spi.type.Types.INT4;
import static dev.belfry.sql.spi.type.Types.INT8;
import static dev.belfry.sql.spi.type.Types.NUMERIC;
import static dev.belfry.sql.spi.type.Types.TEXT;
import static dev.belfry.sql.spi.type.Types.TIMESTAMP;
import static dev.belfry.sql.spi.type.Types.TIMESTAMPTZ;

import com.google.common.collect.ImmutableSet;
import dev.belfry.api.Condition.Operator;
import dev.belfry.sql.catalog.Routine;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Call;
import dev.belfry.sql.planner.bound.BoundExpression.Cast;
import dev.belfry.sql.planner.bound.BoundExpression.Comparison;
import dev.belfry.sql.planner.bound.BoundExpression.Constant;
import dev.belfry.sql.planner.bound.BoundExpression.Construct;
import dev.belfry.sql.planner.bound.BoundExpression.RowComparison;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Relation;
import dev.belfry.sql.planner.bound.Source.TableSource;
import dev.belfry.sql.planner.plan.ScanCondition;
import dev.belfry.sql.spi.SqlCast;
import dev.belfry.sql.spi.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Finds the scan condition that says what a conjunct says. The engine compares exact values, so
 * there is none where SQL would round a column's values or move them into a zone.
 */
public record ConditionMatcher(TableSource table, StatementCatalog catalog) {
  private static final ImmutableSet<SqlType> INTEGERS = ImmutableSet.of(INT2, INT4, INT8);
  private static final ImmutableSet<SqlType> LOCAL_TIMES = ImmutableSet.of(DATE, TIMESTAMP);

  private record Pair(Variable column, BoundExpression operand) {}

  public Optional<ScanCondition> match(BoundExpression conjunct) {
    if (conjunct instanceof Comparison test) {
      return comparison(test);
    } else if (conjunct instanceof RowComparison test) {
      return rows(test);
    } else if (conjunct instanceof Call test) {
      return prefix(test);
    } else if (conjunct instanceof Construct test) {
      return switch (test.form()) {
        case IS_NULL -> ofColumn(test.operands().get(0), Operator.IS_NULL, List.of(), test);
        case IS_NOT_NULL -> ofColumn(test.operands().get(0), Operator.IS_NOT_NULL, List.of(), test);
        case NOT ->
          ofColumn(test.operands().get(0), Operator.EQUAL, List.of(Constant.of(BOOL, false)), test);
        default -> Optional.empty();
      };
    }
    return ofColumn(conjunct, Operator.EQUAL, List.of(Constant.of(BOOL, true)), conjunct);
  }

  private Optional<ScanCondition> comparison(Comparison test) {
    if (test.relation() == Relation.UNEQUAL) {
      return Optional.empty();
    }
    return switch (test.form()) {
      case PLAIN ->
        pair(test.left(), test.right(), test.relation(), false)
            .map(pair -> condition(List.of(pair), test.relation(), false, test))
            .or(() -> pair(test.right(), test.left(), test.relation(), false)
                .map(pair -> condition(List.of(pair), test.relation().mirrored(), false, test)));
      case ANY ->
        pair(test.left(), test.right(), test.relation(), true)
            .map(pair -> condition(List.of(pair), test.relation(), true, test));
      default -> Optional.empty();
    };
  }

  private Optional<ScanCondition> rows(RowComparison test) {
    List<Pair> pairs = new ArrayList<>();
    for (int i = 0; i < test.comparers().size(); i++) {
      pair(test.left().get(i), test.right().get(i), test.relation(), false).ifPresent(pairs::add);
    }
    return pairs.size() == test.comparers().size()
        ? Optional.of(condition(pairs, test.relation(), false, test))
        : Optional.empty();
  }

  private Optional<ScanCondition> prefix(Call test) {
    String function =
        test.routine().body() instanceof Routine.Scalar scalar ? scalar.prefixFunction() : null;
    if (function == null
        || !test.routine().parameters().equals(List.of(TEXT, TEXT))
        || !Expressions.isFixed(test.operands().get(1))) {
      return Optional.empty();
    }
    Routine routine = catalog.routines().function(function, List.of(TEXT));
    Call prefix = new Call(routine, routine.result(), test.operands().subList(1, 2));
    return ofColumn(test.operands().get(0), Operator.STARTS_WITH, List.of(prefix), test);
  }

  private Optional<ScanCondition> ofColumn(
      BoundExpression tested,
      Operator operator,
      List<BoundExpression> operands,
      BoundExpression source) {
    return column(tested)
        .map(column -> new ScanCondition(List.of(column), operator, operands, false, source));
  }

  /** A column and the value, or array of values, that it is compared with. */
  private Optional<Pair> pair(
      BoundExpression tested, BoundExpression operand, Relation relation, boolean isList) {
    Optional<Variable> found =
        column(tested instanceof Cast cast && isExact(cast) ? cast.operand() : tested);
    if (found.isEmpty()
        || !Expressions.isFixed(operand)
        || !table.engineCompares(found.get(), tested.type(), relation != Relation.EQUAL)) {
      return Optional.empty();
    }
    SqlType compared = tested.type();
    SqlType given = isList ? operand.type().element().orElseThrow() : operand.type();
    if (given == compared
        || (INTEGERS.contains(given) && INTEGERS.contains(compared))
        || (LOCAL_TIMES.contains(given) && LOCAL_TIMES.contains(compared))) {
      return Optional.of(new Pair(found.get(), operand));
    }
    if (given != TIMESTAMP || compared != TIMESTAMPTZ) {
      return Optional.empty();
    }
    SqlType wanted = given == operand.type() ? compared : compared.array().orElseThrow();
    return catalog
        .conversion(operand.type(), wanted, SqlCast.Context.IMPLICIT)
        .map(conversion ->
            new Pair(found.get(), new Cast(operand, wanted, SqlType.NO_MODIFIER, conversion)));
  }

  private Optional<Variable> column(BoundExpression expression) {
    return Expressions.asVariable(expression).filter(variable -> table.positionOf(variable) >= 0);
  }

  /** Whether every value is the same number after the cast. */
  private static boolean isExact(Cast cast) {
    SqlType from = cast.operand().type();
    SqlType to = cast.type();
    return INTEGERS.contains(from)
        && cast.modifier() == SqlType.NO_MODIFIER
        && (to == NUMERIC || ((INTEGERS.contains(to) || to == FLOAT8) && to.size() > from.size()));
  }

  private static ScanCondition condition(
      List<Pair> pairs, Relation relation, boolean isList, BoundExpression source) {
    return new ScanCondition(
        pairs.stream().map(Pair::column).toList(),
        Operator.valueOf(relation.name()),
        pairs.stream().map(Pair::operand).toList(),
        isList,
        source);
  }
}
