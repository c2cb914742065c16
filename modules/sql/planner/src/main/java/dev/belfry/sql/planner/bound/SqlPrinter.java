package dev.belfry.sql.planner.bound;

import static dev.belfry.sql.syntax.Names.spelled;

import dev.belfry.api.SortKey;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.BoundStatement.Change;
import dev.belfry.sql.planner.bound.BoundStatement.CopyFrom;
import dev.belfry.sql.planner.bound.BoundStatement.CopyTo;
import dev.belfry.sql.planner.bound.BoundStatement.Explain;
import dev.belfry.sql.planner.bound.BoundStatement.Insert;
import dev.belfry.sql.planner.bound.BoundStatement.Merge;
import dev.belfry.sql.planner.bound.BoundStatement.MergeClause;
import dev.belfry.sql.planner.bound.BoundStatement.OnConflict;
import dev.belfry.sql.planner.bound.BoundStatement.Write;
import dev.belfry.sql.planner.bound.Source.TableSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Prints a bound statement as SQL that means the same. */
public final class SqlPrinter {
  private final QueryPrinter queries = new QueryPrinter();
  private final ExpressionPrinter expressions = queries.expressions;

  private SqlPrinter() {}

  public static String print(BoundStatement statement) {
    return new SqlPrinter().statement(statement);
  }

  public static String printExpression(BoundExpression expression) {
    return new SqlPrinter().expressions.print(expression);
  }

  private String statement(BoundStatement statement) {
    if (statement instanceof Select select) {
      return queries.with(select.with(), this::statement)
          + queries.select(select.withCtes(List.of()));
    } else if (statement instanceof Write write) {
      String with = queries.with(write.with(), this::statement);
      String table = queries.source(write.table());
      String body = write instanceof Insert insert
          ? insert(insert, table)
          : write instanceof Change change ? change(change, table) : merge((Merge) write, table);
      return with + body + returning(write);
    } else if (statement instanceof Explain explain) {
      return "EXPLAIN " + (explain.options().analyze() ? "ANALYZE " : "")
          + (explain.options().verbose() ? "VERBOSE " : "") + statement(explain.statement());
    } else if (statement instanceof CopyFrom copy) {
      return "COPY " + spelled(copy.table().table().name()) + names(copy.columns()) + " FROM STDIN"
          + options(copy.options());
    }
    CopyTo copy = (CopyTo) statement;
    return "COPY (" + statement(copy.query()) + ") TO STDOUT" + options(copy.options());
  }

  private String insert(Insert insert, String table) {
    Select query = insert.query();
    OnConflict conflict = insert.onConflict();
    String rows;
    if (query != null) {
      rows = " " + queries.select(query);
    } else if (insert.columns().isEmpty()) {
      rows = " DEFAULT VALUES";
    } else {
      rows = " " + queries.values(insert.rows());
    }
    return "INSERT INTO " + table + names(insert.columns()) + rows
        + (conflict == null ? "" : onConflict(conflict));
  }

  private String onConflict(OnConflict conflict) {
    queries.nameAs("excluded", conflict.excluded().columns());
    List<SortKey> keys =
        conflict.arbiters().isEmpty() ? List.of() : conflict.arbiters().get(0).keys();
    String target = conflict.arbiters().size() == 1
        ? " ON CONSTRAINT " + spelled(conflict.arbiters().get(0).name())
        : QueryPrinter.listed(" (", keys, key -> spelled(key.column().name()), ")");
    return " ON CONFLICT" + target
        + (conflict.assignments().values().isEmpty()
            ? " DO NOTHING"
            : " DO UPDATE" + set(conflict.assignments()))
        + queries.clause("WHERE", conflict.where());
  }

  private String change(Change change, String table) {
    String from = change.from() == null ? "" : queries.source(change.from());
    return (change.assignments().values().isEmpty()
            ? "DELETE FROM " + table + (from.isEmpty() ? "" : " USING " + from)
            : "UPDATE " + table + set(change.assignments())
                + (from.isEmpty() ? "" : " FROM " + from))
        + queries.clause("WHERE", change.where());
  }

  private String merge(Merge merge, String table) {
    StringBuilder out =
        new StringBuilder("MERGE INTO " + table + " USING " + queries.source(merge.source()));
    out.append(queries.clause("ON", merge.on()));
    for (MergeClause clause : merge.clauses()) {
      List<Output> values = clause.assignments().values();
      out.append(" WHEN ").append(QueryPrinter.words(clause.match()));
      out.append(queries.clause("AND", clause.condition())).append(" THEN ");
      out.append(
          switch (clause.action()) {
            case NOTHING -> "DO NOTHING";
            case DELETE -> "DELETE";
            case UPDATE -> "UPDATE" + set(clause.assignments());
            case INSERT ->
              "INSERT" + names(Output.variablesOf(values)) + " "
                  + (values.isEmpty()
                      ? "DEFAULT VALUES"
                      : queries.values(List.of(Output.expressionsOf(values))));
          });
    }
    return out.toString();
  }

  private String set(Assignments assignments) {
    List<Output> single = new ArrayList<>(assignments.values());
    List<String> items = new ArrayList<>();
    for (Assignments.RowQuery query : assignments.queries()) {
      List<Output> own = single.stream()
          .filter(one -> Expressions.contains(one.expression(), query.results()::contains))
          .toList();
      single.removeAll(own);
      items.add(names(Output.variablesOf(own)).strip() + " = " + expressions.print(query.query()));
    }
    single.forEach(one ->
        items.add(spelled(one.variable().name()) + " = " + expressions.print(one.expression())));
    return " SET " + String.join(", ", items);
  }

  private String returning(Write write) {
    Returning returning = write.returning();
    if (returning.outputs().isEmpty()) {
      return "";
    }
    List<TableSource> versions = returning.versions();
    queries.nameAs(queries.aliasOf(write.table()), versions.get(0).columns());
    String before = queries.name(versions.get(1).alias(), versions.get(1));
    String after = queries.name(versions.get(2).alias(), versions.get(2));
    if (returning.action() != null) {
      expressions.spell(returning.action(), "merge_action()");
    }
    return queries.outputs(
        before.equals("old") && after.equals("new")
            ? " RETURNING "
            : " RETURNING WITH (OLD AS " + before + ", NEW AS " + after + ") ",
        returning.outputs());
  }

  private static String names(List<Variable> columns) {
    return QueryPrinter.listed(" (", columns, column -> spelled(column.name()), ")");
  }

  private static String options(Map<String, String> options) {
    return QueryPrinter.listed(
        " (",
        List.copyOf(new TreeMap<>(options).entrySet()),
        option -> option.getKey() + " " + ExpressionPrinter.literal(option.getValue()),
        ")");
  }
}
