package dev.belfry.sql.planner.deparse;

import static dev.belfry.sql.spi.type.Types.BOOL;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.belfry.api.CatalogObject;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Constant;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Cte;
import dev.belfry.sql.planner.bound.Source;
import dev.belfry.sql.planner.bound.Source.CteSource;
import dev.belfry.sql.planner.bound.Source.FunctionSource;
import dev.belfry.sql.planner.bound.Source.JoinSource;
import dev.belfry.sql.planner.bound.Source.LateralSource;
import dev.belfry.sql.planner.bound.Source.QuerySource;
import dev.belfry.sql.planner.bound.Source.SystemSource;
import dev.belfry.sql.planner.bound.Source.TableSource;
import dev.belfry.sql.spi.SystemRelation;
import dev.belfry.sql.spi.type.Identifiers;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.Types;
import dev.belfry.sql.syntax.JoinKind;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Prints FROM. A source gets an alias that no source of an enclosing query has. */
final class SourceDeparser {
  private final QueryDeparser queries;
  private final Layout out;
  private final boolean pretty;
  private final Map<Source, CatalogObject> relations;
  private final IdentityHashMap<Source, String> aliases = new IdentityHashMap<>();
  private final Map<Variable, String> columnNames = new HashMap<>();
  private final Map<Integer, Cte> ctes = new HashMap<>();
  private Set<String> taken = new HashSet<>();

  SourceDeparser(QueryDeparser queries, boolean pretty, Map<Source, CatalogObject> relations) {
    this.queries = queries;
    this.out = queries.out;
    this.pretty = pretty;
    this.relations = relations;
  }

  static String nameList(List<String> names) {
    return names.stream().map(Identifiers::spelled).collect(joining(", ", "(", ")"));
  }

  /** Begins a query. Returns what {@link #leave} takes. */
  Set<String> enter() {
    Set<String> outer = taken;
    taken = new HashSet<>(outer);
    return outer;
  }

  void leave(Set<String> outer) {
    taken = outer;
  }

  void declare(Cte cte) {
    ctes.put(cte.id(), cte);
  }

  /** Gives each source its alias, by which expressions can then be printed. */
  void name(Source from) {
    from.flatten().filter(source -> !(source instanceof JoinSource)).forEachOrdered(source -> {
      String alias = Identifiers.spelled(unique(writtenAlias(source), taken));
      aliases.put(source, alias);
      Set<String> used = new HashSet<>();
      for (Variable column : source.columns()) {
        columnNames.put(column, Identifiers.spelled(unique(column.name(), used)));
        queries.expressions.names.put(column, alias + "." + columnName(column));
      }
    });
  }

  String aliasOf(Source source) {
    return requireNonNull(aliases.get(source));
  }

  String columnName(Variable column) {
    return columnNames.getOrDefault(column, Identifiers.spelled(column.name()));
  }

  void from(Source source) {
    if (source instanceof JoinSource list
        && list.kind() == JoinKind.INNER
        && list.condition() == null) {
      from(list.left());
      out.add(",").clause(Layout.ITEM, "");
      item(list.right());
    } else {
      out.clause(2, " FROM ");
      item(source);
    }
  }

  private void item(Source source) {
    CatalogObject relation = relations.get(source);
    if (relation != null) {
      named(queries.expressions.deparser.spelling(relation), relation.name(), source);
    } else if (source instanceof JoinSource join) {
      join(join);
    } else if (source instanceof LateralSource lateral) {
      queries.expressions.correlate(lateral.correlations());
      out.add("LATERAL ");
      item(lateral.source());
    } else if (source instanceof SystemSource system) {
      SystemRelation own = system.relation();
      named(
          (own.schema().equals(StatementCatalog.SYSTEM_SCHEMA) ? "" : own.schema() + ".")
              + own.name(),
          own.name(),
          source);
    } else if (source instanceof CteSource use) {
      Cte cte = requireNonNull(ctes.get(use.cteId()));
      boolean renames = !cte.columnNames().equals(Lists.transform(use.columns(), Variable::name));
      named(Identifiers.spelled(cte.name()), renames ? "" : cte.name(), source)
          .add(renames ? columnList(source) : "");
    } else if (source instanceof FunctionSource functions) {
      functions(functions);
    } else {
      derived(source);
    }
  }

  private Layout named(String spelling, String name, Source source) {
    return out.add(spelling)
        .add(aliasOf(source).equals(Identifiers.spelled(name)) ? "" : " " + aliasOf(source));
  }

  private void join(JoinSource join) {
    BoundExpression condition = join.condition();
    boolean crosses = condition == null && join.kind() == JoinKind.INNER;
    boolean enclosesRight = pretty && join.right() instanceof JoinSource;
    out.add(pretty ? "" : "(");
    item(join.left());
    out.clause(
            Layout.ITEM,
            crosses
                ? " CROSS JOIN "
                : join.kind() == JoinKind.INNER ? " JOIN " : " " + join.kind() + " JOIN ")
        .add(enclosesRight ? "(" : "");
    item(join.right());
    out.add(enclosesRight ? ")" : "");
    if (!crosses) {
      out.add(pretty ? " ON " : " ON (");
      queries.expressions.print(condition == null ? Constant.of(BOOL, true) : condition);
      out.add(pretty ? "" : ")");
    }
    out.add(pretty ? "" : ")");
  }

  /** A function that gives rows as values has one variable, whose fields are its columns. */
  private void functions(FunctionSource functions) {
    boolean isOne = functions.calls().size() == 1;
    out.add(isOne ? "" : "ROWS FROM(")
        .list(functions.calls(), ", ", one -> queries.expressions.print(one.call()))
        .add(isOne ? "" : ")");
    out.add(functions.ordinality() == null ? "" : " WITH ORDINALITY").add(" " + aliasOf(functions));
    Variable first = functions.columns().get(0);
    if (functions.columns().size() == 1
        && functions.calls().get(0).call().type() instanceof RowType row) {
      columnNames.put(first, aliasOf(functions));
      queries.expressions.names.put(first, aliasOf(functions));
      out.add(
          first.type() != Types.RECORD
              ? ""
              : row.fields().stream()
                  .map(field -> Identifiers.spelled(field.name()) + " "
                      + queries.expressions.deparser.spelling(field.type(), field.modifier()))
                  .collect(joining(", ", "(", ")")));
    } else {
      out.add(columnList(functions));
    }
  }

  private void derived(Source source) {
    List<String> own = Lists.transform(
        source instanceof QuerySource derived ? derived.query().columns() : source.columns(),
        Variable::name);
    out.add("(");
    if (source instanceof QuerySource derived) {
      queries.subquery(derived.query());
    } else {
      queries.rows(source, own);
    }
    out.add(") " + aliasOf(source))
        .add(nameList(own).equals(columnList(source)) ? "" : columnList(source));
  }

  private String columnList(Source source) {
    return source.columns().stream().map(this::columnName).collect(joining(", ", "(", ")"));
  }

  private static String writtenAlias(Source source) {
    String alias = source instanceof TableSource table
        ? table.alias()
        : source.columns().isEmpty() ? "" : source.columns().get(0).source();
    return alias.isEmpty() ? "unnamed_subquery" : alias;
  }

  private static String unique(String wanted, Set<String> used) {
    String name = wanted;
    for (int number = 1; !used.add(name); number++) {
      name = wanted + "_" + number;
    }
    return name;
  }
}
