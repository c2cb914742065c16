package dev.belfry.sql.planner.bind;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.BoundStatement;
import dev.belfry.sql.planner.bound.BoundStatement.Write;
import dev.belfry.sql.planner.bound.Cte;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Output;
import dev.belfry.sql.planner.bound.Select;
import dev.belfry.sql.planner.bound.Source.CteSource;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.Expression;
import dev.belfry.sql.syntax.FromItem;
import dev.belfry.sql.syntax.Query;
import dev.belfry.sql.syntax.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A name of WITH while its statement is being bound. */
final class CteName {
  private enum State {
    UNBOUND, // under RECURSIVE, a name may be used before its turn -> BINDING
    BINDING, // -> RECURSING at the last operand of its UNION, or -> BOUND
    RECURSING, // its own name gives the newest rows -> BOUND
    BOUND
  }

  private final Query.Definition written;
  private final Binder binder;
  private final int id;
  private Scope scope = Scope.EMPTY;
  private State state = State.UNBOUND;
  private List<Variable> columns = List.of();
  private @Nullable BoundStatement body;
  private int uses;

  /** How many of the last columns are those of SEARCH and CYCLE. */
  private int traversalColumns;

  private boolean isRecursive;
  private boolean isVarying;

  private CteName(Query.Definition written, Binder binder) {
    this.written = written;
    this.binder = binder;
    this.id = binder.variables.cteId();
  }

  /** Binds a WITH clause. Only that of a whole statement, which {@code isTop} says, may write. */
  static List<CteName> define(Query.With with, Scope scope, boolean isTop, Binder binder) {
    List<CteName> names = new ArrayList<>();
    Set<String> taken = new HashSet<>();
    for (Query.Definition definition : with.definitions()) {
      if (!taken.add(definition.name())) {
        throw SqlError.DUPLICATE_ALIAS.at(
            definition.position(), "WITH defines " + quote(definition.name()) + " twice");
      }
      if (!isTop && !(definition.body() instanceof Statement.Select)) {
        throw SqlError.NOT_SUPPORTED.at(
            definition.position(), "a WITH clause that writes must start the whole statement");
      }
      names.add(new CteName(definition, binder));
    }
    for (int i = 0; i < names.size(); i++) {
      names.get(i).scope = scope.withCtes(with.recursive() ? names : names.subList(0, i));
    }
    names.forEach(CteName::bindOnce);
    return names;
  }

  /** Call it once all that can use them is bound. */
  static List<Cte> finish(List<CteName> names) {
    return Expressions.map(
        names,
        name -> new Cte(
            name.id,
            name.name(),
            name.columnNames(),
            !name.written.columns().isEmpty(),
            requireNonNull(name.body),
            name.uses,
            name.written.materialized(),
            name.isRecursive,
            name.isVarying));
  }

  String name() {
    return written.name();
  }

  /** One more use of it. */
  CteSource use(FromItem.Alias alias, Scope place) {
    bindOnce();
    boolean recursing = state != State.BOUND;
    if (recursing) {
      checkRecursion(place);
      isRecursive = true;
    } else if (body instanceof Write write && write.returning().outputs().isEmpty()) {
      throw SqlError.NOT_SUPPORTED.because(quote(name()) + " has no RETURNING, and so no rows");
    } else {
      uses++;
    }
    if (recursing || isVarying) {
      for (CteName reader : binder.ctesBeingBound) {
        reader.isVarying |= reader.scope.ctes().contains(this) && reader != this;
      }
    }
    List<String> names = Range.renamed(columnNames(), alias.columns(), alias.name());
    return new CteSource(
        alias.name(), id, recursing, binder.variables.copies(alias.name(), names, columns));
  }

  private void bindOnce() {
    if (state != State.UNBOUND) {
      return;
    }
    state = State.BINDING;
    int crossings = crossings();
    binder.ctesBeingBound.add(this);
    if (written.body() instanceof Statement.Select select) {
      Select query = new QueryBinder(binder)
          .recursive(withTraversal(select.query()), scope, anchor -> {
            columns = anchor;
            state = State.RECURSING;
          });
      if (isRecursive) {
        Positions.at(written.position(), () -> RecursionCheck.of(query, id, columns));
      }
      columns = query.columns();
      body = query;
    } else {
      Write write = new WriteBinder(binder).bind(written.body(), scope, false);
      columns = Output.variablesOf(write.returning().outputs());
      body = write;
    }
    binder.ctesBeingBound.remove(this);
    isVarying |= crossings() > crossings;
    state = State.BOUND;
    var unused = Positions.at(written.position(), this::columnNames);
  }

  /** How many of the last columns {@code *} leaves out at this moment. */
  int unstarredColumns() {
    return state == State.BOUND ? 0 : traversalColumns;
  }

  private Query withTraversal(Query query) {
    if (written.search() == null && written.cycle() == null) {
      return query;
    }
    Query anchor = Query.of(Query.Select.of(
        List.of(new Query.Target(new Expression.Star(null), null)),
        new FromItem.Derived(TraversalColumns.anchorOf(query), false, null)));
    columns = new QueryBinder(binder)
        .subquery(new Query(query.with(), anchor.body(), anchor.tail()), scope)
        .columns();
    TraversalColumns traversal = new TraversalColumns(written, query, columnNames());
    traversalColumns = traversal.count();
    return traversal.query();
  }

  private void checkRecursion(Scope place) {
    List<CteName> open = binder.ctesBeingBound;
    if (open.subList(open.indexOf(this) + 1, open.size()).stream()
        .anyMatch(inner -> scope.ctes().contains(inner))) {
      throw SqlError.NOT_SUPPORTED.because("names of WITH that use each other are not supported");
    }
    boolean inSubquery = false;
    for (Boundary edge = place.boundary();
        edge != null && edge != scope.boundary();
        edge = edge.outside.boundary()) {
      inSubquery |= !edge.isLateral;
    }
    if (state != State.RECURSING || isRecursive || inSubquery) {
      throw SqlError.BAD_RECURSION.because(
          quote(name()) + " may use itself only once, in the FROM of its UNION's last query");
    }
  }

  private List<String> columnNames() {
    return Range.renamed(Lists.transform(columns, Variable::name), written.columns(), name());
  }

  private int crossings() {
    Boundary edge = scope.boundary();
    return edge == null ? 0 : edge.crossings();
  }
}
