package dev.belfry.sql.planner.bind;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static dev.belfry.sql.spi.type.Types.TEXT;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.api.CatalogObject;
import dev.belfry.sql.catalog.Privilege;
import dev.belfry.sql.planner.bound.Assignments;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.BoundStatement.Change;
import dev.belfry.sql.planner.bound.BoundStatement.CopyFrom;
import dev.belfry.sql.planner.bound.BoundStatement.Insert;
import dev.belfry.sql.planner.bound.BoundStatement.Merge;
import dev.belfry.sql.planner.bound.BoundStatement.MergeClause;
import dev.belfry.sql.planner.bound.BoundStatement.OnConflict;
import dev.belfry.sql.planner.bound.BoundStatement.Write;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Output;
import dev.belfry.sql.planner.bound.Returning;
import dev.belfry.sql.planner.bound.Select;
import dev.belfry.sql.planner.bound.Source.TableSource;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.Expression;
import dev.belfry.sql.syntax.FromItem;
import dev.belfry.sql.syntax.MergeMatch;
import dev.belfry.sql.syntax.Query;
import dev.belfry.sql.syntax.RowAction;
import dev.belfry.sql.syntax.Statement;
import dev.belfry.sql.syntax.WriteKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Binds the statements that write a table. */
record WriteBinder(Binder binder) {
  /** {@code isTop} says whether it is a whole statement, and no part of a WITH. */
  Write bind(Statement.Data statement, Scope outer, boolean isTop) {
    Statement.Write written = (Statement.Write) statement;
    List<CteName> ctes = CteName.define(written.with(), outer, isTop, binder);
    Scope level = ctes.isEmpty() ? outer : outer.withCtes(ctes);
    WriteTarget into = Positions.at(
        written.table().position(),
        () -> WriteTarget.of(binder, written.table(), kindsOf(written)));
    if (into.table().view() != null
        && (written instanceof Statement.Merge
            || (written instanceof Statement.Insert insert && insert.onConflict() != null))) {
      throw SqlError.NOT_SUPPORTED.because(
          "MERGE and ON CONFLICT are not supported for a view with INSTEAD OF triggers");
    }
    Target target = new Target(into, new AssignmentBinder(binder, into), level, ctes);
    Write bound = bind(written, target);
    if (!into.gates().stream().allMatch(gate -> gate.actor().isSuperuser())) {
      WriteRights.of(bound)
          .forEach(privilege -> into.gates()
              .forEach(gate -> binder.catalog.require(gate.actor(), gate.relation(), privilege)));
    }
    return bound;
  }

  private Write bind(Statement.Write written, Target target) {
    if (written instanceof Statement.Insert insert) {
      return insert(insert, target);
    } else if (written instanceof Statement.Update update) {
      return change(update, update.from(), update.where(), update.assignments(), target);
    } else if (written instanceof Statement.Delete delete) {
      return change(delete, delete.using(), delete.where(), List.of(), target);
    }
    return merge((Statement.Merge) written, target);
  }

  private static Set<WriteKind> kindsOf(Statement.Write written) {
    if (written instanceof Statement.Merge) {
      return EnumSet.allOf(WriteKind.class);
    }
    return Set.of(
        written instanceof Statement.Insert
            ? WriteKind.INSERT
            : written instanceof Statement.Update ? WriteKind.UPDATE : WriteKind.DELETE);
  }

  /** COPY of a whole table gives the columns that it would take, and so none that is generated. */
  Statement.Data queryOf(Statement.CopyTo copy) {
    FromItem.TableName written = copy.table();
    CatalogObject relation = written == null
        ? null
        : binder
            .catalog
            .namespaces()
            .findRelation(written.written().schema(), written.name())
            .orElse(null);
    if (written == null || relation == null || !relation.kind().equals(CatalogObject.TABLE)) {
      return copy.query();
    }
    TableSource table =
        binder.variables.table("", binder.catalog.table(relation.oid(), false), binder.catalog);
    List<Variable> columns = new ArrayList<>(table.columns());
    columns.removeAll(AssignmentBinder.generatedOf(table, binder.catalog));
    List<Query.Target> targets = Expressions.map(
        columns, column -> new Query.Target(new Expression.Name(null, column.name(), 0), null));
    return new Statement.Select(Query.of(Query.Select.of(targets, written)));
  }

  CopyFrom copy(Statement.CopyFrom copy) {
    CatalogObject relation = binder
        .catalog
        .namespaces()
        .relation(copy.table().written().schema(), copy.table().name());
    binder.require(relation, Privilege.INSERT);
    TableSource table = binder.writable(relation, relation.name());
    WriteTarget into =
        new WriteTarget(relation.name(), table, Range.of(table), List.of(), List.of(), List.of());
    return new CopyFrom(
        table,
        new AssignmentBinder(binder, into).columns(copy.columns(), SqlError.DUPLICATE_COLUMN),
        copy.options());
  }

  /** The table that is written, and what the statement knows before it reads any. */
  private record Target(
      WriteTarget into, AssignmentBinder values, Scope level, List<CteName> ctes) {
    TableSource table() {
      return into.table();
    }

    Scope beside(List<Range> others) {
      return level.reading(Expressions.concat(List.of(into.range()), others));
    }
  }

  private Insert insert(Statement.Insert insert, Target target) {
    AssignmentBinder values = target.values();
    List<List<BoundExpression>> given = new ArrayList<>();
    Select query = null;
    List<List<Expression>> plain = plainRows(insert.rows());
    if (plain.isEmpty()) {

      query = new QueryBinder(binder)
          .inserted(insert.rows(), target.level(), values.typesOf(insert.columns()));
      given.add(List.copyOf(query.columns()));
    }
    Scope scope =
        target.level().in(plain.size() == 1 ? Scope.Clause.WITH_SETS : Scope.Clause.PLAIN);
    plain.forEach(row -> given.add(values.row(row, scope)));
    if (given.stream().anyMatch(row -> row.size() != given.get(0).size())) {
      throw SqlError.SYNTAX.because("the rows of VALUES have different lengths");
    }
    List<List<Output>> rows = Expressions.map(
        given, row -> values.inserted(insert.columns(), insert.overriding(), row, scope));
    List<Variable> columns = List.copyOf(Output.variablesOf(rows.get(0)));
    OnConflict conflict =
        insert.onConflict() == null ? null : onConflict(insert.onConflict(), target);
    Returning returning = returning(insert, target, List.of());
    return new Insert(
        CteName.finish(target.ctes()),
        target.table(),
        columns,
        Expressions.map(rows, row -> List.copyOf(Output.expressionsOf(row))),
        query,
        conflict,
        returning);
  }

  /** The rows of a query that is nothing but VALUES. */
  private static List<List<Expression>> plainRows(Query query) {
    return query.body() instanceof Query.Values values
            && query.with().definitions().isEmpty()
            && query.tail().equals(Query.Tail.NONE)
        ? values.rows()
        : List.of();
  }

  private OnConflict onConflict(Statement.OnConflict clause, Target target) {
    TableSource excluded = binder.version("excluded", target.table());
    if (target.into().range().alias().equals(excluded.alias())
        && !clause.assignments().isEmpty()) {
      throw SqlError.AMBIGUOUS_ALIAS.because("a table named excluded needs an alias here");
    }
    Scope both = target.beside(List.of(target.into().over("excluded", excluded)));
    return new OnConflict(
        new IndexBinder(binder, target.table()).arbiters(clause, target.beside(List.of())),
        excluded,
        target.values().assignments(clause.assignments(), both),
        binder.condition(clause.where(), both, "WHERE"));
  }

  private Change change(
      Statement.Write written,
      List<FromItem> from,
      @Nullable Expression where,
      List<Statement.Assignment> list,
      Target target) {
    FromBinder.Item item = sources(from, target);
    List<Range> others = item == null ? List.of() : item.ranges();
    Scope scope = target.beside(others);
    BoundExpression condition = where instanceof Expression.CurrentOf current
        ? new BoundExpression.CurrentOf(
            binder.routineVariables == null
                ? current.cursor()
                : binder.routineVariables.cursor(current.cursor()))
        : target.into().restricting(binder.condition(where, scope, "WHERE"));
    Returning returning = returning(written, target, others);
    Assignments assignments = target.values().assignments(list, scope);
    return new Change(
        CteName.finish(target.ctes()),
        target.table(),
        assignments,
        item == null ? null : item.source(),
        condition,
        returning);
  }

  private Merge merge(Statement.Merge merge, Target target) {
    FromBinder.Item source = requireNonNull(sources(List.of(merge.source()), target));
    Scope both = target.beside(source.ranges());
    BoundExpression on =
        requireNonNull(target.into().restricting(binder.condition(merge.on(), both, "ON")));
    List<MergeClause> clauses = Expressions.map(merge.clauses(), when -> {
      Scope scope = switch (when.match()) {
        case MATCHED -> both;
        case NOT_MATCHED -> target.level().reading(source.ranges());
        case NOT_MATCHED_BY_SOURCE -> target.beside(List.of());
      };
      BoundExpression condition = binder.condition(when.condition(), scope, "WHEN");
      if (when.match() == MergeMatch.NOT_MATCHED_BY_SOURCE) {
        condition = target.into().restricting(condition);
      }
      List<BoundExpression> row = target.values().row(when.values(), scope);

      return new MergeClause(
          when.match(),
          condition,
          when.action(),
          when.action() == RowAction.INSERT
              ? new Assignments(
                  target.values().inserted(when.columns(), when.overriding(), row, scope),
                  List.of())
              : target.values().assignments(when.assignments(), scope));
    });
    Returning returning = returning(merge, target, source.ranges());
    return new Merge(
        CteName.finish(target.ctes()), target.table(), source.source(), on, clauses, returning);
  }

  private FromBinder.@Nullable Item sources(List<FromItem> from, Target target) {
    return from.isEmpty()
        ? null
        : new FromBinder(binder, target.level(), new LockBinder(List.of()))
            .list(from, List.of(target.into().range()));
  }

  /** A table of the statement hides OLD or NEW, unless RETURNING itself gave that name. */
  private Returning returning(Statement.Write statement, Target target, List<Range> others) {
    Statement.Returning written = statement.returning();
    if (written.targets().isEmpty() && target.into().checked().isEmpty()) {
      return Returning.NONE;
    }
    TableSource table = target.table();
    boolean merges = statement instanceof Statement.Merge;
    List<TableSource> versions = new ArrayList<>();
    versions.add(binder.version(table.alias(), table));
    List<Range> ranges = new ArrayList<>(others);
    ranges.add(
        merges ? others.size() : 0,
        target.into().over(target.into().range().alias(), versions.get(0)));
    for (String given : Arrays.asList(written.oldAlias(), written.newAlias())) {
      String alias = requireNonNullElse(given, versions.size() == 1 ? "old" : "new");
      versions.add(binder.version(alias, table));
      if (ranges.stream().noneMatch(range -> range.alias().equals(alias))) {
        ranges.add(target.into().over(alias, Expressions.last(versions)).qualifiedOnly());
      } else if (given != null) {
        throw SqlError.DUPLICATE_ALIAS.because("the name " + quote(alias) + " is used twice");
      }
    }
    Variable action = merges ? binder.variables.column("", "merge_action", TEXT) : null;
    binder.replacedByInsert = statement instanceof Statement.Insert ? versions.get(1) : null;
    List<Output> outputs = new OutputBinder(binder)
        .bind(written.targets(), target.level().reading(ranges).withMergeAction(action));
    binder.replacedByInsert = null;
    return new Returning(
        Expressions.map(
            outputs,
            one -> binder.variables.output(
                one.variable().name(), binder.coercer.typed(one.expression()))),
        versions,
        action,
        Expressions.map(
            target.into().checked(),
            filter -> new Returning.ViewCheck(
                filter.view(),
                target.into().over(filter.condition(), Expressions.last(versions)))));
  }
}
