package dev.belfry.sql.planner.bound;

import static dev.belfry.sql.syntax.Names.spelled;
import static java.util.stream.Collectors.joining;

import dev.belfry.api.LockWait;
import dev.belfry.api.SortKey;
import dev.belfry.sql.planner.bound.BoundExpression.Constant;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.BoundStatement.CopyFrom;
import dev.belfry.sql.planner.bound.BoundStatement.CopyTo;
import dev.belfry.sql.planner.bound.BoundStatement.Delete;
import dev.belfry.sql.planner.bound.BoundStatement.Explain;
import dev.belfry.sql.planner.bound.BoundStatement.FunctionSource;
import dev.belfry.sql.planner.bound.BoundStatement.Insert;
import dev.belfry.sql.planner.bound.BoundStatement.OnConflict;
import dev.belfry.sql.planner.bound.BoundStatement.OrderKey;
import dev.belfry.sql.planner.bound.BoundStatement.Output;
import dev.belfry.sql.planner.bound.BoundStatement.Select;
import dev.belfry.sql.planner.bound.BoundStatement.Source;
import dev.belfry.sql.planner.bound.BoundStatement.TableSource;
import dev.belfry.sql.planner.bound.BoundStatement.Update;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Prints a bound statement as SQL that means the same. */
public final class SqlPrinter {
  private static final ExpressionPrinter EXPRESSIONS = new ExpressionPrinter(true);

  private SqlPrinter() {}

  public static String print(BoundStatement statement) {
    if (statement instanceof Select select) {
      return select(select);
    } else if (statement instanceof Insert insert) {
      return insert(insert);
    } else if (statement instanceof Update update) {
      return "UPDATE " + source(update.table()) + " SET " + assignments(update.assignments())
          + clause("WHERE", update.where()) + outputs(" RETURNING ", update.returning());
    } else if (statement instanceof Delete delete) {
      return "DELETE FROM " + source(delete.table()) + clause("WHERE", delete.where())
          + outputs(" RETURNING ", delete.returning());
    } else if (statement instanceof Explain explain) {
      return "EXPLAIN " + (explain.analyze() ? "ANALYZE " : "")
          + (explain.verbose() ? "VERBOSE " : "") + print(explain.statement());
    } else if (statement instanceof CopyFrom copy) {
      return "COPY " + spelled(copy.table().table().name()) + names(copy.columns()) + " FROM STDIN"
          + options(copy.options());
    }
    CopyTo copy = (CopyTo) statement;
    return "COPY (" + print(copy.query()) + ") TO STDOUT" + options(copy.options());
  }

  private static String select(Select select) {
    Source from = select.from();
    LockWait lock = select.lock();
    return (select.distinct() ? "SELECT DISTINCT" : "SELECT")
        + outputs(" ", select.outputs())
        + (from == null ? "" : " FROM " + source(from))
        + clause("WHERE", select.where())
        + listed(" GROUP BY ", select.groupBy(), SqlPrinter::key, "")
        + clause("HAVING", select.having())
        + listed(" ORDER BY ", select.orderBy(), SqlPrinter::orderKey, "")
        + clause("LIMIT", select.limit())
        + clause("OFFSET", select.offset())
        + (lock == null ? "" : " FOR UPDATE")
        + (lock == null || lock == LockWait.WAIT ? "" : " " + lock.name().replace('_', ' '));
  }

  private static String insert(Insert insert) {
    Select query = insert.query();
    OnConflict conflict = insert.onConflict();
    String rows;
    if (query != null) {
      rows = " " + select(query);
    } else if (insert.columns().isEmpty()) {
      rows = " DEFAULT VALUES";
    } else {
      rows = listed(" VALUES ", insert.rows(), row -> "(" + EXPRESSIONS.list(row) + ")", "");
    }
    return "INSERT INTO " + source(insert.table()) + names(insert.columns()) + rows
        + (conflict == null ? "" : onConflict(conflict))
        + outputs(" RETURNING ", insert.returning());
  }

  private static String onConflict(OnConflict conflict) {
    List<SortKey> keys =
        conflict.arbiters().isEmpty() ? List.of() : conflict.arbiters().get(0).keys();
    String target = conflict.arbiters().size() == 1
        ? " ON CONSTRAINT " + spelled(conflict.arbiters().get(0).name())
        : listed(" (", keys, key -> spelled(key.column().name()), ")");
    return " ON CONFLICT" + target
        + (conflict.assignments().isEmpty()
            ? " DO NOTHING"
            : " DO UPDATE SET " + assignments(conflict.assignments()))
        + clause("WHERE", conflict.where());
  }

  private static String source(Source source) {
    String alias = " AS " + spelled(source.alias());
    return source instanceof FunctionSource function
        ? EXPRESSIONS.print(function.call()) + alias + names(function.columns())
        : spelled(((TableSource) source).table().name()) + alias;
  }

  private static String outputs(String keyword, List<Output> outputs) {
    return listed(
        keyword,
        outputs,
        one -> EXPRESSIONS.print(one.expression()) + " AS "
            + spelled(one.variable().name()),
        "");
  }

  private static String assignments(List<Output> assignments) {
    return listed(
        "",
        assignments,
        one -> spelled(one.variable().name()) + " = " + EXPRESSIONS.print(one.expression()),
        "");
  }

  private static String orderKey(OrderKey key) {
    String nulls = key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST";
    return key(key.expression())
        + (key.descending() ? " DESC" : "")
        + (key.nullsFirst() == key.descending() ? "" : nulls);
  }

  /** A bare number would be taken for a position. */
  private static String key(BoundExpression key) {
    return EXPRESSIONS.print(key)
        + (key instanceof Constant ? "::" + key.type().spelling(key.modifier()) : "");
  }

  private static String names(List<Variable> columns) {
    return listed(" (", columns, column -> spelled(column.name()), ")");
  }

  private static String options(Map<String, String> options) {
    return listed(
        " (",
        List.copyOf(new TreeMap<>(options).entrySet()),
        option -> option.getKey() + " " + ExpressionPrinter.literal(option.getValue()),
        ")");
  }

  private static String clause(String keyword, @Nullable BoundExpression expression) {
    return expression == null ? "" : " " + keyword + " " + EXPRESSIONS.print(expression);
  }

  /** Nothing at all for an empty list. */
  private static <T> String listed(
      String start, List<T> items, Function<T, String> printer, String end) {
    return items.isEmpty() ? "" : items.stream().map(printer).collect(joining(", ", start, end));
  }
}
