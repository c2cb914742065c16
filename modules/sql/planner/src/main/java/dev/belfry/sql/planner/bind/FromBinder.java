package dev.belfry.sql.planner.bind;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.SequenceDefinition;
import dev.belfry.sql.catalog.Privilege;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.planner.bind.Range.Field;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Construct;
import dev.belfry.sql.planner.bound.BoundExpression.Form;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Output;
import dev.belfry.sql.planner.bound.Relation;
import dev.belfry.sql.planner.bound.Select;
import dev.belfry.sql.planner.bound.Source;
import dev.belfry.sql.planner.bound.Source.CteSource;
import dev.belfry.sql.planner.bound.Source.JoinSource;
import dev.belfry.sql.planner.bound.Source.LateralSource;
import dev.belfry.sql.planner.bound.Source.QuerySource;
import dev.belfry.sql.planner.bound.Source.SharedColumn;
import dev.belfry.sql.planner.bound.Source.TableSource;
import dev.belfry.sql.spi.SystemRelation;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.syntax.Expression;
import dev.belfry.sql.syntax.FromItem;
import dev.belfry.sql.syntax.FromItem.Alias;
import dev.belfry.sql.syntax.JoinKind;
import dev.belfry.sql.syntax.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds one FROM clause. */
final class FromBinder {
  /**
   * A source with its names.
   *
   * @param ranges the last has the columns of the whole
   */
  record Item(Source source, List<Range> ranges) {
    Range whole() {
      return ranges.get(ranges.size() - 1);
    }
  }

  private final Binder binder;
  private final Scope level;
  private final LockBinder locks;

  /** Whether an outer join may find no row of what is being bound. */
  private boolean isOptional;

  /** {@code level} is the scope of the query, before it has any source. */
  FromBinder(Binder binder, Scope level, LockBinder locks) {
    this.binder = binder;
    this.level = level;
    this.locks = locks;
  }

  /** The cross join of some items; null if there are none. They cannot read {@code target}. */
  @Nullable
  Item list(List<FromItem> items, List<Range> target) {
    List<Range> visible = new ArrayList<>(Expressions.map(target, Range::unusable));
    Source all = null;
    for (FromItem written : items) {
      Item item = item(written, List.copyOf(visible));
      checkAliases(visible, item.ranges());
      visible.addAll(item.ranges());
      all = all == null ? item.source() : JoinSource.listing(all, item.source());
    }
    return all == null ? null : new Item(all, visible.subList(target.size(), visible.size()));
  }

  private Item side(FromItem item, List<Range> before, boolean mayLackRows) {
    boolean outer = isOptional;
    isOptional |= mayLackRows;
    Item bound = item(item, before);
    isOptional = outer;
    return bound;
  }

  private Item item(FromItem written, List<Range> before) {
    if (!isOptional) {
      return plainItem(written, before);
    }
    Item item = binder
        .wholeRows
        .needingWitness(written)
        .map(range -> witnessed(written, range, before))
        .orElseGet(() -> plainItem(written, before));
    Range whole = item.whole();
    return item.ranges().size() > 1
        ? item
        : new Item(item.source(), List.of(whole.from(whole.origin().optionalAs(written))));
  }

  /** Binds an item as {@code (SELECT *, true FROM item)}. See {@link WholeRows}. */
  private Item witnessed(FromItem written, Range earlier, List<Range> before) {
    Query query = Query.of(Query.Select.of(
        List.of(
            new Query.Target(new Expression.Star(null), null),
            new Query.Target(new Expression.Truth(true), "a row was found")),
        written));
    boolean lateral = written instanceof FromItem.Functions
        || (written instanceof FromItem.Derived derived && derived.lateral());
    Item item = plainItem(
        new FromItem.Derived(query, lateral, new Alias(earlier.alias(), List.of())), before);
    List<Field> fields = item.whole().fields();
    WholeRows.Origin origin = new WholeRows.Origin(
        earlier.origin().type(),
        null,
        null,
        fields.get(fields.size() - 1).value(),
        earlier.origin().qualifiedName());
    return new Item(
        item.source(),
        List.of(
            new Range(earlier.alias(), fields.subList(0, fields.size() - 1), true, true, origin)));
  }

  private Item plainItem(FromItem item, List<Range> before) {
    binder.countSource();
    if (item instanceof FromItem.TableName table) {
      return Positions.at(table.position(), () -> table(table));
    } else if (item instanceof FromItem.Derived derived) {
      return derived.lateral()
          ? lateral(before, scope -> derived(derived, scope))
          : derived(derived, level);
    } else if (item instanceof FromItem.Functions functions) {
      return lateral(before, scope -> functions(functions, scope));
    }
    return join((FromItem.Join) item, before);
  }

  private Item table(FromItem.TableName written) {
    Alias alias = written.alias();
    for (CteName cte : written.isQualified() ? List.<CteName>of() : level.ctes()) {
      if (cte.name().equals(written.name())) {
        CteSource source = cte.use(alias, level);
        return new Item(
            source,
            List.of(Range.of(alias.name(), source.columns()).unstarring(cte.unstarredColumns())));
      }
    }
    TransitionTables changes = written.isQualified() ? null : binder.transitionTables;
    CteSource changed = changes == null ? null : changes.use(written.name(), alias, binder);
    if (changes != null && changed != null) {
      return new Item(
          changed,
          List.of(Range.of(alias.name(), changed.columns())
              .from(WholeRows.Origin.typed(changes.rowType()))));
    }
    SystemRelation system = binder
        .catalog
        .systemRelation(written.written().schema(), written.name())
        .orElse(null);
    if (system != null) {
      return system(system, alias);
    }
    CatalogObject relation =
        binder.catalog.namespaces().relation(written.written().schema(), written.name());
    binder.require(relation, Privilege.SELECT);
    if (locks.of(alias.name()) != null) {
      binder.require(relation, Privilege.UPDATE);
    }
    Item item = switch (relation.kind()) {
      case CatalogObject.VIEW -> view(relation, written);
      case SequenceDefinition.KIND ->
        derived(unnamed(ViewBinder.ofSequence(relation.oid()), alias, List.of()), Scope.EMPTY);
      default -> stored(relation, written);
    };
    binder.relations().put(item.source(), relation);
    return alias.columns().isEmpty()
        ? item
        : new Item(item.source(), List.of(item.whole().as(alias)));
  }

  private Item stored(CatalogObject relation, FromItem.TableName written) {
    binder.checkOnly(written, relation);
    String alias = written.alias().name();
    Query.Locking lock = locks.of(alias);
    TableSource table =
        lock == null ? binder.readable(relation, alias) : binder.writable(relation, alias);
    if (lock != null) {
      locks.add(table, List.of(table), lock);
    }
    Range range = new ViewBinder(binder)
        .asWritten(Range.of(table), written, relation.oid(), table.table()::number);
    return new Item(table, List.of(range));
  }

  private Item view(CatalogObject view, FromItem.TableName written) {
    ViewBinder views = new ViewBinder(binder);
    Item item = views.expanding(
        view,
        definition -> derived(
            unnamed(views.queryOf(definition), written.alias(), definition.columnNames()),
            Scope.EMPTY));
    Range range = item.whole().from(WholeRows.Origin.ofView(view, written, binder.catalog));
    return new Item(
        item.source(),
        List.of(views.asWritten(range, written, view.oid(), position -> position + 1)));
  }

  /** A query in the place of a relation, whose columns the statement has yet to rename. */
  private static FromItem.Derived unnamed(Query query, Alias alias, List<String> columns) {
    return new FromItem.Derived(query, false, new Alias(alias.name(), columns));
  }

  private Item system(SystemRelation relation, Alias alias) {
    List<Variable> columns = Expressions.map(
        relation.columns(),
        column -> binder.variables.column(
            alias.name(),
            column.name(),
            binder
                .catalog
                .type(StatementCatalog.SYSTEM_SCHEMA, column.type())
                .orElseThrow(() ->
                    SqlError.UNKNOWN_OBJECT.because("there is no type " + quote(column.type())))));
    int unstarred =
        (int) relation.columns().stream().filter(column -> !column.isStarred()).count();
    return new Item(
        new Source.SystemSource(alias.name(), relation, columns),
        List.of(Range.of(alias.name(), columns).as(alias).unstarring(unstarred)));
  }

  private Item lateral(List<Range> before, Function<Scope, Item> binding) {
    Boundary edge = new Boundary(level.reading(before), true, binder.variables);
    Item item = binding.apply(level.inside(edge));
    return edge.correlations().isEmpty()
        ? item
        : new Item(new LateralSource(item.source(), edge.correlations()), item.ranges());
  }

  /** The rows of a plain subquery are locked with the outer query's, so only if they are used. */
  private Item derived(FromItem.Derived written, Scope scope) {
    Alias alias = requireNonNullElse(written.alias(), new Alias("", List.of()));
    Query.Locking lock = locks.of(alias.name());
    Select query = new QueryBinder(binder).locked(written.query(), scope, lock);
    boolean locksOutside = lock != null
        && written.query().tail().equals(Query.Tail.NONE)
        && query.with().isEmpty()
        && !Output.expressionsOf(query.outputs()).stream().anyMatch(Expressions::givesRows);
    List<String> names = Range.renamed(
        Lists.transform(query.columns(), Variable::name), alias.columns(), alias.name());
    QuerySource source = new QuerySource(
        alias.name(),
        locksOutside ? query.withoutLocks() : query,
        binder.variables.copies(alias.name(), names, query.columns()));
    if (lock != null) {
      locks.add(
          source,
          query.locks().stream()
              .filter(inner -> locksOutside)
              .flatMap(inner -> inner.tables().stream())
              .toList(),
          lock);
    }
    return new Item(source, List.of(Range.of(alias.name(), source.columns())));
  }

  private Item functions(FromItem.Functions written, Scope scope) {
    return new FunctionRowsBinder(binder).bind(written, scope);
  }

  private Item join(FromItem.Join written, List<Range> before) {
    JoinKind kind = written.kind();
    Item left = side(written.left(), before, kind.keepsUnmatchedRight());
    List<Range> beside = kind.keepsUnmatchedRight()
        ? Expressions.map(left.ranges(), Range::unusable)
        : left.ranges();
    Item right =
        side(written.right(), Expressions.concat(before, beside), kind.keepsUnmatchedLeft());
    checkAliases(left.ranges(), right.ranges());
    List<Range> both = Expressions.concat(left.ranges(), right.ranges());
    List<Range> ranges = new ArrayList<>();
    both.stream()
        .filter(range -> !range.alias().isEmpty())
        .forEach(range -> ranges.add(range.qualifiedOnly()));

    List<String> shared = sharedNames(written.matching(), left.whole(), right.whole());
    List<BoundExpression> conditions = new ArrayList<>();
    List<Field> fields = new ArrayList<>();
    List<SharedColumn> sharing = new ArrayList<>(0);
    for (String name : shared) {
      BoundExpression first = only(left.whole(), name);
      BoundExpression second = only(right.whole(), name);
      BoundExpression merged = merged(kind, first, second);
      fields.add(new Field(name, merged));
      sharing.add(new SharedColumn(name, first, second, merged));
      conditions.add(binder.coercer.condition(
          binder.expressions.comparisons.operator(Relation.EQUAL, first, second), "USING"));
    }
    if (written.matching() instanceof FromItem.On on && on.condition() != null) {
      conditions.add(requireNonNull(binder.condition(on.condition(), level.reading(both), "ON")));
    } else if (written.matching() instanceof FromItem.Using using && using.alias() != null) {
      Range named = new Range(using.alias(), List.copyOf(fields), false, true);
      checkAliases(both, List.of(named));
      ranges.add(named);
    }
    Stream.of(left, right)
        .flatMap(side -> side.whole().fields().stream())
        .filter(field -> !shared.contains(field.name()))
        .forEach(fields::add);
    Range whole = new Range("", fields, true, true);
    ranges.add(whole);
    return new Item(
        new JoinSource(kind, left.source(), right.source(), Expressions.allOf(conditions), sharing),
        written.alias() == null ? ranges : List.of(whole.as(written.alias())));
  }

  private static List<String> sharedNames(FromItem.Matching matching, Range left, Range right) {
    if (matching instanceof FromItem.Using using) {
      if (Set.copyOf(using.columns()).size() < using.columns().size()) {
        throw SqlError.DUPLICATE_COLUMN.because("USING names a column twice");
      }
      return using.columns();
    }
    return matching instanceof FromItem.Natural
        ? left.names().stream().filter(right.names()::contains).toList()
        : List.of();
  }

  private static BoundExpression only(Range side, String name) {
    List<Field> found = side.named(name);
    if (found.size() != 1) {
      throw (found.isEmpty() ? SqlError.UNKNOWN_COLUMN : SqlError.AMBIGUOUS_COLUMN)
          .because("each side of the join needs exactly one column " + quote(name));
    }
    return found.get(0).value();
  }

  private BoundExpression merged(JoinKind kind, BoundExpression left, BoundExpression right) {
    SqlType type = binder.coercer.commonType(List.of(left, right), "USING");
    BoundExpression first = binder.coercer.implicit(left, type);
    BoundExpression second = binder.coercer.implicit(right, type);
    return switch (kind) {
      case FULL -> new Construct(Form.COALESCE, type, List.of(first, second));
      case RIGHT -> second;
      case INNER -> left.type() == type ? first : second;
      default -> first;
    };
  }

  private static void checkAliases(List<Range> earlier, List<Range> later) {
    for (Range range : later) {
      if (earlier.stream().anyMatch(range::clashesWith)) {
        throw SqlError.DUPLICATE_ALIAS.because(
            "the name " + quote(range.alias()) + " is used twice in FROM; give one an alias");
      }
    }
  }
}
