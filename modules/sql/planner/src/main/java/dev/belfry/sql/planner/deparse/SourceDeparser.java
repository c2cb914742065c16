package dev.belfry.sql.planner.deparse;

import static dev.belfry.sql.spi.type.Types.BOOL;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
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
import dev.belfry.sql.planner.bound.Source.SetCall;
import dev.belfry.sql.planner.bound.Source.SharedColumn;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Prints FROM. A source gets an alias that no source of an enclosing query has. */
final class SourceDeparser {
  private final QueryDeparser queries;
  private final Layout out;
  private final boolean pretty;
  private final Map<Source, CatalogObject> relations;
  private final IdentityHashMap<Source, String> aliases = new IdentityHashMap<>();
  private final Map<BoundExpression, String> columnNames = new HashMap<>();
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
      columnsOf(source).forEach((column, name) -> {
        columnNames.put(column, Identifiers.spelled(unique(name, used)));
        queries.expressions.names.put(column, alias + "." + columnName(column));
      });
    });
  }

  /** The alias of the source whose whole row has this type and these values, if there is one. */
  Optional<String> aliasOfRow(RowType type, List<BoundExpression> values) {
    return aliases.keySet().stream()
        .filter(source -> List.copyOf(columnsOf(source).keySet()).equals(values))
        .filter(source -> relations.containsKey(source)
            ? relations.get(source).oid() == type.definingObject()
            : type.isAnonymous()
                && columnList(source)
                    .equals(nameList(Lists.transform(type.fields(), RowType.Field::name))))
        .map(this::aliasOf)
        .findAny();
  }

  String aliasOf(Source source) {
    return requireNonNull(aliases.get(source));
  }

  String columnName(BoundExpression column) {
    String given = columnNames.get(column);
    return given != null ? given : Identifiers.spelled(((Variable) column).name());
  }

  void from(Source source) {
    if (source instanceof JoinSource list && list.shared() == null) {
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
    if (fitsUsing(join, visibleIn(join.left()), visibleIn(join.right()))) {
      out.add(
          " USING " + nameList(Lists.transform(requireNonNull(join.shared()), SharedColumn::name)));
    } else if (!crosses) {
      out.add(pretty ? " ON " : " ON (");
      queries.expressions.print(condition == null ? Constant.of(BOOL, true) : condition);
      out.add(pretty ? "" : ")");
    }
    out.add(pretty ? "" : ")");
  }

  /** Whether each side still has just one column of each name in USING, and the same one. */
  private static boolean fitsUsing(
      JoinSource join,
      ListMultimap<String, BoundExpression> left,
      ListMultimap<String, BoundExpression> right) {
    List<SharedColumn> shared = join.shared();
    return shared != null
        && !shared.isEmpty()
        && shared.stream().allMatch(column -> {
          String name = Identifiers.spelled(column.name());
          return left.get(name).equals(List.of(column.left()))
              && right.get(name).equals(List.of(column.right()));
        });
  }

  /** The columns that a source shows to a join, by their printed names. */
  private ListMultimap<String, BoundExpression> visibleIn(Source source) {
    ListMultimap<String, BoundExpression> visible = ArrayListMultimap.create();
    if (!(source instanceof JoinSource join)) {
      columnsOf(source).keySet().forEach(column -> visible.put(columnName(column), column));
      return visible;
    }
    ListMultimap<String, BoundExpression> left = visibleIn(join.left());
    ListMultimap<String, BoundExpression> right = visibleIn(join.right());
    visible.putAll(left);
    visible.putAll(right);
    if (fitsUsing(join, left, right)) {
      requireNonNull(join.shared())
          .forEach(column ->
              visible.replaceValues(Identifiers.spelled(column.name()), List.of(column.merged())));
    }
    return visible;
  }

  private void functions(FunctionSource functions) {
    SetCall first = functions.calls().get(0);
    boolean isAlone = functions.calls().size() == 1;
    if (isAlone && functions.ordinality() == null && !definitionsOf(first).isEmpty()) {
      queries.expressions.print(first.call());
      out.add(" " + aliasOf(functions) + definitionsOf(first));
      return;
    }
    boolean isBare = isAlone && definitionsOf(first).isEmpty();
    out.add(isBare ? "" : "ROWS FROM(")
        .list(functions.calls(), ", ", one -> {
          queries.expressions.print(one.call());
          out.add(definitionsOf(one).isEmpty() ? "" : " AS " + definitionsOf(one));
        })
        .add(isBare ? "" : ")")
        .add(functions.ordinality() == null ? "" : " WITH ORDINALITY")
        .add(" " + aliasOf(functions) + columnList(functions));
  }

  /** The columns of a function that gives records, which only the query knows. Else empty. */
  private String definitionsOf(SetCall one) {
    return one.columns().get(0).type() != Types.RECORD
        ? ""
        : ((RowType) one.call().type())
            .fields().stream()
                .map(field -> Identifiers.spelled(field.name()) + " "
                    + queries.expressions.deparser.spelling(field.type(), field.modifier()))
                .collect(joining(", ", "(", ")"));
  }

  /** With their names. */
  private static Map<BoundExpression, String> columnsOf(Source source) {
    Map<BoundExpression, String> columns = new LinkedHashMap<>();
    if (source instanceof LateralSource lateral) {
      return columnsOf(lateral.source());
    } else if (source instanceof FunctionSource functions) {
      return functions.named();
    }
    source.columns().forEach(column -> columns.put(column, column.name()));
    return columns;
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
    return columnsOf(source).keySet().stream()
        .map(this::columnName)
        .collect(joining(", ", "(", ")"));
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
