package dev.belfry.sql.planner.deparse;

import static dev.belfry.sql.spi.type.Types.INT8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.LockWait;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Construct;
import dev.belfry.sql.planner.bound.BoundExpression.Form;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Cte;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.OrderKey;
import dev.belfry.sql.planner.bound.Output;
import dev.belfry.sql.planner.bound.Select;
import dev.belfry.sql.planner.bound.Source;
import dev.belfry.sql.planner.bound.Source.JoinSource;
import dev.belfry.sql.planner.bound.Source.SetSource;
import dev.belfry.sql.planner.bound.Source.ValuesSource;
import dev.belfry.sql.spi.type.Identifiers;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Prints a query, with a line for each clause and for each value that it selects. */
final class QueryDeparser {
  final Layout out = new Layout();
  final ExpressionDeparser expressions;

  final SourceDeparser sources;
  private int depth;

  /**
   * Whether the query at hand is the outermost and has one source, whose columns then need no
   * alias.
   */
  private boolean hasBareNames;

  QueryDeparser(Deparser deparser, boolean pretty, Map<Source, CatalogObject> relations) {

    this.expressions = new ExpressionDeparser(deparser, pretty, out, this);
    this.sources = new SourceDeparser(this, pretty, relations);
  }

  static String words(Enum<?> constant) {
    return constant.name().replace('_', ' ');
  }

  String nameOf(BoundExpression column, String qualified) {
    return hasBareNames ? sources.columnName(column) : qualified;
  }

  void subquery(Select select) {
    query(select, Lists.transform(select.columns(), Variable::name));
  }

  void query(Select select, List<String> columns) {
    int outerLevel = out.level;
    boolean outerNames = hasBareNames;
    Set<String> outerAliases = sources.enter();
    Source from = select.from();
    boolean isRows = (from instanceof SetSource || from instanceof ValuesSource)
        && from.columns().equals(Output.expressionsOf(select.outputs()))
        && from.columns().containsAll(OrderKey.expressionsOf(select.orderBy()));
    boolean isOutermost = depth++ == 0;
    hasBareNames = false;
    if (from != null && !isRows) {
      sources.name(from);
    }
    with(select.with());
    if (isRows) {
      rows(requireNonNull(from), columns);
      from.columns()
          .forEach(column ->
              expressions.names.put(column, String.valueOf(from.columns().indexOf(column) + 1)));
    } else {
      hasBareNames =
          isOutermost && !(from instanceof JoinSource) && !isOrderAmbiguous(select, columns);
      clauses(select, columns);
    }
    tail(select);
    depth--;
    sources.leave(outerAliases);
    hasBareNames = outerNames;
    out.level = outerLevel;
  }

  /** A set operation or VALUES. */
  void rows(Source source, List<String> columns) {
    if (source instanceof ValuesSource values) {
      out.level += Layout.QUERY;
      out.add(" VALUES ")
          .list(
              values.rows(),
              ", ",
              row -> out.add("(").list(row, ",", expressions::item).add(")"));
      return;
    }
    SetSource set = (SetSource) source;
    for (int i = 0; i < set.operands().size(); i++) {
      Select operand = set.operands().get(i);
      boolean encloses = operand.from() instanceof SetSource
          || !operand.with().isEmpty()
          || !operand.orderBy().isEmpty()
          || !operand.slice().isAll()
          || !operand.locks().isEmpty();
      if (i > 0) {
        out.line(0, set.operator() + (set.all() ? " ALL" : "")).line(0, "");
      }
      out.add(encloses ? "(" : "");
      query(operand, columns);
      out.add(encloses ? ")" : "");
    }
  }

  /** ORDER BY would take a bare name for that of something else that is selected. */
  private boolean isOrderAmbiguous(Select select, List<String> columns) {
    return Stream.concat(
            OrderKey.expressionsOf(select.orderBy()).stream(),
            Stream.ofNullable(select.distinctOn()).flatMap(List::stream))
        .anyMatch(key -> key instanceof Variable column
            && columns.contains(column.name())
            && !select
                .outputs()
                .get(columns.indexOf(column.name()))
                .expression()
                .equals(column));
  }

  private void with(List<Cte> ctes) {
    if (ctes.isEmpty()) {
      return;
    }
    out.level += Layout.QUERY;
    out.add(ctes.stream().anyMatch(Cte::isRecursive) ? " WITH RECURSIVE " : " WITH ");
    ctes.forEach(sources::declare);
    out.list(ctes, ", ", cte -> {
      Select body = (Select) cte.body();

      out.add(Identifiers.spelled(cte.name())
              + (cte.listsColumns() ? SourceDeparser.nameList(cte.columnNames()) : "")
              + (cte.isMaterialized() ? " AS MATERIALIZED (" : " AS ("))
          .line(0, "");
      subquery(body);
      out.line(0, ")");
    });
    out.level -= Layout.QUERY;
    out.line(0, "");
  }

  private void clauses(Select select, List<String> columns) {
    out.level += Layout.QUERY;
    out.add(" SELECT");
    List<BoundExpression> distinct = select.distinctOn();
    if (distinct != null
        && Set.copyOf(distinct).equals(Set.copyOf(Output.expressionsOf(select.outputs())))) {
      out.add(" DISTINCT");
    } else if (distinct != null) {
      out.add(" DISTINCT ON (").list(distinct, ", ", expressions::key).add(")");
    }
    for (int i = 0; i < columns.size(); i++) {
      output(select.outputs().get(i).expression(), columns.get(i), i == 0);
    }
    if (select.from() != null) {
      sources.from(select.from());
    }
    clause(1, " WHERE ", select.where());
    Select.Grouping grouping = select.grouping();
    if (grouping != null) {
      groupBy(grouping.sets());
      clause(0, " HAVING ", grouping.having());
    }
  }

  private void output(BoundExpression value, String name, boolean isFirst) {
    out.add(isFirst ? " " : ", ");
    if (!isFirst
        && !(value instanceof Construct choice
            && (choice.form() == Form.CASE || choice.form() == Form.CASE_OF))) {
      out.clause(Layout.ITEM, "");
    }
    expressions.item(value);
    String spelling = Identifiers.spelled(name);
    out.add(
        expressions.isColumn(value) && sources.columnName(value).equals(spelling)
            ? ""
            : " AS " + spelling);
  }

  private void groupBy(List<List<BoundExpression>> sets) {
    if (sets.size() > 1) {
      out.clause(1, " GROUP BY GROUPING SETS (")
          .list(
              sets, ", ", set -> out.add("(").list(set, ", ", expressions::key).add(")"))
          .add(")");
    } else if (!sets.get(0).isEmpty()) {
      out.clause(1, " GROUP BY ").list(sets.get(0), ", ", expressions::key);
    }
  }

  private void tail(Select select) {
    if (!select.orderBy().isEmpty()) {
      out.clause(1, " ORDER BY ");
      expressions.order(select.orderBy());
    }
    Select.Slice slice = select.slice();
    clause(
        0,
        " OFFSET ",
        Expressions.mapIfPresent(slice.offset(), count -> Deparser.unassigned(count, INT8)));
    clause(
        0,
        slice.withTies() ? " FETCH FIRST (" : " LIMIT ",
        Expressions.mapIfPresent(slice.limit(), count -> Deparser.unassigned(count, INT8)));
    out.add(slice.withTies() ? ") ROWS WITH TIES" : "");
    for (Select.TableLock lock : select.locks()) {
      out.clause(0, " FOR " + words(lock.strength()) + " OF " + sources.aliasOf(lock.named()));
      out.add(lock.lockWait() == LockWait.WAIT ? "" : " " + words(lock.lockWait()));
    }
  }

  private void clause(int extra, String keyword, @Nullable BoundExpression expression) {
    if (expression != null) {
      out.clause(extra, keyword);
      expressions.print(expression);
    }
  }
}
