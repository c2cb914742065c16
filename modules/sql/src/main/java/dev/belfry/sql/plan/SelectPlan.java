package dev.belfry.sql.plan;

import static dev.belfry.sql.error.Failure.quote;

import com.google.common.math.LongMath;
import com.google.common.primitives.Ints;
import dev.belfry.api.LockWait;
import dev.belfry.sql.error.Failure;
import dev.belfry.sql.expression.Binder;
import dev.belfry.sql.expression.Casts;
import dev.belfry.sql.expression.Expr;
import dev.belfry.sql.expression.Frame;
import dev.belfry.sql.expression.Logic;
import dev.belfry.sql.expression.Scope;
import dev.belfry.sql.expression.TableScope;
import dev.belfry.sql.expression.Values;
import dev.belfry.sql.plan.Projection.Named;
import dev.belfry.sql.plan.Source.Access;
import dev.belfry.sql.plan.Source.ColumnOrder;
import dev.belfry.sql.plan.Source.Wish;
import dev.belfry.sql.syntax.Statement.Arrangement;
import dev.belfry.sql.syntax.Statement.From;
import dev.belfry.sql.syntax.Statement.Select;
import dev.belfry.sql.syntax.Statement.Target;
import dev.belfry.sql.syntax.Term;
import dev.belfry.sql.type.ResultColumn;
import dev.belfry.sql.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** SELECT: source, grouping, HAVING, sort, row locks, DISTINCT, limit, and then the select list. */
final class SelectPlan implements Plan {
  private final Source source;
  private final @Nullable Grouping grouping;
  private final @Nullable Expr having;
  private final Sorting sorting;
  private final @Nullable LockWait lock;
  private final boolean distinct;
  private final @Nullable Expr limit;
  private final @Nullable Expr offset;
  final Projection projection;

  /** {@code expected} has the types of the columns that the rows are for, if they are inserted. */
  SelectPlan(Planner planner, Select written, List<SqlType> expected) {
    Select select = withRowSourceInFrom(written);
    Arrangement arrangement = select.arrangement();
    Binder binder = planner.binder;
    source = sourceOf(planner, select);
    TableScope table = source.scope();
    List<Named> targets = Projection.expand(select.targets(), table);
    List<Term> orderBy = arrangement.orderBy().stream()
        .map(order -> resolve(order.term(), targets))
        .toList();
    grouping = groupingOf(binder, select, targets, orderBy);
    Scope scope = grouping == null ? table : grouping;
    projection = new Projection(binder, targets, scope, table, expected);
    Term havingTerm = select.having();
    having = havingTerm == null ? null : Logic.condition(binder.bind(havingTerm, scope), "HAVING");
    sorting = new Sorting(
        orderBy.stream().map(term -> binder.value(term, scope)).toList(), arrangement.orderBy());
    distinct = select.distinct();
    if (distinct && !orderBy.stream().allMatch(term -> isSelected(term, targets))) {
      throw Failure.BAD_COLUMN_REFERENCE.because(
          "with DISTINCT, ORDER BY takes only what is selected");
    }
    if (arrangement.lock() != null && (distinct || grouping != null)) {
      throw Failure.NOT_SUPPORTED.because(
          "FOR UPDATE is not supported with DISTINCT or aggregates");
    }
    lock = source instanceof TableSource ? arrangement.lock() : null;
    limit = rowCount(binder, arrangement.limit(), "LIMIT");
    offset = rowCount(binder, arrangement.offset(), "OFFSET");
  }

  @Override
  public List<ResultColumn> columns() {
    return projection.columns;
  }

  @Override
  public boolean returnsRows() {
    return true;
  }

  @Override
  public boolean writes() {
    return lock != null;
  }

  @Override
  public boolean isShort() {
    return source.isSingleRow() && lock == null;
  }

  @Override
  public Outcome run(Frame frame) {
    long skipped = count(offset, frame, 0, Failure.BAD_OFFSET);
    long wanted = count(limit, frame, Long.MAX_VALUE, Failure.BAD_LIMIT);
    if (wanted == 0) {
      return Outcome.selecting(Rows.NONE);
    }
    Rows rows = inOrder(frame, LongMath.saturatedAdd(skipped, wanted));
    if (lock != null && source instanceof TableSource table) {
      LockWait wait = lock;
      rows = rows.map(row -> table.lockIfStillMatching((TableRow) row, wait, frame));
    }
    if (distinct) {
      rows = withoutRepeats(rows, frame);
    }
    if (limit != null || offset != null) {
      rows = rows.slice(skipped, wanted);
    }
    return Outcome.selecting(rows.map(row -> Values.of(projection.of(row, frame))));
  }

  @Override
  public List<String> explain(Frame frame, boolean analyze) {
    long rows = LongMath.saturatedAdd(
        count(offset, frame, 0, Failure.BAD_OFFSET),
        count(limit, frame, Long.MAX_VALUE, Failure.BAD_LIMIT));
    Access access = source.access(frame, grouping == null ? wish(rows) : Wish.ALL);
    List<String> lines = access.explain(analyze);
    if (grouping != null) {
      lines = ExplainPlan.above(grouping.description(), lines);
    }
    if (sorting.isNeeded() && (grouping != null || !givesOrder(access))) {
      lines = ExplainPlan.above("Sort", lines);
    }
    if (lock != null || distinct) {
      lines = ExplainPlan.above(distinct ? "Unique" : "LockRows", lines);
    }
    return limit == null && offset == null ? lines : ExplainPlan.above("Limit", lines);
  }

  /**
   * The groups or rows in the order of ORDER BY, of which the first {@code wanted} will be used.
   */
  private Rows inOrder(Frame frame, long wanted) {
    long kept = distinct || lock != null ? Long.MAX_VALUE : wanted;
    if (grouping != null) {
      Rows groups = grouping.run(frame);
      Expr test = having;
      Rows rows = test == null ? groups : groups.filter(row -> test.isTrue(frame.at(row)));
      return sorting.isNeeded() ? sorting.apply(rows, frame, kept, null) : rows;
    }
    Access access = source.access(frame, wish(wanted));
    if (!sorting.isNeeded() || givesOrder(access)) {
      return access.open();
    }
    return sorting.apply(
        access.open(), frame, kept, lock == null ? source.scope().usedPositions() : null);
  }

  private Wish wish(long wanted) {
    List<ColumnOrder> order = sorting.asColumns();
    boolean readsAll = distinct || (sorting.isNeeded() && order.isEmpty());
    return new Wish(order, readsAll ? Long.MAX_VALUE : wanted, lock != null);
  }

  private boolean givesOrder(Access access) {
    return access.isOrdered() && !sorting.asColumns().isEmpty();
  }

  private Rows withoutRepeats(Rows rows, Frame frame) {
    WorkMemory memory = new WorkMemory("DISTINCT", frame);
    Set<@Nullable Object[]> seen = new TreeSet<>(Sorting.anyOrderOf(projection.expressions));
    return rows.filter(row -> {
      @Nullable Object[] values = projection.of(row, frame);
      boolean fresh = seen.add(values);
      memory.take(fresh ? WorkMemory.sizeOf(values) : 0);
      return fresh;
    });
  }

  /** {@code SELECT f(...)} means {@code SELECT * FROM f(...)} if the function gives rows. */
  private static Select withRowSourceInFrom(Select select) {
    if (select.from() != null
        || select.targets().size() != 1
        || !Binder.isRowSource(select.targets().get(0).term())) {
      return select;
    }
    Target target = select.targets().get(0);
    Term.Call call = (Term.Call) target.term();
    String name = Objects.requireNonNullElse(target.alias(), call.function());
    return new Select(
        select.distinct(),
        List.of(new Target(new Term.Star(null), null)),
        new From(call.function(), call.parts(), name, name),
        select.where(),
        select.groupBy(),
        select.having(),
        select.arrangement());
  }

  private static Source sourceOf(Planner planner, Select select) {
    From from = select.from();
    if (from == null) {
      return FunctionSource.oneRow(planner.binder, select.where());
    }
    List<Term> arguments = from.arguments();
    return arguments == null
        ? new TableSource(planner, from, select.where(), select.arrangement().lock() != null)
        : FunctionSource.of(planner.binder, from, arguments, select.where());
  }

  private @Nullable Grouping groupingOf(
      Binder binder, Select select, List<Named> targets, List<Term> orderBy) {
    boolean aggregates = Stream.concat(targets.stream().map(Named::term), orderBy.stream())
        .anyMatch(Binder::hasAggregate);
    if (!aggregates && select.groupBy().isEmpty() && select.having() == null) {
      return null;
    }
    // Unlike in ORDER BY, here a column of the table wins over a result of the same name.
    List<Term> keys = new ArrayList<>();
    for (Term term : select.groupBy()) {
      boolean isColumn = term instanceof Term.Name name && source.scope().find(name.column()) >= 0;
      keys.add(isColumn ? term : resolve(term, targets));
    }
    return new Grouping(binder, source, keys);
  }

  /** The selected term that a position or a result's name refers to; otherwise the term itself. */
  private static Term resolve(Term term, List<Named> targets) {
    if (term instanceof Term.Digits || term instanceof Term.Text || term instanceof Term.Truth) {
      Integer position = term instanceof Term.Digits digits ? Ints.tryParse(digits.text()) : null;
      if (position == null) {
        throw Failure.SYNTAX.because("a constant in ORDER BY or GROUP BY must be a position");
      }
      if (position < 1 || position > targets.size()) {
        throw Failure.BAD_COLUMN_REFERENCE.because("the select list has no position " + position);
      }
      return targets.get(position - 1).term();
    }
    if (!(term instanceof Term.Name name) || name.table() != null) {
      return term;
    }
    List<Term> named = targets.stream()
        .filter(one -> one.name().equals(name.column()))
        .map(Named::term)
        .toList();
    if (named.stream().anyMatch(one -> !isSame(one, named.get(0)))) {
      throw Failure.AMBIGUOUS_COLUMN.because(
          "more than one result is named " + quote(name.column()));
    }
    return named.isEmpty() ? term : named.get(0);
  }

  private static boolean isSelected(Term term, List<Named> targets) {
    return targets.stream().anyMatch(target -> isSame(target.term(), term));
  }

  private static boolean isSame(Term first, Term second) {
    return (first instanceof Term.Name a && second instanceof Term.Name b)
        ? a.column().equals(b.column())
        : first.equals(second);
  }

  private static @Nullable Expr rowCount(Binder binder, @Nullable Term term, String clause) {
    return term == null
        ? null
        : Casts.assignment(binder.bind(term, TableScope.empty()), SqlType.INT8, clause);
  }

  private static long count(
      @Nullable Expr expression, Frame frame, long ifNull, Failure ifNegative) {
    long count =
        expression != null && expression.evaluate(frame) instanceof Long given ? given : ifNull;
    if (count < 0) {
      throw ifNegative.because("LIMIT and OFFSET cannot be negative");
    }
    return count;
  }
}
