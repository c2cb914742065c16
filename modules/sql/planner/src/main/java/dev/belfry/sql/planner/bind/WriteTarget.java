package dev.belfry.sql.planner.bind;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static dev.belfry.sql.spi.type.Types.BOOL;

import dev.belfry.api.BelfryException;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.SequenceDefinition;
import dev.belfry.sql.catalog.Actor;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.catalog.ViewDefinition;
import dev.belfry.sql.planner.bind.Range.Field;
import dev.belfry.sql.planner.bound.AggregateCall;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Constant;
import dev.belfry.sql.planner.bound.BoundExpression.Construct;
import dev.belfry.sql.planner.bound.BoundExpression.Form;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Output;
import dev.belfry.sql.planner.bound.Select;
import dev.belfry.sql.planner.bound.Source;
import dev.belfry.sql.planner.bound.Source.TableSource;
import dev.belfry.sql.planner.bound.WindowCall;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.FromItem;
import dev.belfry.sql.syntax.Query;
import dev.belfry.sql.syntax.WriteKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The table that a statement changes, seen by itself or through views of it.
 *
 * @param range the columns that the statement can name, as expressions over those of the table
 * @param filters what the table's rows must pass to be seen at all
 * @param checked the filters that a written row must pass too
 */
record WriteTarget(
    String name,
    TableSource table,
    Range range,
    List<Filter> filters,
    List<Filter> checked,
    List<Gate> gates) {
  /** A relation on the way to the table, and who must have the right to write it. */
  record Gate(CatalogObject relation, Actor actor) {}

  /** The WHERE of a view. */
  record Filter(String view, BoundExpression condition, boolean isBarrier) {}

  static WriteTarget of(Binder binder, FromItem.TableName written, Set<WriteKind> writes) {
    CatalogObject relation = binder
        .catalog
        .namespaces()
        .relation(written.written().schema(), written.written().name());
    ViewBinder views = new ViewBinder(binder);
    List<Gate> gate = List.of(new Gate(relation, binder.catalog.actor()));
    if (!relation.kind().equals(CatalogObject.VIEW)) {
      binder.checkOnly(written, relation);
      TableSource table = binder.writable(relation, written.alias().name());
      Range range =
          views.asWritten(Range.of(table), written, relation.oid(), table.table()::number);
      return new WriteTarget(relation.name(), table, range, List.of(), List.of(), gate);
    }
    WriteTarget view = binder.catalog.hasInsteadTrigger(relation, writes)
        ? instead(binder, relation, written.alias().name())
        : views.expanding(relation, definition -> through(binder, relation, definition, writes));
    Range range = new Range(
        written.alias().name(),
        view.range.fields(),
        true,
        true,
        WholeRows.Origin.ofView(relation, written, binder.catalog));
    return new WriteTarget(
        view.name,
        view.table,
        views.asWritten(range, written, relation.oid(), position -> position + 1),
        view.filters,
        view.checked,
        Expressions.concat(gate, view.gates));
  }

  private static WriteTarget instead(Binder binder, CatalogObject view, String alias) {
    ViewBinder views = new ViewBinder(binder);
    Select rows = views.expanding(
        view,
        definition -> new QueryBinder(binder).subquery(views.queryOf(definition), Scope.EMPTY));
    TableSource table = binder.variables.view(
        alias,
        binder.catalog.shapeOf(view),
        new Source.InsteadOf(view.oid(), rows),
        binder.catalog);
    return new WriteTarget(
        view.name(), table, Range.of(alias, table.columns()), List.of(), List.of(), List.of());
  }

  private static WriteTarget through(
      Binder binder, CatalogObject view, ViewDefinition definition, Set<WriteKind> writes) {
    Query query = new ViewBinder(binder).parsed(definition.query());
    if (!isSimple(query)) {
      throw notUpdatable(view.name());
    }
    Query.Select select = (Query.Select) query.body();
    FromItem.TableName source = (FromItem.TableName) select.from().get(0);
    if (!isWritable(binder.catalog, source)) {
      throw notUpdatable(view.name());
    }
    WriteTarget inner = of(binder, source, writes);
    Range below = source.alias().columns().isEmpty() ? inner.range : inner.range.as(source.alias());
    Scope scope = Scope.EMPTY.reading(List.of(below));
    List<Output> outputs =
        new OutputBinder(binder).bind(select.targets(), scope.in(Scope.Clause.SELECT_LIST));
    List<Field> fields = new ArrayList<>();
    for (String column : definition.columnNames()) {
      BoundExpression value = binder.coercer.typed(outputs.get(fields.size()).expression());
      if (Expressions.givesRows(value)
          || Expressions.contains(
              value, part -> part instanceof AggregateCall || part instanceof WindowCall)) {
        throw notUpdatable(view.name());
      }
      fields.add(new Field(column, value));
    }
    BoundExpression where = binder.condition(select.where(), scope, "WHERE");
    List<Filter> own = where == null
        ? List.of()
        : List.of(new Filter(view.name(), where, definition.isOn("security_barrier")));
    List<Filter> filters = Expressions.concat(inner.filters, own);
    List<Filter> checked =
        switch (definition.options().getOrDefault(ViewDefinition.CHECK_OPTION, "")) {
          case "cascaded" -> filters;
          case "local" -> Expressions.concat(inner.checked, own);
          default -> inner.checked;
        };
    return new WriteTarget(
        view.name(), inner.table, new Range("", fields, true, true), filters, checked, inner.gates);
  }

  /** Whether each of its rows is one row of one relation, unless it has an aggregate or a set. */
  private static boolean isSimple(Query query) {
    Query.Tail tail = query.tail();
    return query.body() instanceof Query.Select select
        && query.with().definitions().isEmpty()
        && tail.limit() == null
        && tail.offset() == null
        && select.distinctOn() == null
        && select.groupBy() == null
        && select.having() == null
        && select.from().size() == 1
        && select.from().get(0) instanceof FromItem.TableName;
  }

  private static boolean isWritable(StatementCatalog catalog, FromItem.TableName source) {
    return catalog
        .namespaces()
        .findRelation(source.written().schema(), source.written().name())
        .filter(relation -> !relation.kind().equals(SequenceDefinition.KIND))
        .filter(relation ->
            catalog.part(ViewDefinition.MATERIALIZATION, relation.oid()).isEmpty())
        .isPresent();
  }

  private static BelfryException notUpdatable(String view) {
    return SqlError.WRONG_STATE.because("view " + quote(view)
        + " cannot be written to: its rows are not simply those of one table");
  }

  /** The table's column that the statement means by a name. */
  Variable column(String column) {
    List<Field> found = range.named(column);
    if (found.isEmpty()) {
      throw SqlError.UNKNOWN_COLUMN.because(
          "table %s has no column %s".formatted(quote(name), quote(column)));
    }
    if (found.get(0).value() instanceof Variable variable) {
      return variable;
    }
    throw SqlError.NOT_SUPPORTED.because("column %s of view %s is computed, and cannot be written"
        .formatted(quote(column), quote(name)));
  }

  /** The same names for another row of the table. */
  Range over(String alias, TableSource version) {
    return new Range(
        alias,
        Expressions.map(
            range.fields(), field -> new Field(field.name(), over(field.value(), version))),
        true,
        true,
        range.origin().renamed(alias.equals(range.alias())));
  }

  BoundExpression over(BoundExpression expression, TableSource version) {
    return Expressions.replace(
        expression,
        part -> part instanceof Variable column && table.positionOf(column) >= 0
            ? version.columns().get(table.positionOf(column))
            : null);
  }

  /** A condition on the statement's rows, together with those of the views. */
  @Nullable
  BoundExpression restricting(@Nullable BoundExpression condition) {
    BoundExpression all = null;
    boolean isFenced = false;
    for (Filter filter : filters) {
      all = after(all, filter.condition(), isFenced);
      isFenced |= filter.isBarrier();
    }
    return condition == null ? all : after(all, condition, isFenced);
  }

  /** Both conditions. Behind a fence, the second is never tried on a row that fails the first. */
  private static @Nullable BoundExpression after(
      @Nullable BoundExpression first, BoundExpression second, boolean isFenced) {
    return Expressions.and(
        first,
        first != null && isFenced
            ? new Construct(Form.CASE, BOOL, List.of(first, second, Constant.of(BOOL, false)))
            : second);
  }
}
