package dev.belfry.sql.planner.bound;

import static dev.belfry.sql.spi.type.Types.BOOL;
import static dev.belfry.sql.spi.type.Types.INT4;
import static dev.belfry.sql.syntax.Names.spelled;

import dev.belfry.sql.planner.bound.BoundExpression.AggregateCall;
import dev.belfry.sql.planner.bound.BoundExpression.Call;
import dev.belfry.sql.planner.bound.BoundExpression.Cast;
import dev.belfry.sql.planner.bound.BoundExpression.ColumnDefault;
import dev.belfry.sql.planner.bound.BoundExpression.Comparison;
import dev.belfry.sql.planner.bound.BoundExpression.Constant;
import dev.belfry.sql.planner.bound.BoundExpression.Construct;
import dev.belfry.sql.planner.bound.BoundExpression.Parameter;
import dev.belfry.sql.planner.bound.BoundExpression.RowComparison;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.syntax.Names;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;

/**
 * Prints an expression as SQL that binds to the same tree. So every cast is spelled out, and every
 * operator has its parentheses.
 *
 * @param qualifies whether a column comes with its source's alias
 */
public record ExpressionPrinter(boolean qualifies) {
  public String print(BoundExpression expression) {
    if (expression instanceof Constant constant) {
      return constant(constant);
    } else if (expression instanceof Parameter parameter) {
      return "$" + (parameter.index() + 1) + "::" + parameter.type();
    } else if (expression instanceof Variable variable) {
      boolean qualified = qualifies && !variable.source().isEmpty();
      return (qualified ? spelled(variable.source()) + "." : "") + spelled(variable.name());
    } else if (expression instanceof Call call) {
      return call(call);
    } else if (expression instanceof AggregateCall aggregate) {
      String arguments = aggregate.operands().isEmpty() ? "*" : list(aggregate.operands());
      return spelled(aggregate.call().routine().name())
          + (aggregate.distinct() ? "(DISTINCT " : "(") + arguments + ")";
    } else if (expression instanceof Cast cast) {
      return print(cast.operand()) + "::" + cast.type().spelling(cast.modifier());
    } else if (expression instanceof Comparison comparison) {
      return comparison(comparison);
    } else if (expression instanceof RowComparison rows) {
      return "(ROW(%s) %s ROW(%s))"
          .formatted(list(rows.left()), rows.relation().symbol(), list(rows.right()));
    } else if (expression instanceof Construct construct) {
      return construct(construct);
    }
    return expression instanceof ColumnDefault ? "DEFAULT" : "VALUE";
  }

  public String list(List<? extends BoundExpression> expressions) {
    return joined(expressions, ", ");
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
      return spelled(name) + "(" + list(operands) + ")";
    }
    return operands.size() == 1
        ? "(" + name + " " + print(operands.get(0)) + ")"
        : "(" + joined(operands, " " + name + " ") + ")";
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
      case IS_NULL -> "(" + print(operands.get(0)) + " IS NULL)";
      case IS_NOT_NULL -> "(" + print(operands.get(0)) + " IS NOT NULL)";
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
