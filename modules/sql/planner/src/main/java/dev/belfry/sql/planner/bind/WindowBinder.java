package dev.belfry.sql.planner.bind;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static dev.belfry.sql.spi.type.Types.FLOAT8;
import static dev.belfry.sql.spi.type.Types.INT8;
import static dev.belfry.sql.spi.type.Types.NUMERIC;
import static dev.belfry.sql.spi.type.Types.UNKNOWN;
import static java.util.Objects.requireNonNull;

import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Comparing;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.OrderKey;
import dev.belfry.sql.planner.bound.Relation;
import dev.belfry.sql.planner.bound.Window;
import dev.belfry.sql.planner.bound.WindowCall;
import dev.belfry.sql.spi.SqlCast;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.syntax.Expression;
import dev.belfry.sql.syntax.WindowClause;
import dev.belfry.sql.syntax.WindowFrame;
import dev.belfry.sql.syntax.WindowFrame.Bound;
import dev.belfry.sql.syntax.WindowFrame.Place;
import dev.belfry.sql.syntax.WindowFrame.Unit;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Binds what follows OVER. */
record WindowBinder(Binder binder) {
  static boolean hasWindow(BoundExpression expression) {
    return Expressions.contains(expression, part -> part instanceof WindowCall);
  }

  /** Finds the faults of those of a WINDOW clause that nothing uses. */
  void checkDefinitions(Scope scope) {
    scope
        .windows()
        .keySet()
        .forEach(name -> bind(new WindowClause(name, true, List.of(), List.of(), null), scope));
  }

  Window bind(WindowClause clause, Scope outer) {
    WindowClause written = resolve(clause, List.copyOf(outer.windows().keySet()), outer);
    Scope scope = outer.in(Scope.Clause.HAVING);
    List<BoundExpression> partitionBy =
        Expressions.map(written.partitionBy(), key -> binder.expressions.sortable(key, scope));
    List<OrderKey> orderBy = binder.expressions.order(written.orderBy(), scope);
    WindowFrame<Expression> frame = written.frame();
    if (frame == null) {
      return new Window(partitionBy, orderBy, WindowFrame.usual());
    }
    if (frame.unit() == Unit.GROUPS && orderBy.isEmpty()) {
      throw SqlError.WINDOWING.because("a frame of GROUPS needs ORDER BY");
    }
    Function<Bound<Expression>, Bound<Window.Offset>> bindEnd =
        end -> end.map(offset -> frame.unit() == Unit.RANGE
            ? range(offset, end.place(), orderBy, scope)
            : new Window.Offset(binder.fixedCount(offset, scope, frame.unit().name()), null));
    return new Window(
        partitionBy,
        orderBy,
        new WindowFrame<>(
            frame.unit(),
            bindEnd.apply(frame.start()),
            bindEnd.apply(frame.end()),
            frame.exclusion()));
  }

  /** A window can build only on one that is defined before it. */
  private static WindowClause resolve(WindowClause clause, List<String> known, Scope scope) {
    String name = clause.base();
    if (name == null) {
      return clause;
    }
    if (!known.contains(name)) {
      throw SqlError.UNKNOWN_OBJECT.because("there is no window " + quote(name));
    }
    WindowClause base = resolve(
        requireNonNull(scope.windows().get(name)), known.subList(0, known.indexOf(name)), scope);
    if (clause.isReference()) {
      return base;
    }
    if (!clause.partitionBy().isEmpty()
        || base.frame() != null
        || (!clause.orderBy().isEmpty() && !base.orderBy().isEmpty())) {
      throw SqlError.WINDOWING.because(
          "a window can add only a missing order and frame to " + quote(name));
    }
    return new WindowClause(
        null,
        false,
        base.partitionBy(),
        Expressions.concat(base.orderBy(), clause.orderBy()),
        clause.frame());
  }

  private Window.Offset range(Expression written, Place place, List<OrderKey> order, Scope scope) {
    if (order.size() != 1) {
      throw SqlError.WINDOWING.because("RANGE with an offset needs exactly one key in ORDER BY");
    }
    BoundExpression key = order.get(0).expression();
    BoundExpression given = binder.fixed(written, scope, "RANGE");
    SqlType offsetType = offsetType(key.type());
    if (offsetType == null
        || (given.type() != UNKNOWN
            && binder
                .catalog
                .conversion(given.type(), offsetType, SqlCast.Context.IMPLICIT)
                .isEmpty())) {
      throw SqlError.NOT_SUPPORTED.because(
          "RANGE over %s with an offset of type %s is not supported"
              .formatted(key.type(), given.type()));
    }
    BoundExpression amount = binder.coercer.implicit(given, offsetType);
    // A time of day would wrap around, and a small integer overflow.
    boolean widens =
        key.type().category() == SqlType.Category.NUMBER || key.type().name().equals("time");
    BoundExpression from = widens ? binder.coercer.implicit(key, offsetType) : key;
    List<BoundExpression> operands = List.of(from, amount);
    boolean adds = (place == Place.FOLLOWING) != order.get(0).descending();
    BoundExpression moved = binder.coercer.call(
        binder.catalog.routines().operator(adds ? "+" : "-", Expressions.typesOf(operands)),
        operands);
    return new Window.Offset(
        amount,
        binder.expressions.comparisons.compare(
            Comparing.PLAIN, adds ? Relation.AT_MOST : Relation.AT_LEAST, from, moved));
  }

  private @Nullable SqlType offsetType(SqlType key) {
    return switch (key.category()) {
      case NUMBER -> key == NUMERIC ? NUMERIC : key.name().startsWith("float") ? FLOAT8 : INT8;
      case TIME, TIMESPAN ->
        binder.catalog.type(StatementCatalog.SYSTEM_SCHEMA, "interval").orElse(null);
      default -> null;
    };
  }
}
