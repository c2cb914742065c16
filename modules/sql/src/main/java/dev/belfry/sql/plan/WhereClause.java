package dev.belfry.sql.plan;

import static java.util.stream.Collectors.joining;

import dev.belfry.api.Column;
import dev.belfry.api.Condition;
import dev.belfry.api.Condition.Operator;
import dev.belfry.sql.expression.Binder;
import dev.belfry.sql.expression.Casts;
import dev.belfry.sql.expression.Comparisons;
import dev.belfry.sql.expression.Expr;
import dev.belfry.sql.expression.Frame;
import dev.belfry.sql.expression.LikePattern;
import dev.belfry.sql.expression.Logic;
import dev.belfry.sql.expression.TableScope;
import dev.belfry.sql.syntax.Term;
import dev.belfry.sql.syntax.Term.Compound;
import dev.belfry.sql.syntax.Term.Form;
import dev.belfry.sql.type.SqlType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A table's WHERE, split into what its scan tests and what is left to test on the rows. */
final class WhereClause {
  private static final Map<String, Operator> OPERATORS = Map.of(
      "=", Operator.EQUAL,
      "<", Operator.BELOW,
      "<=", Operator.AT_MOST,
      ">", Operator.ABOVE,
      ">=", Operator.AT_LEAST);

  final List<Restriction> restrictions = new ArrayList<>();

  /** All of it, for testing a row again after a wait for its lock. */
  final Expr whole;

  /** What the scan does not test; null if that is nothing. */
  final @Nullable Expr rest;

  private final Binder binder;
  private final TableScope scope;

  WhereClause(Binder binder, TableScope scope, @Nullable Term where) {
    this.binder = binder;
    this.scope = scope;
    List<Expr> all = new ArrayList<>();
    List<Expr> left = new ArrayList<>();
    for (Term conjunct : where == null ? List.<Term>of() : conjunctsOf(where)) {
      Expr test = Logic.condition(binder.bind(conjunct, scope), "WHERE");
      all.add(test);
      if (!pushDown(conjunct)) {
        left.add(test);
      }
    }
    whole = Logic.and(all);
    rest = left.isEmpty() ? null : Logic.and(left);
  }

  /** The value that a column must equal, if there is one. */
  @Nullable
  Expr pinned(Column<?> column) {
    for (Restriction restriction : restrictions) {
      if (restriction.pinned() != null && restriction.column().equals(column)) {
        return restriction.pinned();
      }
    }
    return null;
  }

  boolean restricts(Column<?> column) {
    return restrictions.stream().anyMatch(restriction -> restriction.column().equals(column));
  }

  private static List<Term> conjunctsOf(Term term) {
    return term instanceof Compound and && and.form() == Form.AND
        ? and.parts().stream().flatMap(part -> conjunctsOf(part).stream()).toList()
        : List.of(term);
  }

  /** Adds what a scan can test of a conjunct, and returns whether that is all of it. */
  private boolean pushDown(Term conjunct) {
    List<Term> parts = conjunct.parts();
    if (conjunct instanceof Term.Operation test && OPERATORS.containsKey(test.operator())) {
      String operator = test.operator();
      String mirrored = operator.replace('<', '#').replace('>', '<').replace('#', '>');
      return pushComparison(parts.get(0), operator, parts.get(1))
          || pushComparison(parts.get(1), mirrored, parts.get(0));
    }
    if (conjunct instanceof Term.Name) {
      return pushComparison(conjunct, "=", new Term.Truth(true));
    }
    if (parts.isEmpty() || !(parts.get(0) instanceof Term.Name name)) {
      return false;
    }
    Expr tested = scope.column(name);
    if (conjunct instanceof Term.Quantified test) {
      return !test.all()
          && pushList(
              tested,
              test.operator(),
              Comparisons.arrayFor(tested, binder.bind(test.array(), scope)));
    }
    return conjunct instanceof Compound test && pushCompound(test, tested);
  }

  private boolean pushCompound(Compound test, Expr tested) {
    List<Term> parts = test.parts();
    Column<?> column = columnOf(tested);
    return switch (test.form()) {
      case NOT -> pushComparison(parts.get(0), "=", new Term.Truth(false));
      case IS_NULL -> add(column, " IS NULL", frame -> column.isNull());
      case IS_NOT_NULL -> add(column, " IS NOT NULL", frame -> column.isNotNull());
      case BETWEEN -> {
        boolean low = pushComparison(parts.get(0), ">=", parts.get(1));
        boolean high = pushComparison(parts.get(0), "<=", parts.get(2));
        yield low && high;
      }
      case IN ->
        pushList(
            tested,
            "=",
            Comparisons.listFor(tested, binder.bindAll(parts.subList(1, parts.size()), scope)));
      case LIKE -> {
        pushPrefix(column, binder.value(parts.get(1), scope), binder.value(parts.get(2), scope));
        yield false;
      }
      default -> false;
    };
  }

  private boolean pushComparison(Term left, String spelling, Term right) {
    if (Binder.isRow(left)) {
      return pushRows(left.parts(), spelling, right.parts());
    }
    Expr operand = operandFor(left, right);
    if (operand != null) {
      Column<?> column = columnOf(binder.bind(left, scope));
      restrictions.add(Restriction.comparing(column, operatorOf(spelling), operand, spelling));
    }
    return operand != null;
  }

  private boolean pushRows(List<Term> left, String spelling, List<Term> right) {
    List<Column<?>> columns = new ArrayList<>();
    List<Expr> operands = new ArrayList<>();
    for (int i = 0; i < left.size(); i++) {
      Expr operand = operandFor(left.get(i), right.get(i));
      if (operand == null) {
        return false;
      }
      columns.add(columnOf(binder.bind(left.get(i), scope)));
      operands.add(operand);
    }
    Operator operator = operatorOf(spelling);
    if (operator == Operator.EQUAL) {
      for (int i = 0; i < columns.size(); i++) {
        restrictions.add(
            Restriction.comparing(columns.get(i), operator, operands.get(i), spelling));
      }
    } else {
      restrictions.add(new Restriction(
          columns.get(0),
          null,
          columns.stream().map(Column::name).collect(joining(", ", "(", ") " + spelling + " ?")),
          frame ->
              Condition.row(columns, operator, Arrays.asList(Expr.evaluateAll(operands, frame)))));
    }
    return true;
  }

  private boolean pushList(Expr tested, String spelling, Expr array) {
    SqlType given = array.type().element().orElseThrow();
    SqlType element = scanType(tested.type(), given);
    if (!array.isFixed() || element == null || !OPERATORS.containsKey(spelling)) {
      return false;
    }
    Expr operands = Casts.widenElements(array, element);
    Column<?> column = columnOf(tested);
    Operator operator = operatorOf(spelling);
    return add(
        column,
        " " + spelling + " ANY (?)",
        frame -> Condition.any(
            column, operator, operands.evaluate(frame) instanceof List<?> list ? list : List.of()));
  }

  private void pushPrefix(Column<?> column, Expr pattern, Expr escape) {
    if (pattern.isFixed() && escape.isFixed()) {
      add(
          column,
          " starts with ?",
          frame -> Condition.of(
              column,
              Operator.STARTS_WITH,
              pattern.evaluate(frame) instanceof String text
                      && escape.evaluate(frame) instanceof String escapeText
                  ? new LikePattern(text, escapeText).prefix()
                  : null));
    }
  }

  /** The right side as a scan's operand for the left, if that is a column; otherwise null. */
  private @Nullable Expr operandFor(Term left, Term right) {
    if (!(left instanceof Term.Name name)) {
      return null;
    }
    SqlType columnType = scope.column(name).type();
    Expr operand = binder.bind(right, scope).orTyped(Comparisons.comparedAs(columnType));
    SqlType type = scanType(columnType, operand.type());
    return operand.isFixed() && type != null ? Casts.assignment(operand, type, "a scan") : null;
  }

  /**
   * The type in which to give an operand to a scan, which compares exactly. Null where SQL would
   * round the column's values or move them into a zone, so that the answers could differ.
   */
  private static @Nullable SqlType scanType(SqlType column, SqlType operand) {
    SqlType common = Casts.common(column, operand);
    if (operand == SqlType.DATE && column != SqlType.DATE) {
      return column == SqlType.TIMESTAMP ? operand : null; // a date can be beyond all timestamps
    }
    boolean rounds =
        common == SqlType.FLOAT8 && (column == SqlType.INT8 || column == SqlType.NUMERIC);
    boolean moves = common == SqlType.TIMESTAMPTZ && column != common;
    return rounds || moves ? null : common;
  }

  private boolean add(Column<?> column, String test, Function<Frame, Condition> condition) {
    return restrictions.add(new Restriction(column, null, column.name() + test, condition));
  }

  private Column<?> columnOf(Expr reference) {
    return scope.columns().get(reference.position());
  }

  private static Operator operatorOf(String spelling) {
    return Objects.requireNonNull(OPERATORS.get(spelling));
  }
}
