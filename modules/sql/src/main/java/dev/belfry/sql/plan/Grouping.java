package dev.belfry.sql.plan;

import static dev.belfry.sql.error.Failure.quote;

import dev.belfry.api.Aggregate;
import dev.belfry.api.Column;
import dev.belfry.api.Group;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Reservation;
import dev.belfry.api.Scan;
import dev.belfry.sql.error.Failure;
import dev.belfry.sql.expression.Binder;
import dev.belfry.sql.expression.Expr;
import dev.belfry.sql.expression.Frame;
import dev.belfry.sql.expression.Scope;
import dev.belfry.sql.expression.Values;
import dev.belfry.sql.plan.AggregateCall.Total;
import dev.belfry.sql.plan.Source.Access;
import dev.belfry.sql.plan.Source.ColumnOrder;
import dev.belfry.sql.plan.Source.Wish;
import dev.belfry.sql.syntax.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * GROUP BY and the aggregates. It is also the scope of what is computed from the groups, whose rows
 * have keys at even positions and aggregates at odd ones, because both are found as binding goes.
 */
final class Grouping implements Scope {
  private final Binder binder;
  private final Source source;
  private final List<Term> keyTerms;
  private final List<Expr> keys = new ArrayList<>();
  private final List<Term> callTerms = new ArrayList<>();
  private final List<AggregateCall> calls = new ArrayList<>();

  Grouping(Binder binder, Source source, List<Term> groupBy) {
    this.binder = binder;
    this.source = source;
    this.keyTerms = groupBy;
    groupBy.forEach(term -> keys.add(binder.value(term, source.scope())));
  }

  @Override
  public @Nullable Expr substitute(Term term) {
    if (Binder.isAggregate(term)) {
      if (!callTerms.contains(term)) {
        List<Expr> arguments = term.parts().stream()
            .map(part -> binder.value(part, source.scope()))
            .toList();
        calls.add(new AggregateCall((Term.Call) term, arguments));
        callTerms.add(term);
      }
      int call = callTerms.indexOf(term);
      return Expr.column(calls.get(call).resultType, 2 * call + 1);
    }
    int key = term.parts().isEmpty() ? -1 : keyTerms.indexOf(term);
    return key < 0 ? null : Expr.column(keys.get(key).type(), 2 * key);
  }

  @Override
  public Expr column(Term.Name name) {
    Expr column = source.scope().column(name);
    if (keyAt(column.position()) < 0) {
      if (!groupsByPrimaryKey()) {
        throw Failure.GROUPING.because(
            "column " + quote(name.column()) + " must be in GROUP BY or in an aggregate");
      }
      keys.add(column); // it is the same throughout a group, so the groups stay as they are
    }
    return Expr.column(column.type(), 2 * keyAt(column.position()));
  }

  Rows run(Frame frame) {
    List<Values> extremes = extremesByIndex(frame);
    if (!extremes.isEmpty()) {
      return Rows.of(extremes);
    }
    Access access = source.access(frame, Wish.ALL);
    return Rows.of(
        isComputedByScan() && access instanceof IndexChoice choice
            ? byScan(choice.scan(), frame)
            : byRows(access, frame));
  }

  String description() {
    return (keys.isEmpty() ? "Aggregate" : "Group")
        + (isComputedByScan() ? " inside the scan" : "");
  }

  private boolean isComputedByScan() {
    return source instanceof TableSource table
        && !table.isSingleRow()
        && table.where.rest == null
        && keys.stream().allMatch(key -> key.position() >= 0)
        && calls.stream().allMatch(AggregateCall::suitsScan);
  }

  /** Minimums and maximums alone are each the first row of an index, if there are such indexes. */
  private List<Values> extremesByIndex(Frame frame) {
    if (!keys.isEmpty() || calls.isEmpty() || !isComputedByScan()) {
      return List.of();
    }
    List<Scan> firsts = new ArrayList<>();
    for (AggregateCall call : calls) {
      boolean largest = call.function == Aggregate.Function.MAX;
      if (!largest && call.function != Aggregate.Function.MIN) {
        return List.of();
      }
      Wish first = new Wish(List.of(new ColumnOrder(call.position(), largest, largest)), 1, false);
      if (!(source.access(frame, first) instanceof IndexChoice choice && choice.isOrdered())) {
        return List.of();
      }
      firsts.add(choice.scan().where(columns().get(call.position()).isNotNull()).limit(1));
    }
    @Nullable Object[] results = new Object[calls.size()];
    for (int i = 0; i < results.length; i++) {
      results[i] =
          frame.environment.transaction().aggregate(firsts.get(i), calls.get(i).forScan(columns()));
    }
    return List.of(position -> results[position / 2]);
  }

  private List<Values> byScan(Scan scan, Frame frame) {
    ReadTransaction transaction = frame.environment.transaction();
    Reservation memory = frame.reserve("grouping");
    List<Aggregate<?>> aggregates = new ArrayList<>();
    calls.forEach(call -> aggregates.add(call.forScan(columns())));
    List<Column<?>> by = new ArrayList<>();
    keys.forEach(key -> by.add(columns().get(key.position())));
    List<Values> groups = new ArrayList<>();
    for (Group group : transaction.group(scan, by, aggregates)) {
      List<@Nullable Object> values = group.values();
      memory.grow(WorkMemory.sizeOf(values.toArray()));
      groups.add(position -> values.get(position / 2 + position % 2 * by.size()));
    }
    return groups;
  }

  private List<Values> byRows(Access access, Frame frame) {
    WorkMemory memory = new WorkMemory("grouping", frame);
    Map<@Nullable Object[], List<Total>> groups = new TreeMap<>(Sorting.anyOrderOf(keys));
    if (keys.isEmpty()) {
      groups.put(new Object[0], newTotals());
    }
    try (Rows rows = access.open()) {
      for (Values row = rows.next(); row != null; row = rows.next()) {
        @Nullable Object[] key = Expr.evaluateAll(keys, frame.at(row));
        List<Total> totals = groups.get(key);
        if (totals == null) {
          memory.take(WorkMemory.sizeOf(key) * (1 + calls.size()));
          totals = newTotals();
          groups.put(key, totals);
        }
        totals.forEach(total -> total.add(frame, memory));
      }
    }
    List<Values> results = new ArrayList<>();
    groups.forEach((key, totals) -> results.add(position ->
        position % 2 == 0 ? key[position / 2] : totals.get(position / 2).result()));
    return results;
  }

  private List<Total> newTotals() {
    return calls.stream().map(call -> call.new Total()).toList();
  }

  private boolean groupsByPrimaryKey() {
    return source instanceof TableSource table
        && !table.table.primaryKey().isEmpty()
        && table.table.primaryKey().stream().allMatch(key -> keyAt(table.table.position(key)) >= 0);
  }

  private int keyAt(int position) {
    for (int key = 0; key < keys.size(); key++) {
      if (keys.get(key).position() == position) {
        return key;
      }
    }
    return -1;
  }

  private List<Column<?>> columns() {
    return source.scope().columns();
  }
}
