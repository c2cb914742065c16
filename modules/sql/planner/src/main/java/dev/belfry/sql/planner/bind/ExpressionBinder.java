package dev.belfry.sql.planner.bind;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static dev.belfry.sql.spi.type.Types.BOOL;
import static dev.belfry.sql.spi.type.Types.INT4;
import static dev.belfry.sql.spi.type.Types.INT8;
import static dev.belfry.sql.spi.type.Types.NUMERIC;
import static dev.belfry.sql.spi.type.Types.UNKNOWN;

import com.google.common.primitives.Longs;
import dev.belfry.sql.catalog.DomainType;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Comparing;
import dev.belfry.sql.planner.bound.BoundExpression.Constant;
import dev.belfry.sql.planner.bound.BoundExpression.Construct;
import dev.belfry.sql.planner.bound.BoundExpression.Form;
import dev.belfry.sql.planner.bound.BoundExpression.Subject;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.OrderKey;
import dev.belfry.sql.planner.bound.Relation;
import dev.belfry.sql.planner.bound.Subquery;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import dev.belfry.sql.syntax.Expression;
import dev.belfry.sql.syntax.Query;
import dev.belfry.sql.syntax.TypeName;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Binds expressions. A literal or parameter stays without a type until its use gives it one. */
final class ExpressionBinder {
  private static final Set<Expression.Form> CONDITIONAL =
      EnumSet.of(Expression.Form.CASE, Expression.Form.CASE_OF, Expression.Form.COALESCE);

  final ComparisonBinder comparisons;
  final CallBinder calls;
  final StructureBinder structures;
  final SelectorBinder selectors;
  private final Binder binder;
  private final WholeRows wholeRows;
  private final SubqueryBinder subqueries;
  private final StatementCatalog catalog;
  private final ParameterTypes parameters;
  private final Coercer coercer;

  ExpressionBinder(Binder binder) {
    this.binder = binder;
    this.catalog = binder.catalog;
    this.parameters = binder.parameters;
    this.coercer = binder.coercer;
    this.comparisons = new ComparisonBinder(catalog, coercer);
    this.structures = new StructureBinder(catalog, coercer);
    this.selectors = new SelectorBinder(binder);
    this.wholeRows = binder.wholeRows;
    this.calls = new CallBinder(binder);
    this.subqueries = new SubqueryBinder(binder);
  }

  BoundExpression bind(Expression expression, Scope scope) {
    BoundExpression variable = asVariable(expression, scope);
    if (variable != null) {
      return variable;
    } else if (expression instanceof Expression.Replacement change) {
      BoundExpression whole = bind(change.variable(), scope);
      return selectors.replace(
          whole,
          change.path(),
          bind(change.value(), scope),
          "variable " + quote(change.variable().column()),
          scope);
    } else if (expression instanceof Expression.Name name) {
      BoundExpression system = new SystemColumns(binder).bind(name, scope);
      if (system != null) {
        return system;
      }
      return name.table() == null && scope.meansRow(name.column())
          ? scope.wholeRow(name.column(), wholeRows)
          : scope.column(name);
    } else if (expression instanceof Expression.Star star && star.table() != null) {
      return scope.wholeRow(star.table(), wholeRows);
    } else if (expression instanceof Expression.Selection part) {
      return Positions.at(
          part.position(),
          () -> selectors.read(bind(part.operand(), scope), part.selector(), scope));
    } else if (expression instanceof Expression.Digits digits) {
      return number(digits.text());
    } else if (expression instanceof Expression.Text literal) {
      return Constant.of(UNKNOWN, literal.value());
    } else if (expression instanceof Expression.Bits bits) {
      return coercer.implicit(
          Constant.of(UNKNOWN, bits.text()),
          coercer.resolve(new TypeName("bit", List.of(), false, 0)));
    } else if (expression instanceof Expression.Truth truth) {
      return Constant.of(BOOL, truth.value());
    } else if (expression instanceof Expression.Parameter parameter) {
      return parameters.reference(parameter.number() - 1);
    } else if (expression instanceof Expression.Cast cast) {
      return Positions.at(cast.type().position(), () -> cast(cast, scope));
    } else if (expression instanceof Expression.Call call) {
      return calls.bind(call, scope);
    } else if (expression instanceof Expression.Operation operation) {
      return Positions.at(operation.position(), () -> operation(operation, scope));
    } else if (expression instanceof Expression.Quantified test) {
      return quantified(test, scope);
    } else if (expression instanceof Expression.Subquery subquery) {
      return subqueries.single(subquery, scope);
    } else if (expression instanceof Expression.Exists exists) {
      return subqueries.exists(exists.query(), scope);
    } else if (expression instanceof Expression.ArrayOfQuery array) {
      return subqueries.array(array.query(), scope);
    } else if (expression instanceof Expression.Compound compound) {
      return compound(compound, scope);
    }
    throw SqlError.SYNTAX.because("DEFAULT and * cannot be part of an expression");
  }

  List<BoundExpression> bindAll(List<Expression> expressions, Scope scope) {
    return Expressions.map(expressions, expression -> bind(expression, scope));
  }

  /** The same for a list in which {@code table.*} stands for that table's columns. */
  List<BoundExpression> bindList(List<Expression> expressions, Scope scope) {
    List<BoundExpression> bound = new ArrayList<>(expressions.size());
    for (Expression expression : expressions) {
      if (isStar(expression)) {
        expand(expression, scope).forEach(field -> bound.add(field.value()));
      } else {
        bound.add(bind(expression, scope));
      }
    }
    return bound;
  }

  static boolean isStar(Expression expression) {
    return expression instanceof Expression.Star || expression instanceof Expression.AllFields;
  }

  /** The columns or fields that a star stands for. */
  List<Range.Field> expand(Expression star, Scope scope) {
    BoundExpression variable = asVariable(star, scope);
    if (variable != null) {
      return StructureBinder.fieldsOf(variable);
    }
    return star instanceof Expression.AllFields all
        ? StructureBinder.fieldsOf(bind(all.operand(), scope))
        : scope.expand(((Expression.Star) star).table());
  }

  /** A value to sort or group by. */
  BoundExpression sortable(Expression expression, Scope scope) {
    BoundExpression key = coercer.typed(bind(expression, scope));
    key.type().requireOrder();
    return key;
  }

  List<OrderKey> order(List<Query.Order> keys, Scope scope) {
    return Expressions.map(
        keys,
        key -> new OrderKey(sortable(key.expression(), scope), key.descending(), key.nullsFirst()));
  }

  BoundExpression operator(String symbol, List<BoundExpression> operands) {
    Relation relation = operands.size() == 2 ? Relation.withSymbol(symbol).orElse(null) : null;
    if (relation != null) {
      return comparisons.operator(relation, operands.get(0), operands.get(1));
    }
    if (!catalog.routines().hasOperator(symbol)) {
      throw SqlError.NOT_SUPPORTED.because("operator " + symbol + " is not supported");
    }
    return coercer.call(
        catalog.routines().operator(symbol, Expressions.typesOf(operands)), operands);
  }

  /** Null unless it names a routine's variable. */
  private @Nullable BoundExpression asVariable(Expression expression, Scope scope) {
    VariableBinder variables = binder.routineVariables;
    if (variables == null) {
      return null;
    } else if (expression instanceof Expression.Name name) {
      return variables.bind(name, scope);
    } else if (expression instanceof Expression.Star star) {
      return variables.row(star.table(), scope);
    }
    return expression instanceof Expression.Parameter parameter
        ? variables.parameter(parameter.number())
        : null;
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
    SqlType type = coercer.declared(cast.type());
    int modifier = Coercer.modifierOf(cast.type(), type);
    return new DomainBinder(binder)
        .checked(converted(cast.operand(), DomainType.erased(type), modifier, scope), type);
  }

  private BoundExpression converted(Expression value, SqlType type, int modifier, Scope scope) {
    SqlType element = type.element().orElse(null);
    if (element == null || !is(value, Expression.Form.ARRAY)) {
      BoundExpression bound = bind(value, scope);
      // Every row is a record, and stays one with known fields.
      return type == Types.RECORD && bound.type() instanceof RowType
          ? bound
          : coercer.explicit(bound, type, modifier);
    }
    List<BoundExpression> items = Expressions.map(
        value.parts(),
        item -> is(item, Expression.Form.ARRAY)
            ? converted(item, type, modifier, scope)
            : bind(item, scope));
    boolean nests = items.stream().anyMatch(item -> item.type().element().isPresent());
    items.replaceAll(item -> coercer.explicit(item, nests ? type : element, modifier));
    return new Construct(Form.ARRAY, type, items);
  }

  private BoundExpression quantified(Expression.Quantified test, Scope scope) {
    if (test.array() instanceof Expression.Subquery rows) {
      return subqueries.comparison(
          test.all() ? Subquery.Kind.ALL : Subquery.Kind.ANY,
          test.operator(),
          isRow(test.left())
              ? bindList(test.left().parts(), scope)
              : List.of(bind(test.left(), scope)),
          rows,
          scope);
    }
    return comparisons.quantified(
        test.operator(), test.all(), bind(test.left(), scope), bind(test.array(), scope));
  }

  private BoundExpression operation(Expression.Operation operation, Scope scope) {
    String symbol = operation.operator();
    List<Expression> parts = operation.parts();
    Relation relation = parts.size() == 2 ? Relation.withSymbol(symbol).orElse(null) : null;
    if (relation != null && isRow(parts.get(0))) {
      if (isRow(parts.get(1))) {
        return comparisons.rows(
            relation,
            bindList(parts.get(0).parts(), scope),
            bindList(parts.get(1).parts(), scope));
      } else if (parts.get(1) instanceof Expression.Subquery row) {
        return subqueries.comparison(
            Subquery.Kind.SINGLE, symbol, bindList(parts.get(0).parts(), scope), row, scope);
      }
    }
    return operator(symbol, bindAll(parts, scope));
  }

  private BoundExpression compound(Expression.Compound compound, Scope scope) {
    if (compound.form() == Expression.Form.IN
        && compound.parts().stream().allMatch(ExpressionBinder::isRow)) {
      return comparisons.rowIn(
          compound.parts().stream().map(row -> bindList(row.parts(), scope)).toList());
    }
    if (compound.form() == Expression.Form.GROUPING) {
      return calls.grouping(compound.parts(), scope);
    }
    if (compound.form() == Expression.Form.IS_DISTINCT
        && compound.parts().stream().allMatch(ExpressionBinder::isRow)) {
      return comparisons.distinctRows(
          bindList(compound.parts().get(0).parts(), scope),
          bindList(compound.parts().get(1).parts(), scope));
    }
    List<BoundExpression> parts =
        isRow(compound) ? bindList(compound.parts(), scope) : bindAll(compound.parts(), scope);
    if (CONDITIONAL.contains(compound.form())) {
      CallBinder.refuseSets(parts, "CASE or COALESCE");
    }
    return switch (compound.form()) {
      case AND -> logic(Form.AND, parts);
      case OR -> logic(Form.OR, parts);
      case NOT -> logic(Form.NOT, parts);
      case IS_NULL -> structures.nullTest(parts.get(0), true);
      case IS_NOT_NULL -> structures.nullTest(parts.get(0), false);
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
      case BETWEEN_SYMMETRIC -> comparisons.betweenEither(parts.get(0), parts.get(1), parts.get(2));
      case IN -> comparisons.in(parts.get(0), parts.subList(1, parts.size()));
      case COALESCE -> mixed(Form.COALESCE, parts);
      case GREATEST -> mixed(Form.GREATEST, parts);
      case LEAST -> mixed(Form.LEAST, parts);
      case ARRAY -> structures.array(parts);
      case CASE -> choice(Form.CASE, parts);
      case CASE_OF -> choice(Form.CASE_OF, parts);
      case ROW -> structures.row(parts);
      case GROUPING -> throw new IllegalStateException("GROUPING is bound as a call");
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

  static boolean isRow(Expression expression) {
    return is(expression, Expression.Form.ROW);
  }

  private static boolean is(Expression expression, Expression.Form form) {
    return expression instanceof Expression.Compound compound && compound.form() == form;
  }
}
