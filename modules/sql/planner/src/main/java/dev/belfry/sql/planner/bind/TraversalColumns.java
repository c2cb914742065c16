package dev.belfry.sql.planner.bind;

import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.Expression;
import dev.belfry.sql.syntax.FromItem;
import dev.belfry.sql.syntax.Query;
import dev.belfry.sql.syntax.Selector;
import dev.belfry.sql.syntax.SetOperator;
import dev.belfry.sql.syntax.TypeName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Spells out SEARCH and CYCLE, as further columns of both parts of a recursive query. */
final class TraversalColumns {
  private static final String ROWS = "rows";

  private final Query.Definition written;
  private final Query whole;
  private final List<Query> operands;
  private final List<String> own;
  private final List<String> added = new ArrayList<>();

  /** {@code own} has the names of the columns that the query selects itself. */
  TraversalColumns(Query.Definition written, Query whole, List<String> own) {
    this.written = written;
    this.whole = whole;
    this.operands = operandsOf(whole);
    this.own = own;
    Query.Search search = written.search();
    Query.Cycle cycle = written.cycle();
    if (search != null) {
      checkColumns(search.by());
      add(search.sequence());
    }
    if (cycle != null) {
      checkColumns(cycle.by());
      add(cycle.mark());
      add(cycle.path());
    }
  }

  /** The part of a recursive query that does not read its own rows. */
  static Query anchorOf(Query whole) {
    List<Query> operands = operandsOf(whole);
    if (operands.size() > 2 || operands.get(0).body() instanceof Query.SetOperation) {
      throw SqlError.NOT_SUPPORTED.because(
          "with SEARCH or CYCLE, a UNION of more than two queries is not supported");
    }
    return operands.get(0);
  }

  int count() {
    return added.size();
  }

  Query query() {
    boolean all = ((Query.SetOperation) whole.body()).all();
    return new Query(
        whole.with(),
        new Query.SetOperation(SetOperator.UNION, all, List.of(first(), next())),
        whole.tail());
  }

  private Query first() {
    List<Expression> values = new ArrayList<>();
    Query.Search search = written.search();
    Query.Cycle cycle = written.cycle();
    if (search != null) {
      TypeName int8 = new TypeName("int8", List.of(), false, written.position());
      values.add(
          search.depthFirst()
              ? pathOf(search.by())
              : level(new Expression.Cast(new Expression.Digits("0"), int8), search.by()));
    }
    if (cycle != null) {
      values.add(mark(new Expression.Truth(false), cycle));
      values.add(pathOf(cycle.by()));
    }
    return selecting(values, anchorOf(whole), own, null);
  }

  private Query next() {
    List<Expression> values = new ArrayList<>();
    Expression goesOn = null;
    Query.Search search = written.search();
    Query.Cycle cycle = written.cycle();
    if (search != null) {
      Expression before = column(search.sequence());
      Expression depth =
          new Expression.Selection(before, new Selector.FieldName("f1"), written.position());
      values.add(
          search.depthFirst()
              ? operation("||", before, pathOf(search.by()))
              : level(operation("+", depth, new Expression.Digits("1")), search.by()));
    }
    if (cycle != null) {
      values.add(mark(
          new Expression.Quantified("=", false, rowOf(cycle.by()), column(cycle.path())), cycle));
      values.add(operation("||", column(cycle.path()), pathOf(cycle.by())));
      goesOn = operation("<>", column(cycle.mark()), cycle.marked());
    }
    return selecting(
        values,
        passingOn(operands.get(operands.size() - 1)),
        Expressions.concat(own, added),
        goesOn);
  }

  /** The recursive part, which also gives the further columns of the row that it has read. */
  private Query passingOn(Query step) {
    if (!(step.body() instanceof Query.Select select)) {
      throw SqlError.SYNTAX.because("with SEARCH or CYCLE, the recursive part is a plain SELECT");
    }
    String alias = select.from().stream()
        .flatMap(this::uses)
        .findAny()
        .orElseThrow(
            () -> SqlError.NOT_SUPPORTED.because("with SEARCH or CYCLE, the recursive part has "
                + quote(written.name()) + " in its own FROM"));
    List<Query.Target> targets = new ArrayList<>(select.targets());
    added.forEach(name ->
        targets.add(new Query.Target(new Expression.Name(alias, name, written.position()), null)));
    return new Query(
        step.with(),
        new Query.Select(
            select.distinctOn(),
            targets,
            select.from(),
            select.where(),
            select.groupBy(),
            select.having(),
            select.windows()),
        step.tail());
  }

  private Stream<String> uses(FromItem item) {
    if (item instanceof FromItem.Join join) {
      return Stream.concat(uses(join.left()), uses(join.right()));
    }
    return item instanceof FromItem.TableName table && table.name().equals(written.name())
        ? Stream.of(table.alias().name())
        : Stream.empty();
  }

  private Query selecting(
      List<Expression> further, Query source, List<String> names, @Nullable Expression where) {
    List<Query.Target> targets = Expressions.map(own, name -> new Query.Target(column(name), name));
    for (int i = 0; i < further.size(); i++) {
      targets.add(new Query.Target(further.get(i), added.get(i)));
    }
    FromItem from = new FromItem.Derived(source, false, new FromItem.Alias(ROWS, names));
    return Query.of(new Query.Select(null, targets, List.of(from), where, null, null, Map.of()));
  }

  private Expression pathOf(List<String> columns) {
    return new Expression.Compound(Expression.Form.ARRAY, List.of(rowOf(columns)));
  }

  private Expression rowOf(List<String> columns) {
    return new Expression.Compound(Expression.Form.ROW, Expressions.map(columns, this::column));
  }

  private Expression level(Expression depth, List<String> columns) {
    return new Expression.Compound(
        Expression.Form.ROW, Expressions.concat(List.of(depth), rowOf(columns).parts()));
  }

  private Expression column(String name) {
    return new Expression.Name(ROWS, name, written.position());
  }

  private Expression operation(String symbol, Expression left, Expression right) {
    return new Expression.Operation(symbol, List.of(left, right), written.position());
  }

  private void checkColumns(List<String> names) {
    if (!own.containsAll(names)) {
      throw SqlError.SYNTAX.because(
          "SEARCH and CYCLE take only columns of " + quote(written.name()));
    }
    if (Set.copyOf(names).size() < names.size()) {
      throw SqlError.DUPLICATE_COLUMN.because("SEARCH or CYCLE names a column twice");
    }
  }

  private void add(String name) {
    if (own.contains(name) || added.contains(name)) {
      throw SqlError.SYNTAX.because(quote(written.name()) + " already has a column " + quote(name));
    }
    added.add(name);
  }

  private static Expression mark(Expression isCycle, Query.Cycle cycle) {
    return new Expression.Compound(
        Expression.Form.CASE, List.of(isCycle, cycle.marked(), cycle.unmarked()));
  }

  private static List<Query> operandsOf(Query whole) {
    if (whole.body() instanceof Query.SetOperation set && set.operator() == SetOperator.UNION) {
      return set.operands();
    }
    throw SqlError.SYNTAX.because("SEARCH and CYCLE need a recursive query");
  }
}
