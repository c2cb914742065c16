package dev.belfry.sql.planner.deparse;

import static dev.belfry.sql.spi.type.Types.BOOL;
import static dev.belfry.sql.spi.type.Types.INT2;
import static dev.belfry.sql.spi.type.Types.INT4;
import static dev.belfry.sql.spi.type.Types.INT8;
import static dev.belfry.sql.spi.type.Types.NUMERIC;
import static dev.belfry.sql.spi.type.Types.TEXT;
import static dev.belfry.sql.spi.type.Types.UNKNOWN;
import static dev.belfry.sql.spi.type.Types.VOID;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.belfry.sql.catalog.Conversion;
import dev.belfry.sql.planner.bound.AggregateCall;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Call;
import dev.belfry.sql.planner.bound.BoundExpression.Cast;
import dev.belfry.sql.planner.bound.BoundExpression.Comparison;
import dev.belfry.sql.planner.bound.BoundExpression.Constant;
import dev.belfry.sql.planner.bound.BoundExpression.Construct;
import dev.belfry.sql.planner.bound.BoundExpression.Form;
import dev.belfry.sql.planner.bound.BoundExpression.GroupingBits;
import dev.belfry.sql.planner.bound.BoundExpression.OuterValue;
import dev.belfry.sql.planner.bound.BoundExpression.QuantifiedCall;
import dev.belfry.sql.planner.bound.BoundExpression.RowComparison;
import dev.belfry.sql.planner.bound.BoundExpression.Subject;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Correlation;
import dev.belfry.sql.planner.bound.DomainValue;
import dev.belfry.sql.planner.bound.ExpressionPrinter;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.OrderKey;
import dev.belfry.sql.planner.bound.Select;
import dev.belfry.sql.planner.bound.Subquery;
import dev.belfry.sql.planner.bound.WindowCall;
import dev.belfry.sql.spi.type.Identifiers;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Prints expressions, with every conversion that binding has added. */
final class ExpressionDeparser {
  private static final ImmutableList<SqlType> INTEGERS = ImmutableList.of(INT2, INT4, INT8);

  final Layout out;
  final Deparser deparser;
  /** Those of columns, which are variables or the fields of a function's rows. */
  final Map<BoundExpression, String> names = new HashMap<>();

  private final boolean pretty;
  private final QueryDeparser queries;
  private final Map<BoundExpression, BoundExpression> outerValues = new HashMap<>();

  ExpressionDeparser(Deparser deparser, boolean pretty, Layout out, QueryDeparser queries) {
    this.deparser = deparser;
    this.pretty = pretty;
    this.out = out;
    this.queries = queries;
  }

  void correlate(List<Correlation> correlations) {
    correlations.forEach(one -> outerValues.put(one.value(), one.argument()));
  }

  void print(BoundExpression expression) {
    if (expression instanceof Constant constant) {
      constant(constant, constant.modifier());
    } else if (expression instanceof Variable variable) {
      out.add(queries.nameOf(
          variable, names.getOrDefault(variable, Identifiers.spelled(variable.name()))));
    } else if (isColumn(expression)) {
      out.add(queries.nameOf(expression, requireNonNull(names.get(expression))));
    } else if (expression instanceof OuterValue value) {
      print(requireNonNull(outerValues.get(value)));
    } else if (expression instanceof Call call && Parentheses.isOperator(call)) {
      operation(call, call.routine().name(), call.routine().parameters());
    } else if (expression instanceof Call
        || expression instanceof AggregateCall
        || expression instanceof WindowCall) {
      new CallDeparser(this).print(expression);
    } else if (expression instanceof DomainValue value) {
      enclosed(() -> operand(value.operand(), value));
      out.add("::" + deparser.spelling(value.declared(), SqlType.NO_MODIFIER));
    } else if (expression instanceof Cast cast) {
      cast(cast);
    } else if (expression instanceof Comparison test) {
      comparison(test);
    } else if (expression instanceof QuantifiedCall test) {
      quantified(
          test,
          test.routine().name() + (test.all() ? " ALL" : " ANY"),
          test.routine().parameters().get(0));
    } else if (expression instanceof RowComparison rows) {
      out.add("(");
      call("ROW", rows.left()).add(" " + rows.relation().symbol() + " ");
      call("ROW", rows.right()).add(")");
    } else if (expression instanceof Subquery subquery) {
      subquery(subquery);
    } else if (expression instanceof Construct construct) {
      construct(construct);
    } else {
      call("GROUPING", ((GroupingBits) expression).operands());
    }
  }

  /** What a value of an outer query stands for. */
  BoundExpression resolved(BoundExpression value) {
    return value instanceof OuterValue ? resolved(requireNonNull(outerValues.get(value))) : value;
  }

  /** A value in a list, where {@code t.*} alone would mean the columns of {@code t}. */
  void item(BoundExpression value) {
    print(value);
    out.add(out.endsWith(".*") ? "::" + deparser.spelling(value.type(), SqlType.NO_MODIFIER) : "");
  }

  boolean isColumn(BoundExpression value) {
    return value instanceof Variable
        || (value instanceof Construct part
            && part.form() == Form.FIELD
            && names.containsKey(part));
  }

  /** PostgreSQL shows where a varchar is taken for a text. */
  void printAs(SqlType wanted, BoundExpression value) {
    print(as(wanted, value));
  }

  Layout list(List<? extends BoundExpression> values) {
    return out.list(values, ", ", this::print);
  }

  /** A value to sort or group by, where a bare number would be taken for a position. */
  void key(BoundExpression key) {
    boolean encloses = !isColumn(key)
        && (pretty
            || (key instanceof Call && !Parentheses.isOperator(key))
            || key instanceof AggregateCall
            || key instanceof WindowCall);
    out.add(encloses && !(key instanceof Constant) ? "(" : "");
    print(key);
    out.add(
        key instanceof Constant
            ? "::" + deparser.spelling(key.type(), key.modifier())
            : encloses ? ")" : "");
  }

  void order(List<OrderKey> keys) {
    out.list(keys, ", ", key -> {
      key(key.expression());
      out.add(key.descending() ? " DESC" : "")
          .add(
              key.nullsFirst() == key.descending()
                  ? ""
                  : key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST");
    });
  }

  Layout call(String name, List<BoundExpression> arguments) {
    out.add(name + "(");
    return list(arguments).add(")");
  }

  private void constant(Constant constant, int modifier) {
    SqlType type = constant.type();
    Object value = constant.value();
    String text = value == null ? "NULL" : type.format(value, deparser.context());
    if (value instanceof Boolean
        || (type == INT4 && text.matches("\\d+"))
        || (type == NUMERIC && modifier < 0 && text.matches("\\d+\\.\\d+"))) {
      out.add(value instanceof Boolean ? value.toString() : text);
    } else {
      out.add(value == null ? text : ExpressionPrinter.literal(text))
          .add(type == UNKNOWN ? "" : "::" + deparser.spelling(type, modifier));
    }
  }

  private void cast(Cast cast) {
    BoundExpression operand = cast.operand();
    if (cast.type() instanceof RowType row && row.isAnonymous()) {
      print(operand);
    } else if (operand instanceof Constant name
        && name.value() instanceof String text
        && cast.type().namesObjects()) {
      constant(
          Constant.of(cast.type(), cast.type().parse(text, deparser.context())),
          SqlType.NO_MODIFIER);
    } else if (operand instanceof Constant same && same.type() == cast.type()) {
      constant(same, cast.modifier());
    } else {
      enclosed(() -> operand(operand, cast));
      out.add("::" + deparser.spelling(cast.type(), cast.modifier()));
    }
  }

  private void comparison(Comparison test) {
    List<SqlType> types = test.comparer().parameters();
    switch (test.form()) {
      case PLAIN -> operation(test, test.relation().symbol(), types);
      case IS_DISTINCT -> operation(test, "IS DISTINCT FROM", types);
      case ANY, ALL -> quantified(test, test.relation().symbol() + " " + test.form(), types.get(0));
      case NULLIF -> call("NULLIF", test.operands());
    }
  }

  /** PostgreSQL has operators for integers of two sizes, so it widens neither. */
  private void operation(BoundExpression operation, String symbol, List<SqlType> types) {
    List<BoundExpression> operands = new ArrayList<>(operation.operands());
    int last = operands.size() - 1;
    if (last == 1
        && INTEGERS.containsAll(Expressions.typesOf(operands))
        && symbol.matches("[-+*/]|[<=>]+")) {
      int widened = isWidened(operands.get(1)) ? 1 : 0;
      operands.set(
          widened,
          isWidened(operands.get(widened))
              ? operands.get(widened).operands().get(0)
              : operands.get(widened));
    }
    enclosed(() -> {
      if (last == 1) {
        operand(as(types.get(0), operands.get(0)), operation);
      }
      out.add((last == 1 ? " " : "") + symbol + " ");
      operand(as(types.get(last), operands.get(last)), operation);
    });
  }

  private void quantified(BoundExpression test, String words, SqlType type) {
    enclosed(() -> {
      operand(as(type, test.operands().get(0)), test);
      out.add(" " + words + " (");
      BoundExpression array = test.operands().get(1);
      boolean needsCast = array instanceof Subquery; // or its rows would be taken for the values
      out.add(needsCast && !pretty ? "(" : "");
      operand(array, test);
      out.add(
          needsCast
              ? (pretty ? "::" : ")::") + deparser.spelling(array.type(), SqlType.NO_MODIFIER) + ")"
              : ")");
    });
  }

  private void subquery(Subquery subquery) {
    correlate(subquery.correlations());
    BoundExpression test = subquery.test();
    boolean encloses = test != null || subquery.kind() == Subquery.Kind.EXISTS;
    out.add(encloses ? "(" : "");
    if (test != null) {
      List<BoundExpression> tested = subquery.operands().subList(0, subquery.tested());
      out.add(tested.size() > 1 ? "(" : "");
      list(tested).add(tested.size() > 1 ? ")" : "");
      String words = ExpressionPrinter.symbolOf(test)
          + (subquery.kind() == Subquery.Kind.SINGLE ? "" : " " + subquery.kind());
      out.add(" " + (words.equals("= ANY") ? "IN" : words) + " ");
    }
    out.add(
        subquery.kind() == Subquery.Kind.EXISTS
            ? "EXISTS ("
            : subquery.kind() == Subquery.Kind.ARRAY ? "ARRAY(" : "(");
    queries.subquery((Select) subquery.body());
    out.add(encloses ? "))" : ")");
  }

  private void construct(Construct construct) {
    List<BoundExpression> operands = construct.operands();
    switch (construct.form()) {
      case AND, OR ->
        enclosed(
            () -> out.list(operands, " " + construct.form() + " ", one -> operand(one, construct)));
      case NOT ->
        enclosed(() -> {
          out.add("NOT ");
          operand(operands.get(0), construct);
        });
      case IS_NULL, HAS_ONLY_NULLS, IS_NOT_NULL, HAS_NO_NULLS ->
        enclosed(() -> {
          operand(operands.get(0), construct);
          out.add(
              construct.form() == Form.IS_NULL || construct.form() == Form.HAS_ONLY_NULLS
                  ? " IS NULL"
                  : " IS NOT NULL");
        });
      case BETWEEN ->
        print(new Construct(
            Form.AND,
            BOOL,
            Expressions.map(
                operands.subList(1, 3),
                bound -> bound.withOperands(List.of(
                    Expressions.replace(
                        bound.operands().get(0),
                        part -> part instanceof Subject ? operands.get(0) : null),
                    bound.operands().get(1))))));
      case CASE, CASE_OF -> choice(construct);
      case COALESCE, GREATEST, LEAST -> call(construct.form().name(), operands);
      case ARRAY -> {
        out.add("ARRAY[");
        list(operands)
            .add("]"
                + (operands.isEmpty()
                    ? "::" + deparser.spelling(construct.type(), SqlType.NO_MODIFIER)
                    : ""));
      }
      case ROW -> new RowDeparser(this, queries.sources).print(construct);
      case FIELD, ELEMENT, SLICE -> part(construct);
    }
  }

  private void choice(Construct choice) {
    List<BoundExpression> operands = choice.operands();
    boolean hasSubject = choice.form() == Form.CASE_OF;
    out.line(0, hasSubject ? "CASE " : "CASE").level += Layout.ITEM;
    list(operands.subList(0, hasSubject ? 1 : 0));
    for (int i = hasSubject ? 1 : 0; i + 1 < operands.size(); i += 2) {
      out.line(0, "WHEN ");
      print(hasSubject ? operands.get(i).operands().get(1) : operands.get(i));
      out.add(" THEN ");
      print(operands.get(i + 1));
    }
    out.line(0, "ELSE ");
    print(operands.get(operands.size() - 1));
    out.level -= Layout.ITEM;
    out.line(0, "END");
  }

  private void part(Construct part) {
    List<BoundExpression> operands = part.operands();
    boolean encloses = part.form() == Form.FIELD || !(operands.get(0) instanceof Variable);
    out.add(encloses ? "(" : "");
    list(operands.subList(0, 1)).add(encloses ? ")" : "");
    if (part.form() == Form.FIELD) {
      int position = (Integer) requireNonNull(((Constant) operands.get(1)).value());
      out.add("."
          + Identifiers.spelled(
              ((RowType) operands.get(0).type()).fields().get(position).name()));
      return;
    }
    for (List<BoundExpression> bounds :
        Lists.partition(operands.subList(1, operands.size()), part.form() == Form.SLICE ? 2 : 1)) {
      out.add("[")
          .list(bounds, ":", bound -> list(bound.type() == VOID ? List.of() : List.of(bound)))
          .add("]");
    }
  }

  private void operand(BoundExpression operand, BoundExpression parent) {
    boolean encloses = pretty && Parentheses.areNeeded(operand, parent);
    out.add(encloses ? "(" : "");
    print(operand);
    out.add(encloses ? ")" : "");
  }

  /** In parentheses, unless it is printed prettily. */
  private void enclosed(Runnable printer) {
    out.add(pretty ? "" : "(");
    printer.run();
    out.add(pretty ? "" : ")");
  }

  private static BoundExpression as(SqlType wanted, BoundExpression value) {
    return wanted == TEXT && value.type() == Types.VARCHAR
        ? new Cast(value, TEXT, SqlType.NO_MODIFIER, new Conversion.Relabel())
        : value;
  }

  private static boolean isWidened(BoundExpression value) {
    return value instanceof Cast cast
        && INTEGERS.contains(cast.operand().type())
        && INTEGERS.indexOf(cast.operand().type()) < INTEGERS.indexOf(cast.type());
  }
}
