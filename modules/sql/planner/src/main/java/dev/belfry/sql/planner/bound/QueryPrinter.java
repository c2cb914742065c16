package dev.belfry.sql.planner.bound;

import static dev.belfry.sql.syntax.Names.spelled;
import static java.util.Objects.requireNonNull;

import dev.belfry.api.LockWait;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Source.CteSource;
import dev.belfry.sql.planner.bound.Source.FunctionSource;
import dev.belfry.sql.planner.bound.Source.JoinSource;
import dev.belfry.sql.planner.bound.Source.LateralSource;
import dev.belfry.sql.planner.bound.Source.QuerySource;
import dev.belfry.sql.planner.bound.Source.SetSource;
import dev.belfry.sql.planner.bound.Source.SystemSource;
import dev.belfry.sql.planner.bound.Source.TableSource;
import dev.belfry.sql.planner.bound.Source.ValuesSource;
import dev.belfry.sql.syntax.JoinKind;
import dev.belfry.sql.syntax.Names;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Prints the queries of one statement. Each source gets an alias that no other has, so a column's
 * name means the same in any subquery.
 */
final class QueryPrinter {
  final ExpressionPrinter expressions =
      new ExpressionPrinter(body -> "(" + select((Select) body) + ")");

  private final Set<String> taken = new HashSet<>();
  private final IdentityHashMap<Source, String> aliases = new IdentityHashMap<>();
  private final Map<Integer, String> cteNames = new HashMap<>();

  String select(Select select) {
    String with = with(select.with(), body -> select((Select) body));
    Source from = select.from();
    boolean isBare = (from instanceof SetSource || from instanceof ValuesSource)
        && from.columns().equals(Output.expressionsOf(select.outputs()))
        && from.columns().containsAll(OrderKey.expressionsOf(select.orderBy()));
    if (isBare) {
      List<Variable> columns = requireNonNull(from).columns();
      columns.forEach(
          column -> expressions.spell(column, String.valueOf(columns.indexOf(column) + 1)));
      return with + rows(from) + tail(select);
    }
    String sources = from == null ? "" : " FROM " + source(from);
    Select.Grouping grouping = select.grouping();
    return with + "SELECT" + distinct(select) + outputs(" ", select.outputs()) + sources
        + clause("WHERE", select.where())
        + (grouping == null ? "" : groupBy(grouping.sets()) + clause("HAVING", grouping.having()))
        + tail(select);
  }

  /** Under RECURSIVE, each name can be used by all the others. */
  String with(List<Cte> ctes, Function<BoundStatement, String> printer) {
    ctes.forEach(
        cte -> cteNames.put(cte.id(), unique(cte.name(), new HashSet<>(cteNames.values()))));
    return listed(
        "WITH RECURSIVE ",
        ctes,
        cte -> spelled(requireNonNull(cteNames.get(cte.id())))
            + listed(" (", cte.columnNames(), Names::spelled, ")")
            + (cte.isMaterialized() ? " AS MATERIALIZED (" : " AS (") + printer.apply(cte.body())
            + ")",
        " ");
  }

  String source(Source source) {
    if (source instanceof TableSource table) {
      String name = table.table().name();
      return (cteNames.containsValue(name) ? "public." : "") + spelled(name) + " AS "
          + name(table.alias(), table);
    } else if (source instanceof SystemSource system) {
      return system.relation().schema() + "." + system.relation().name() + " AS "
          + name(system.alias(), system);
    } else if (source instanceof JoinSource join) {
      String left = source(join.left());
      String right = source(join.right());
      return "(" + left
          + (join.condition() == null && join.kind() == JoinKind.INNER
              ? " CROSS JOIN " + right
              : " " + join.kind() + " JOIN " + right + " ON "
                  + (join.condition() == null ? "true" : expressions.print(join.condition())))
          + ")";
    } else if (source instanceof LateralSource lateral) {
      expressions.correlate(lateral.correlations());
      return "LATERAL " + source(lateral.source());
    } else if (source instanceof FunctionSource functions) {
      return listed("ROWS FROM (", functions.calls(), one -> expressions.print(one.call()), ")")
          + (functions.ordinality() == null ? "" : " WITH ORDINALITY")
          + renaming(functions.alias(), source);
    } else if (source instanceof CteSource cte) {
      return spelled(cteNames.getOrDefault(cte.cteId(), cte.alias()))
          + renaming(cte.alias(), source);
    } else if (source instanceof QuerySource derived) {
      return "(" + select(derived.query()) + ")" + renaming(derived.alias(), source);
    }
    return "(" + rows(source) + ")" + renaming("", source);
  }

  /** Returns the alias that a source gets. */
  String name(String wanted, Source source) {
    String alias = spelled(unique(wanted, taken));
    aliases.put(source, alias);
    nameAs(alias, source.columns());
    return alias;
  }

  /** Returns the names that the columns get. */
  List<String> nameAs(String alias, List<Variable> columns) {
    Set<String> used = new HashSet<>();
    return Expressions.map(columns, column -> {
      String name = spelled(unique(column.name(), used));
      expressions.spell(column, alias + "." + name);
      return name;
    });
  }

  String aliasOf(Source source) {
    return requireNonNull(aliases.get(source));
  }

  String values(List<List<BoundExpression>> rows) {
    return listed("VALUES ", rows, row -> "(" + expressions.list(row) + ")", "");
  }

  String outputs(String keyword, List<Output> outputs) {
    return listed(
        keyword,
        outputs,
        one -> expressions.print(one.expression()) + " AS "
            + spelled(one.variable().name()),
        "");
  }

  String clause(String keyword, @Nullable BoundExpression expression) {
    return expression == null ? "" : " " + keyword + " " + expressions.print(expression);
  }

  /** Nothing at all for an empty list. */
  static <T> String listed(String start, List<T> items, Function<T, String> printer, String end) {
    return items.isEmpty() ? "" : start + String.join(", ", Expressions.map(items, printer)) + end;
  }

  static String words(Enum<?> constant) {
    return constant.name().replace('_', ' ');
  }

  private String rows(Source source) {
    return source instanceof SetSource set
        ? String.join(
            " " + set.operator() + (set.all() ? " ALL " : " "),
            Expressions.map(set.operands(), operand -> "(" + select(operand) + ")"))
        : values(((ValuesSource) source).rows());
  }

  private String renaming(String wanted, Source source) {
    String alias = name(wanted, source);
    return " AS " + alias + listed(" (", nameAs(alias, source.columns()), name -> name, ")");
  }

  private String distinct(Select select) {
    List<BoundExpression> keys = select.distinctOn();
    if (keys == null) {
      return "";
    }
    return Set.copyOf(keys).equals(Set.copyOf(Output.expressionsOf(select.outputs())))
            && keys.containsAll(OrderKey.expressionsOf(select.orderBy()))
        ? " DISTINCT"
        : listed(" DISTINCT ON (", keys, expressions::key, ")");
  }

  private String groupBy(List<List<BoundExpression>> sets) {
    return sets.size() == 1
        ? (sets.get(0).isEmpty()
            ? " GROUP BY ()"
            : listed(" GROUP BY ", sets.get(0), expressions::key, ""))
        : listed(
            " GROUP BY GROUPING SETS (",
            sets,
            set -> "(" + listed("", set, expressions::key, "") + ")",
            ")");
  }

  private String tail(Select select) {
    Select.Slice slice = select.slice();
    StringBuilder out = new StringBuilder(expressions.orderBy(" ORDER BY ", select.orderBy()));
    out.append(slice.withTies() ? "" : clause("LIMIT", slice.limit()));
    out.append(clause("OFFSET", slice.offset()));
    if (slice.withTies()) {
      out.append(
          " FETCH FIRST (" + expressions.print(requireNonNull(slice.limit())) + ") ROWS WITH TIES");
    }
    for (Select.TableLock lock : select.locks()) {
      out.append(" FOR " + words(lock.strength()) + " OF " + aliasOf(lock.named()));
      out.append(lock.lockWait() == LockWait.WAIT ? "" : " " + words(lock.lockWait()));
    }
    return out.toString();
  }

  private static String unique(String wanted, Set<String> used) {
    String stem = wanted.isEmpty() ? "unnamed" : wanted;
    String name = stem;
    for (int number = 1; !used.add(name); number++) {
      String suffix = "_" + number;
      name = Names.truncated(suffix + stem).substring(suffix.length()) + suffix;
    }
    return name;
  }
}
