package dev.belfry.sql.expression;

import static dev.belfry.sql.type.SqlType.BOOL;

import com.google.common.primitives.Longs;
import dev.belfry.sql.error.Failure;
import dev.belfry.sql.syntax.Term;
import dev.belfry.sql.syntax.Term.Compound;
import dev.belfry.sql.syntax.Term.Form;
import dev.belfry.sql.syntax.TypeName;
import dev.belfry.sql.type.Interval;
import dev.belfry.sql.type.SqlType;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Turns one statement's terms into expressions. */
public final class Binder {
  private static final Set<String> AGGREGATES = Set.of("count", "sum", "min", "max", "avg");
  private static final Set<String> ROW_SOURCES = Set.of("generate_series", "pg_listening_channels");

  private final Parameters parameters;
  private final ZoneId zone;
  private boolean callsSlowFunction;
  private boolean callsNotify;

  public Binder(Parameters parameters, ZoneId zone) {
    this.parameters = parameters;
    this.zone = zone;
  }

  public static boolean isAggregate(Term term) {
    return term instanceof Term.Call call && AGGREGATES.contains(call.function());
  }

  public static boolean hasAggregate(Term term) {
    return isAggregate(term) || term.parts().stream().anyMatch(Binder::hasAggregate);
  }

  /** Whether this calls a function that gives rows. */
  public static boolean isRowSource(Term term) {
    return term instanceof Term.Call call && ROW_SOURCES.contains(call.function());
  }

  /** Whether anything bound so far may take long to evaluate. */
  public boolean callsSlowFunction() {
    return callsSlowFunction;
  }

  /** Whether anything bound so far calls the transaction. */
  public boolean callsNotify() {
    return callsNotify;
  }

  /** An expression that is a result in itself, so that a bare literal is text. */
  public Expr value(Term term, Scope scope) {
    return bind(term, scope).orTyped(SqlType.TEXT);
  }

  /** An expression that may still be waiting for a type. */
  public Expr bind(Term term, Scope scope) {
    Expr substitute = scope.substitute(term);
    if (substitute != null) {
      return substitute;
    }
    if (term instanceof Term.Name name) {
      return scope.column(name);
    } else if (term instanceof Term.Digits digits) {
      return number(digits.text());
    } else if (term instanceof Term.Text literal) {
      return text(literal.value());
    } else if (term instanceof Term.Truth truth) {
      return Expr.constant(BOOL, truth.value());
    } else if (term instanceof Term.Parameter parameter) {
      return parameters.reference(parameter.number());
    } else if (term instanceof Term.Cast cast) {
      return cast(cast, scope);
    } else if (term instanceof Term.Call call) {
      return call(call, scope);
    } else if (term instanceof Term.Operation operation) {
      return operation(operation, scope);
    } else if (term instanceof Term.Quantified test) {
      return Comparisons.quantified(
          test.operator(), test.all(), bind(test.left(), scope), bind(test.array(), scope));
    } else if (term instanceof Compound compound) {
      return compound(compound, scope);
    }
    throw Failure.SYNTAX.because("DEFAULT and * cannot be part of an expression");
  }

  public List<Expr> bindAll(List<Term> terms, Scope scope) {
    List<Expr> bound = new ArrayList<>(terms.size());
    for (Term term : terms) {
      bound.add(bind(term, scope));
    }
    return bound;
  }

  public static boolean isRow(Term term) {
    return term instanceof Compound compound && compound.form() == Form.ROW;
  }

  private Expr text(@Nullable String value) {
    return Expr.untyped(
        type -> Expr.constant(type, value == null ? null : type.parse(value, zone)));
  }

  private Expr number(String digits) {
    Long whole = Longs.tryParse(digits);
    if (whole == null) {
      return Expr.constant(SqlType.NUMERIC, SqlType.NUMERIC.parse(digits, zone));
    }
    return whole == whole.intValue()
        ? Expr.constant(SqlType.INT4, whole.intValue())
        : Expr.constant(SqlType.INT8, whole);
  }

  /** A cast of {@code ARRAY[...]} reaches its items, which gives an empty one its type. */
  private Expr cast(Term.Cast cast, Scope scope) {
    SqlType element = cast.type().type().element().orElse(null);
    if (element != null && cast.operand() instanceof Compound array && array.form() == Form.ARRAY) {
      TypeName itemType = new TypeName(element, cast.type().modifiers());
      return Comparisons.array(
          element,
          bindAll(array.parts(), scope).stream()
              .map(item -> Casts.explicit(item, itemType))
              .toList());
    }
    if (cast.type().type() == SqlType.INTERVAL
        && !cast.type().modifiers().isEmpty()
        && cast.operand() instanceof Term.Text literal
        && literal.value() != null) {
      return Expr.constant(
          SqlType.INTERVAL,
          Interval.parse(literal.value(), cast.type().modifiers().get(0)));
    }
    return Casts.explicit(bind(cast.operand(), scope), cast.type());
  }

  private Expr call(Term.Call call, Scope scope) {
    String name = call.function();
    if (isAggregate(call)) {
      throw Failure.GROUPING.because("the aggregate " + name + " cannot be used here");
    }
    if (isRowSource(call)) {
      throw Failure.NOT_SUPPORTED.because(name + " is supported only in FROM, or selected alone");
    }
    if (call.distinct()) {
      throw Failure.WRONG_OBJECT_TYPE.because(name + " is no aggregate, so it takes no DISTINCT");
    }
    callsSlowFunction |= Functions.SLOW.contains(name);
    callsNotify |= name.equals("pg_notify");
    return Functions.call(name, bindAll(call.parts(), scope));
  }

  private Expr operation(Term.Operation operation, Scope scope) {
    String operator = operation.operator();
    List<Term> parts = operation.parts();
    if (parts.size() == 1) {
      return Operators.unary(operator, bind(parts.get(0), scope));
    }
    if (!Comparisons.OPERATORS.contains(operator)) {
      return Operators.binary(operator, bind(parts.get(0), scope), bind(parts.get(1), scope));
    }
    if (isRow(parts.get(0)) && isRow(parts.get(1))) {
      return Comparisons.compareRows(
          operator, bindAll(parts.get(0).parts(), scope), bindAll(parts.get(1).parts(), scope));
    }
    return Comparisons.compare(operator, bind(parts.get(0), scope), bind(parts.get(1), scope));
  }

  private Expr compound(Compound compound, Scope scope) {
    if (compound.form() == Form.IN && compound.parts().stream().allMatch(Binder::isRow)) {
      return rowInList(compound.parts(), scope);
    }
    List<Expr> parts = bindAll(compound.parts(), scope);
    return switch (compound.form()) {
      case AND -> Logic.and(parts);
      case OR -> Logic.or(parts);
      case NOT -> Logic.not(parts.get(0));
      case IS_NULL -> Logic.isNull(parts.get(0), true);
      case IS_NOT_NULL -> Logic.isNull(parts.get(0), false);
      case IS_TRUTH ->
        Logic.not(Comparisons.isDistinct(Logic.condition(parts.get(0), "IS"), parts.get(1)));
      case IS_DISTINCT -> Comparisons.isDistinct(parts.get(0), parts.get(1));
      case BETWEEN -> between(parts);
      case IN ->
        Comparisons.quantified(
            "=",
            false,
            parts.get(0),
            Comparisons.listFor(parts.get(0), parts.subList(1, parts.size())));
      case LIKE -> LikePattern.test(parts, false);
      case ILIKE -> LikePattern.test(parts, true);
      case ARRAY -> array(parts);
      case CASE -> choice(parts, test -> test);
      case CASE_OF ->
        Comparisons.sharing(
            parts.get(0).orTyped(SqlType.TEXT),
            value -> choice(
                parts.subList(1, parts.size()), one -> Comparisons.compare("=", value, one)));
      case ROW -> throw Failure.NOT_SUPPORTED.because("a row is supported only in a comparison");
    };
  }

  private Expr rowInList(List<Term> rows, Scope scope) {
    List<Expr> tested = bindAll(rows.get(0).parts(), scope);
    return Logic.or(rows.stream()
        .skip(1)
        .map(row -> Comparisons.compareRows("=", tested, bindAll(row.parts(), scope)))
        .toList());
  }

  private static Expr between(List<Expr> parts) {
    return Comparisons.sharing(
        parts.get(0),
        value -> Logic.and(List.of(
            Comparisons.compare(">=", value, parts.get(1)),
            Comparisons.compare("<=", value, parts.get(2)))));
  }

  private static Expr array(List<Expr> items) {
    if (items.isEmpty()) {
      throw Failure.UNDETERMINED_TYPE.because("an empty array needs a cast, as in ARRAY[]::int[]");
    }
    List<Expr> unified = Casts.unify(items, "ARRAY");
    return Comparisons.array(unified.get(0).type(), unified);
  }

  private static Expr choice(List<Expr> parts, UnaryOperator<Expr> asCondition) {
    List<Expr> conditions = new ArrayList<>();
    List<Expr> results = new ArrayList<>();
    for (int i = 0; i + 1 < parts.size(); i += 2) {
      conditions.add(asCondition.apply(parts.get(i)));
      results.add(parts.get(i + 1));
    }
    results.add(parts.get(parts.size() - 1));
    return Logic.choice(conditions, results);
  }
}
