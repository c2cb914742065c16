package dev.belfry.sql.plan;

import dev.belfry.api.Column;
import dev.belfry.sql.error.Failure;
import dev.belfry.sql.expression.Binder;
import dev.belfry.sql.expression.Casts;
import dev.belfry.sql.expression.Expr;
import dev.belfry.sql.expression.Frame;
import dev.belfry.sql.expression.Functions;
import dev.belfry.sql.expression.Logic;
import dev.belfry.sql.expression.Numbers;
import dev.belfry.sql.expression.TableScope;
import dev.belfry.sql.expression.Values;
import dev.belfry.sql.syntax.Statement.From;
import dev.belfry.sql.syntax.Term;
import dev.belfry.sql.type.SqlType;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The rows of a function in FROM, or the one empty row of a query without FROM. */
final class FunctionSource implements Source {
  private static final int ROWS_PER_CHECK = 1 << 10;

  private final String description;
  private final TableScope scope;
  private final Function<Frame, Rows> generator;
  private final @Nullable Expr filter;

  private FunctionSource(
      String description,
      TableScope scope,
      Function<Frame, Rows> generator,
      Binder binder,
      @Nullable Term where) {
    this.description = description;
    this.scope = scope;
    this.generator = generator;
    this.filter = where == null ? null : Logic.condition(binder.bind(where, scope), "WHERE");
  }

  static Source oneRow(Binder binder, @Nullable Term where) {
    return new FunctionSource(
        "Result", TableScope.empty(), frame -> Rows.of(List.of(Values.NONE)), binder, where);
  }

  static Source of(Binder binder, From from, List<Term> arguments, @Nullable Term where) {
    List<Expr> inputs = binder.bindAll(arguments, TableScope.empty());
    String name = Objects.requireNonNullElse(from.column(), from.alias());
    Column<?> column;
    Function<Frame, Rows> generator;
    if (from.name().equals("pg_listening_channels") && inputs.isEmpty()) {
      column = Column.text(name);
      generator = FunctionSource::channels;
    } else if (from.name().equals("generate_series") && isSeries(inputs)) {
      boolean wide = inputs.stream().anyMatch(input -> input.type() == SqlType.INT8);
      column = wide ? Column.int8(name) : Column.int4(name);
      SqlType type = SqlType.of(column);
      List<Expr> bounds = inputs.stream().map(input -> input.orTyped(type)).toList();
      generator = frame -> series(Expr.evaluateAll(bounds, frame), type, frame);
    } else {
      throw Functions.missing(from.name(), inputs);
    }
    return new FunctionSource(
        "Function Scan on " + from.name(),
        new TableScope(from.alias(), List.of(column)),
        generator,
        binder,
        where);
  }

  @Override
  public TableScope scope() {
    return scope;
  }

  @Override
  public boolean isSingleRow() {
    return scope.columns().isEmpty();
  }

  @Override
  public Access access(Frame frame, Wish wish) {
    return new Access() {
      @Override
      public boolean isOrdered() {
        return wish.order().isEmpty();
      }

      @Override
      public Rows open() {
        Rows rows = generator.apply(frame);
        return filter == null ? rows : rows.filter(row -> filter.isTrue(frame.at(row)));
      }

      @Override
      public List<String> explain(boolean analyze) {
        return List.of(description);
      }
    };
  }

  private static boolean isSeries(List<Expr> inputs) {
    return (inputs.size() == 2 || inputs.size() == 3)
        && inputs.stream()
            .allMatch(input -> Casts.isInteger(input.type()) || input.type() == SqlType.UNKNOWN);
  }

  private static Rows channels(Frame frame) {
    return Rows.of(frame.environment.session().listener().channels().stream()
        .map(channel -> Values.of(new Object[] {channel}))
        .toList());
  }

  private static Rows series(@Nullable Object[] bounds, SqlType type, Frame frame) {
    Object third = bounds.length > 2 ? bounds[2] : (Object) 1;
    if (!(bounds[0] instanceof Number first
        && bounds[1] instanceof Number last
        && third instanceof Number stride)) {
      return Rows.NONE;
    }
    long step = stride.longValue();
    if (step == 0) {
      throw Failure.BAD_PARAMETER.because("the step of generate_series cannot be zero");
    }
    return new Rows() {
      private long next = first.longValue();
      private boolean overflowed;
      private int count;

      @Override
      public @Nullable Values next() {
        if (overflowed || (step > 0 ? next > last.longValue() : next < last.longValue())) {
          return null;
        }
        if (++count % ROWS_PER_CHECK == 0) {
          frame.environment.checkStatement();
        }
        Number value = Numbers.convert(next, type);
        overflowed = (next + step > next) != (step > 0);
        next += step;
        return position -> value;
      }
    };
  }
}
