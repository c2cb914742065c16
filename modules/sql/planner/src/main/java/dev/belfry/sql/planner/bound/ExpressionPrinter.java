package dev.belfry.sql.planner.bound;

import static dev.belfry.sql.spi.type.Types.BOOL;
import static dev.belfry.sql.spi.type.Types.INT4;
import static dev.belfry.sql.syntax.Names.spelled;

import dev.belfry.sql.catalog.Routine;
import dev.belfry.sql.planner.bound.BoundExpression.Call;
import dev.belfry.sql.planner.bound.BoundExpression.Cast;
import dev.belfry.sql.planner.bound.BoundExpression.ColumnDefault;
import dev.belfry.sql.planner.bound.BoundExpression.Comparison;
import dev.belfry.sql.planner.bound.BoundExpression.Constant;
import dev.belfry.sql.planner.bound.BoundExpression.Construct;
import dev.belfry.sql.planner.bound.BoundExpression.GroupingBits;
import dev.belfry.sql.planner.bound.BoundExpression.OuterValue;
import dev.belfry.sql.planner.bound.BoundExpression.Parameter;
import dev.belfry.sql.planner.bound.BoundExpression.QuantifiedCall;
import dev.belfry.sql.planner.bound.BoundExpression.RowComparison;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.syntax.Names;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Prints an expression as SQL that binds to the same tree. So every cast is spelled out, and every
 * operator has its parentheses.
 */
public final class ExpressionPrinter {
  private final Function<Subquery.Body, String> queries;
  private final Map<BoundExpression, String> spellings = new HashMap<>();
  private Function<Routine, @Nullable String> schemas = routine -> null;

  /** {@code queries} prints a subquery with its parentheses. */
  public ExpressionPrinter(Function<Subquery.Body, String> queries) {
    this.queries = queries;
  }

  /** Says how to print a variable, which otherwise gets its bare name. */
  public void spell(Variable variable, String text) {
    spellings.put(variable, text);
  }

  /** Says which schema to print before a function's name, if any. */
  public void qualify(Function<Routine, @Nullable String> schemaOf) {
    schemas = schemaOf;
  }

  /** Has outer values printed as what they stand for. */
  public void correlate(List<Correlation> correlations) {
    correlations.forEach(one -> spellings.put(one.value(), print(one.argument())));
  }

  public String print(BoundExpression expression) {
    if (expression instanceof Constant constant) {
      return constant(constant);
    } else if (expression instanceof Parameter parameter) {
      return "$" + (parameter.index() + 1) + "::" + parameter.type();
    } else if (expression instanceof Variable variable) {
      return spellings.getOrDefault(variable, spelled(variable.name()));
    } else if (expression instanceof OuterValue value) {
      return spellings.getOrDefault(value, "$outer");
    } else if (expression instanceof Call call) {
      return call(call);
    } else if (expression instanceof AggregateCall aggregate) {
      return new CallPrinter(this).aggregate(aggregate);
    } else if (expression instanceof WindowCall call) {
      return new CallPrinter(this).window(call);
    } else if (expression instanceof GroupingBits) {
      return "GROUPING(" + list(expression.operands()) + ")";
    } else if (expression instanceof Subquery subquery) {
      return subquery(subquery);
    } else if (expression instanceof Cast cast) {
      return cast.type() instanceof RowType row && row.isAnonymous()
          ? print(cast.operand())
          : print(cast.operand()) + "::" + cast.type().spelling(cast.modifier());
    } else if (expression instanceof DomainValue value) {
      return print(value.operand()) + "::" + value.declared();
    } else if (expression instanceof Comparison comparison) {
      return comparison(comparison);
    } else if (expression instanceof QuantifiedCall test) {
      return "(%s %s %s (%s))"
          .formatted(
              print(test.operands().get(0)),
              test.routine().name(),
              test.all() ? "ALL" : "ANY",
              print(test.operands().get(1)));
    } else if (expression instanceof RowComparison rows) {
      return "(ROW(%s) %s ROW(%s))"
          .formatted(list(rows.left()), rows.relation().symbol(), list(rows.right()));
    } else if (expression instanceof Construct construct) {
      return construct(construct);
    }
    if (expression instanceof BoundExpression.CurrentOf current) {
      return "CURRENT OF " + spelled(current.cursor());
    }
    return expression instanceof ColumnDefault ? "DEFAULT" : "VALUE";
  }

  public String list(List<? extends BoundExpression> expressions) {
    return joined(expressions, ", ");
  }

  /** A value to sort or group by, where a bare number would be taken for a position. */
  public String key(BoundExpression key) {
    return print(key) + (key instanceof Constant ? "::" + key.type().spelling(key.modifier()) : "");
  }

  /** Nothing at all without keys. */
  public String orderBy(String keyword, List<OrderKey> keys) {
    return QueryPrinter.listed(
        keyword,
        keys,
        key -> key(key.expression())
            + (key.descending() ? " DESC" : "")
            + (key.nullsFirst() == key.descending()
                ? ""
                : key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST"),
        "");
  }

  /** A text in quotes. */
  public static String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  private static String constant(Constant constant) {
    String text = constant.text();
    if (text != null && (constant.type() == INT4 || constant.type() == BOOL)) {
      return text.startsWith("-") ? "(" + text + ")" : String.valueOf(constant.value());
    }
    return (text == null ? "NULL" : literal(text)) + "::"
        + constant.type().spelling(constant.modifier());
  }

  private String call(Call call) {
    String name = call.routine().name();
    List<BoundExpression> operands = call.operands();
    if (Names.isBareCall(name) && operands.isEmpty()) {
      return name;
    }
    if (Character.isJavaIdentifierStart(name.charAt(0))) {
      List<String> arguments = Expressions.map(operands, this::print);
      if (call.routine().convention().isVariadic()) {
        arguments.add("VARIADIC " + arguments.remove(arguments.size() - 1));
      }
      String schema = schemas.apply(call.routine());
      return (schema == null ? "" : spelled(schema) + ".") + spelled(name) + "("
          + String.join(", ", arguments) + ")";
    }
    return operands.size() == 1
        ? "(" + name + " " + print(operands.get(0)) + ")"
        : "(" + joined(operands, " " + name + " ") + ")";
  }

  private String subquery(Subquery subquery) {
    correlate(subquery.correlations());
    String query = queries.apply(subquery.body());
    BoundExpression test = subquery.test();
    if (test == null) {
      return switch (subquery.kind()) {
        case EXISTS -> "EXISTS " + query;
        case ARRAY -> "ARRAY" + query;
        default -> query;
      };
    }
    String tested = list(subquery.operands().subList(0, subquery.tested()));
    return "(%s %s %s%s)"
        .formatted(
            subquery.tested() == 1 ? tested : "ROW(" + tested + ")",
            symbolOf(test),
            subquery.kind() == Subquery.Kind.SINGLE ? "" : subquery.kind() + " ",
            query);
  }

  /** The operator by which a subquery's rows are tested. */
  public static String symbolOf(BoundExpression test) {
    if (test instanceof Comparison comparison) {
      return comparison.relation().symbol();
    } else if (test instanceof RowComparison rows) {
      return rows.relation().symbol();
    }
    return test instanceof Call call
        ? call.routine().name()
        : symbolOf(test.operands().get(0));
  }

  private String comparison(Comparison comparison) {
    String symbol = comparison.relation().symbol();
    String left = print(comparison.left());
    String right = print(comparison.right());
    return switch (comparison.form()) {
      case PLAIN -> "(" + left + " " + symbol + " " + right + ")";
      case ANY, ALL -> "(" + left + " " + symbol + " " + comparison.form() + " (" + right + "))";
      case IS_DISTINCT -> "(" + left + " IS DISTINCT FROM " + right + ")";
      case NULLIF -> "NULLIF(" + left + ", " + right + ")";
    };
  }

  private String construct(Construct construct) {
    List<BoundExpression> operands = construct.operands();
    return switch (construct.form()) {
      case AND, OR -> "(" + joined(operands, " " + construct.form() + " ") + ")";
      case NOT -> "(NOT " + print(operands.get(0)) + ")";
      case ROW, FIELD, ELEMENT, SLICE -> new StructurePrinter(this).print(construct);
      case IS_NULL, HAS_ONLY_NULLS -> "(" + print(operands.get(0)) + " IS NULL)";
      case IS_NOT_NULL, HAS_NO_NULLS -> "(" + print(operands.get(0)) + " IS NOT NULL)";
      case BETWEEN ->
        "(%s BETWEEN %s AND %s)"
            .formatted(
                print(operands.get(0)),
                comparedWith(operands.get(1)),
                comparedWith(operands.get(2)));
      case CASE -> "CASE" + branches(operands, this::print);
      case CASE_OF ->
        "CASE " + print(operands.get(0))
            + branches(operands.subList(1, operands.size()), this::comparedWith);
      case COALESCE, GREATEST, LEAST -> construct.form() + "(" + list(operands) + ")";
      case ARRAY ->
        "ARRAY[" + list(operands) + "]" + (operands.isEmpty() ? "::" + construct.type() : "");
    };
  }

  private String branches(
      List<BoundExpression> operands, Function<BoundExpression, String> condition) {
    StringBuilder out = new StringBuilder();
    for (int i = 0; i + 1 < operands.size(); i += 2) {
      out.append(" WHEN ").append(condition.apply(operands.get(i)));
      out.append(" THEN ").append(print(operands.get(i + 1)));
    }
    return out + " ELSE " + print(operands.get(operands.size() - 1)) + " END";
  }

  /** What a subject is compared with. */
  private String comparedWith(BoundExpression comparison) {
    return print(comparison.operands().get(1));
  }

  private String joined(List<? extends BoundExpression> expressions, String separator) {
    StringJoiner out = new StringJoiner(separator);
    for (BoundExpression expression : expressions) {
      out.add(print(expression));
    }
    return out.toString();
  }
}
