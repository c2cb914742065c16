package dev.belfry.sql.planner.bind;

import static dev.belfry.sql.spi.type.Types.ANYARRAY;
import static dev.belfry.sql.spi.type.Types.BOOL;
import static dev.belfry.sql.spi.type.Types.INT4;
import static dev.belfry.sql.spi.type.Types.INT8;
import static dev.belfry.sql.spi.type.Types.NUMERIC;
import static dev.belfry.sql.spi.type.Types.UNKNOWN;

import com.google.common.primitives.Longs;
import dev.belfry.sql.catalog.Routine;
import dev.belfry.sql.catalog.Signature;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.AggregateCall;
import dev.belfry.sql.planner.bound.BoundExpression.Call;
import dev.belfry.sql.planner.bound.BoundExpression.Comparing;
import dev.belfry.sql.planner.bound.BoundExpression.Constant;
import dev.belfry.sql.planner.bound.BoundExpression.Construct;
import dev.belfry.sql.planner.bound.BoundExpression.Form;
import dev.belfry.sql.planner.bound.BoundExpression.Subject;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Relation;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.syntax.Expression;
import java.util.ArrayList;
import java.util.List;

/** Binds expressions. A literal or parameter stays without a type until its use gives it one. */
final class ExpressionBinder {
  private final StatementCatalog catalog;
  private final ParameterTypes parameters;
  private final Coercer coercer;
  private final ComparisonBinder comparisons;

  ExpressionBinder(StatementCatalog catalog, ParameterTypes parameters, Coercer coercer) {
    this.catalog = catalog;
    this.parameters = parameters;
    this.coercer = coercer;
    this.comparisons = new ComparisonBinder(catalog, coercer);
  }

  BoundExpression bind(Expression expression, Scope scope) {
    if (expression instanceof Expression.Name name) {
      return scope.column(name);
    } else if (expression instanceof Expression.Digits digits) {
      return number(digits.text());
    } else if (expression instanceof Expression.Text literal) {
      return Constant.of(UNKNOWN, literal.value());
    } else if (expression instanceof Expression.Truth truth) {
      return Constant.of(BOOL, truth.value());
    } else if (expression instanceof Expression.Parameter parameter) {
      return parameters.reference(parameter.number() - 1);
    } else if (expression instanceof Expression.Cast cast) {
      return cast(cast, scope);
    } else if (expression instanceof Expression.Call call) {
      return call(call, scope);
    } else if (expression instanceof Expression.Operation operation) {
      return operation(operation, scope);
    } else if (expression instanceof Expression.Quantified test) {
      return comparisons.quantified(
          Relation.withSymbol(test.operator()).orElseThrow(),
          test.all(),
          bind(test.left(), scope),
          bind(test.array(), scope));
    } else if (expression instanceof Expression.Compound compound) {
      return compound(compound, scope);
    }
    throw SqlError.SYNTAX.because("DEFAULT and * cannot be part of an expression");
  }

  /** A call of any kind of function. */
  Call anyCall(Expression.Call call, Scope scope) {
    List<BoundExpression> arguments = bindAll(call.parts(), scope);
    Routine routine = catalog.function(call.function(), Expressions.typesOf(arguments));
    boolean aggregates = routine.body() instanceof Routine.Aggregating;
    if (!aggregates && (call.distinct() || call.star())) {
      throw SqlError.WRONG_OBJECT_TYPE.because(
          call.function() + " is no aggregate, so it takes no DISTINCT or *");
    }
    if (aggregates && arguments.isEmpty() && !call.star()) {
      throw SqlError.WRONG_OBJECT_TYPE.because(
          "an aggregate without arguments is written " + call.function() + "(*)");
    }
    if (aggregates
        && (!scope.allowsAggregates()
            || arguments.stream().anyMatch(GroupingCheck::hasAggregate))) {
      throw SqlError.GROUPING.because("the aggregate " + call.function() + " cannot be used here");
    }
    return coercer.call(routine, arguments);
  }

  private List<BoundExpression> bindAll(List<Expression> expressions, Scope scope) {
    List<BoundExpression> bound = new ArrayList<>(expressions.size());
    for (Expression expression : expressions) {
      bound.add(bind(expression, scope));
    }
    return bound;
  }

  private Constant number(String digits) {
    Long whole = Longs.tryParse(digits);
    if (whole == null) {
      return Constant.of(NUMERIC, coercer.read(digits, NUMERIC, SqlType.NO_MODIFIER));
    }
    return whole == whole.intValue()
        ? Constant.of(INT4, whole.intValue())
        : Constant.of(INT8, whole);
  }

  /** A cast of {@code ARRAY[...]} reaches its items, which gives an empty one its type. */
  private BoundExpression cast(Expression.Cast cast, Scope scope) {
    SqlType type = coercer.resolve(cast.type());
    int modifier = Coercer.modifierOf(cast.type(), type);
    SqlType element = type.element().orElse(null);
    if (element != null && is(cast.operand(), Expression.Form.ARRAY)) {
      List<BoundExpression> items = bindAll(cast.operand().parts(), scope);
      items.replaceAll(item -> coercer.explicit(item, element, modifier));
      return new Construct(Form.ARRAY, type, items);
    }
    return coercer.explicit(bind(cast.operand(), scope), type, modifier);
  }

  private BoundExpression call(Expression.Call written, Scope scope) {
    Call call = anyCall(written, scope);
    if (call.routine().body() instanceof Routine.Tabular) {
      throw SqlError.NOT_SUPPORTED.because(
          written.function() + " is supported only in FROM, or selected alone");
    }
    return call.routine().body() instanceof Routine.Aggregating
        ? new AggregateCall(call, written.distinct())
        : call;
  }

  private BoundExpression operation(Expression.Operation operation, Scope scope) {
    String symbol = operation.operator();
    List<Expression> parts = operation.parts();
    Relation relation = parts.size() == 2 ? Relation.withSymbol(symbol).orElse(null) : null;
    if (relation != null && isRow(parts.get(0)) && isRow(parts.get(1))) {
      return comparisons.rows(
          relation, bindAll(parts.get(0).parts(), scope), bindAll(parts.get(1).parts(), scope));
    }
    List<BoundExpression> operands = bindAll(parts, scope);
    if (relation != null) {
      return comparisons.operator(relation, operands.get(0), operands.get(1));
    }
    if (!catalog.hasOperator(symbol)) {
      throw SqlError.NOT_SUPPORTED.at(
          operation.position(), "operator " + symbol + " is not supported");
    }
    return coercer.call(catalog.operator(symbol, Expressions.typesOf(operands)), operands);
  }

  private BoundExpression compound(Expression.Compound compound, Scope scope) {
    if (compound.form() == Expression.Form.IN
        && compound.parts().stream().allMatch(ExpressionBinder::isRow)) {
      return comparisons.rowIn(
          compound.parts().stream().map(row -> bindAll(row.parts(), scope)).toList());
    }
    List<BoundExpression> parts = bindAll(compound.parts(), scope);
    return switch (compound.form()) {
      case AND -> logic(Form.AND, parts);
      case OR -> logic(Form.OR, parts);
      case NOT -> logic(Form.NOT, parts);
      case IS_NULL -> new Construct(Form.IS_NULL, BOOL, List.of(coercer.typed(parts.get(0))));
      case IS_NOT_NULL ->
        new Construct(Form.IS_NOT_NULL, BOOL, List.of(coercer.typed(parts.get(0))));
      case IS_TRUTH ->
        new Construct(
            Form.NOT,
            BOOL,
            List.of(comparisons.compare(
                Comparing.IS_DISTINCT,
                Relation.EQUAL,
                coercer.condition(parts.get(0), "IS"),
                parts.get(1))));
      case IS_DISTINCT ->
        comparisons.compare(Comparing.IS_DISTINCT, Relation.EQUAL, parts.get(0), parts.get(1));
      case NULLIF ->
        comparisons.compare(Comparing.NULLIF, Relation.EQUAL, parts.get(0), parts.get(1));
      case BETWEEN -> comparisons.between(parts.get(0), parts.get(1), parts.get(2));
      case IN -> comparisons.in(parts.get(0), parts.subList(1, parts.size()));
      case COALESCE -> mixed(Form.COALESCE, parts);
      case GREATEST -> mixed(Form.GREATEST, parts);
      case LEAST -> mixed(Form.LEAST, parts);
      case ARRAY -> array(parts);
      case CASE -> choice(Form.CASE, parts);
      case CASE_OF -> choice(Form.CASE_OF, parts);
      case ROW -> throw SqlError.NOT_SUPPORTED.because("a row is supported only in a comparison");
    };
  }

  private Construct logic(Form form, List<BoundExpression> operands) {
    operands.replaceAll(operand -> coercer.condition(operand, form.name()));
    return new Construct(form, BOOL, operands);
  }

  private Construct mixed(Form form, List<BoundExpression> values) {
    SqlType type = coercer.commonType(values, form.name());
    values.replaceAll(value -> coercer.implicit(value, type));
    return new Construct(form, type, values);
  }

  private Construct array(List<BoundExpression> items) {
    if (items.isEmpty()) {
      throw SqlError.UNDETERMINED_TYPE.because("an empty array needs a cast, as in ARRAY[]::int[]");
    }
    Construct unified = mixed(Form.ARRAY, items);
    return new Construct(
        Form.ARRAY, Signature.actual(ANYARRAY, unified.type()), unified.operands());
  }

  /** Where the results' types are equally good, that of ELSE wins. */
  private Construct choice(Form form, List<BoundExpression> parts) {
    int first = form == Form.CASE_OF ? 1 : 0;
    int last = parts.size() - 1;
    if (form == Form.CASE_OF) {
      parts.set(0, coercer.typed(parts.get(0)));
    }
    List<BoundExpression> results = new ArrayList<>(List.of(parts.get(last)));
    for (int i = first; i < last; i += 2) {
      parts.set(
          i,
          form == Form.CASE
              ? coercer.condition(parts.get(i), "WHEN")
              : comparisons.compare(
                  Comparing.PLAIN, Relation.EQUAL, new Subject(parts.get(0).type()), parts.get(i)));
      results.add(parts.get(i + 1));
    }
    SqlType type = coercer.commonType(results, "CASE");
    for (int i = first + 1; i < last; i += 2) {
      parts.set(i, coercer.implicit(parts.get(i), type));
    }
    parts.set(last, coercer.implicit(parts.get(last), type));
    return new Construct(form, type, parts);
  }

  private static boolean isRow(Expression expression) {
    return is(expression, Expression.Form.ROW);
  }

  private static boolean is(Expression expression, Expression.Form form) {
    return expression instanceof Expression.Compound compound && compound.form() == form;
  }
}
