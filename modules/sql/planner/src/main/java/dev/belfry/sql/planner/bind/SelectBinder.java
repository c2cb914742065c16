package dev.belfry.sql.planner.bind;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static dev.belfry.sql.spi.type.Types.UNKNOWN;

import com.google.common.primitives.Ints;
import dev.belfry.sql.planner.bind.Scope.Clause;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.OrderKey;
import dev.belfry.sql.planner.bound.Output;
import dev.belfry.sql.planner.bound.Select;
import dev.belfry.sql.planner.bound.Source;
import dev.belfry.sql.planner.bound.Source.SetSource;
import dev.belfry.sql.planner.bound.SqlPrinter;
import dev.belfry.sql.planner.bound.Subquery;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.Expression;
import dev.belfry.sql.syntax.Query;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Binds one SELECT, clause by clause in the order that decides which use types a parameter. */
final class SelectBinder {
  private final Binder binder;
  private final Scope level;
  private final LockBinder locks;

  /** A bare literal among them has no type unless it is sorted or grouped by. */
  private final List<Output> outputs = new ArrayList<>();

  SelectBinder(Binder binder, Scope level, LockBinder locks) {
    this.binder = binder;
    this.level = level;
    this.locks = locks;
  }

  Select bind(Query.Select written, Query.Tail tail) {
    FromBinder.Item item = new FromBinder(binder, level, locks).list(written.from(), List.of());
    Source from = item == null ? null : item.source();
    Scope rows = level.reading(item == null ? List.of() : item.ranges());
    Scope selected = rows.withWindows(written.windows()).in(Clause.SELECT_LIST);
    outputs.addAll(new OutputBinder(binder).bind(written.targets(), selected));
    BoundExpression where = binder.condition(written.where(), rows, "WHERE");
    BoundExpression having = binder.condition(written.having(), rows.in(Clause.HAVING), "HAVING");
    List<OrderKey> orderBy = orderBy(tail, selected);
    List<List<BoundExpression>> sets = groupingSets(written.groupBy(), rows.in(Clause.WITH_SETS));
    List<BoundExpression> distinctOn = distinctOn(written.distinctOn(), orderBy, selected);
    new WindowBinder(binder).checkDefinitions(selected);

    List<BoundExpression> perGroup = new ArrayList<>(Output.expressionsOf(outputs));
    perGroup.addAll(OrderKey.expressionsOf(orderBy));
    perGroup.addAll(distinctOn == null ? List.of() : distinctOn);
    perGroup.addAll(Expressions.conjunctsOf(having));
    boolean grouped = having != null
        || written.groupBy() != null
        || perGroup.stream().anyMatch(GroupingCheck::hasAggregate);
    if (!tail.locks().isEmpty() || grouped || distinctOn != null) {
      locks.refuseIf(grouped || distinctOn != null, "with DISTINCT or aggregates");
      locks.refuseIf(perGroup.stream().anyMatch(Expressions::givesRows), "with a set of rows");
    }
    locks.refuseIf(perGroup.stream().anyMatch(WindowBinder::hasWindow), "with window functions");
    return new Select(
        List.of(),
        outputs,
        distinctOn,
        from,
        where,
        grouped ? new GroupingCheck(from, sets).grouping(perGroup, having) : null,
        orderBy,
        slice(tail, rows),
        locks.finish(from, rows.ranges()));
  }

  /** All the columns of VALUES or of a set operation, which can be sorted only by those. */
  Select allOf(Source source, Query.Tail tail) {
    source.columns().forEach(column -> outputs.add(binder.variables.output(column.name(), column)));
    Scope rows = level.reading(List.of(Range.of("", source.columns())));
    List<OrderKey> orderBy = orderBy(tail, rows);
    if (source instanceof SetSource
        && !source.columns().containsAll(OrderKey.expressionsOf(orderBy))) {
      throw SqlError.NOT_SUPPORTED.because(
          "after UNION, INTERSECT or EXCEPT, ORDER BY takes only the result's columns");
    }
    return new Select(
        List.of(), outputs, null, source, null, null, orderBy, slice(tail, rows), List.of());
  }

  private List<OrderKey> orderBy(Query.Tail tail, Scope scope) {
    return Expressions.map(
        tail.orderBy(),
        order -> new OrderKey(
            key(order.expression(), true, scope), order.descending(), order.nullsFirst()));
  }

  /** Unlike in ORDER BY, here a column of the table wins over a result of the same name. */
  private List<List<BoundExpression>> groupingSets(Query.@Nullable GroupBy written, Scope rows) {
    if (written == null) {
      return List.of(List.of());
    }
    IdentityHashMap<Expression, BoundExpression> bound = new IdentityHashMap<>();
    Function<Expression, BoundExpression> bindKey = one -> {
      BoundExpression key =
          key(one, !(one instanceof Expression.Name name && rows.hasColumn(name.column())), rows);
      if (GroupingCheck.hasAggregate(key)) {
        throw SqlError.GROUPING.because("GROUP BY cannot have an aggregate");
      } else if (WindowBinder.hasWindow(key)) {
        throw SqlError.WINDOWING.because("GROUP BY cannot have a window function");
      }
      return key;
    };
    Set<Set<BoundExpression>> seen = new HashSet<>();
    return written.sets().stream()
        .map(set -> set.stream()
            .map(one -> bound.computeIfAbsent(one, bindKey))
            .distinct()
            .toList())
        .filter(set -> !written.distinct() || seen.add(Set.copyOf(set)))
        .toList();
  }

  private @Nullable List<BoundExpression> distinctOn(
      @Nullable List<Expression> written, List<OrderKey> orderBy, Scope scope) {
    if (written == null) {
      return null;
    }
    List<BoundExpression> keys = written.isEmpty()
        ? IntStream.range(0, outputs.size()).mapToObj(this::output).distinct().toList()
        : written.stream().map(one -> key(one, true, scope)).distinct().toList();
    List<BoundExpression> sorted =
        OrderKey.expressionsOf(orderBy).stream().distinct().toList();
    int leading = written.isEmpty() ? sorted.size() : Math.min(keys.size(), sorted.size());
    if (!keys.containsAll(sorted.subList(0, leading))) {
      throw SqlError.BAD_COLUMN_REFERENCE.because(
          written.isEmpty()
              ? "with DISTINCT, ORDER BY takes only what is selected"
              : "ORDER BY must start with the values of DISTINCT ON");
    }
    return keys;
  }

  /**
   * A key to sort or group by: a position in the select list, a result's name, or an expression.
   */
  private BoundExpression key(Expression written, boolean mayNameResult, Scope scope) {
    int position = mayNameResult ? positionOf(written) : -1;
    if (position >= 0) {
      return output(position);
    }
    BoundExpression key = Expressions.replace(
        binder.coercer.typed(binder.expressions.bind(written, scope)),
        part -> part instanceof Subquery subquery ? selectedLike(subquery) : null);
    key.type().requireOrder();
    return key;
  }

  /** One that is selected and says the same, which its own variables would hide; else null. */
  private @Nullable BoundExpression selectedLike(Subquery key) {
    List<BoundExpression> alike = new ArrayList<>(0);
    outputs.forEach(output -> Expressions.contains(
        output.expression(),
        part -> part instanceof Subquery other
            && other.operands().equals(key.operands())
            && SqlPrinter.printExpression(other).equals(SqlPrinter.printExpression(key))
            && alike.add(other)));
    return alike.isEmpty() ? null : alike.get(0);
  }

  /** A result, as a key. */
  private BoundExpression output(int position) {
    Output output = outputs.get(position);
    if (output.expression().type() == UNKNOWN) {
      output = binder.variables.output(
          output.variable().name(), binder.coercer.typed(output.expression()));
      outputs.set(position, output);
    }
    output.expression().type().requireOrder();
    return output.expression();
  }

  /** Negative if it names no result. */
  private int positionOf(Expression key) {
    if (key instanceof Expression.Digits
        || key instanceof Expression.Text
        || key instanceof Expression.Truth) {
      Integer position =
          key instanceof Expression.Digits digits ? Ints.tryParse(digits.text()) : null;
      if (position == null) {
        throw SqlError.SYNTAX.because("a constant in ORDER BY or GROUP BY must be a position");
      }
      if (position < 1 || position > outputs.size()) {
        throw SqlError.BAD_COLUMN_REFERENCE.because("the select list has no position " + position);
      }
      return position - 1;
    }
    int found = -1;
    if (key instanceof Expression.Name name && name.table() == null) {
      for (int i = outputs.size() - 1; i >= 0; i--) {
        if (outputs.get(i).variable().name().equals(name.column())) {
          if (found >= 0
              && !outputs.get(found).expression().equals(outputs.get(i).expression())) {
            throw SqlError.AMBIGUOUS_COLUMN.at(
                name.position(), "more than one result is named " + quote(name.column()));
          }
          found = i;
        }
      }
    }
    return found;
  }

  private Select.Slice slice(Query.Tail tail, Scope rows) {
    if (tail.withTies() && tail.limit() instanceof Expression.Text text && text.value() == null) {
      throw SqlError.BAD_LIMIT.because("WITH TIES needs a number of rows");
    }
    return new Select.Slice(
        tail.limit() == null ? null : binder.fixedCount(tail.limit(), rows, "LIMIT"),
        tail.offset() == null ? null : binder.fixedCount(tail.offset(), rows, "OFFSET"),
        tail.withTies());
  }
}
