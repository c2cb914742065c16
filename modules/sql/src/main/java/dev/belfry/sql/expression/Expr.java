package dev.belfry.sql.expression;

import dev.belfry.sql.type.SqlType;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An expression whose names and types are resolved. Immutable. */
public final class Expr {
  /** Computes a value; null is NULL. */
  public interface Evaluator {
    @Nullable
    Object evaluate(Frame frame);
  }

  /** Maps a value that is not NULL. */
  public interface Mapper {
    @Nullable
    Object map(Object value, Frame frame);
  }

  /** Combines two values that are not NULL. */
  interface Combiner {
    @Nullable
    Object combine(Object left, Object right, Frame frame);
  }

  private final SqlType type;
  private final Evaluator evaluator;
  private final boolean fixed;
  private final int position;
  private final @Nullable Function<SqlType, Expr> resolver;

  private Expr(
      SqlType type,
      Evaluator evaluator,
      boolean fixed,
      int position,
      @Nullable Function<SqlType, Expr> resolver) {
    this.type = type;
    this.evaluator = evaluator;
    this.fixed = fixed;
    this.position = position;
    this.resolver = resolver;
  }

  public static Expr constant(SqlType type, @Nullable Object value) {
    return of(type, List.of(), frame -> value);
  }

  /** The value at a position of the row at hand. */
  public static Expr column(SqlType type, int position) {
    return new Expr(type, frame -> frame.row.get(position), false, position, null);
  }

  /** Computed from {@code inputs} and the session alone. */
  static Expr of(SqlType type, List<Expr> inputs, Evaluator evaluator) {
    return new Expr(type, evaluator, inputs.stream().allMatch(Expr::isFixed), -1, null);
  }

  /** One that has an effect, or another value at each evaluation. */
  static Expr unstable(SqlType type, Evaluator evaluator) {
    return new Expr(type, evaluator, false, -1, null);
  }

  /** A literal or parameter that takes the type its use asks for. */
  static Expr untyped(Function<SqlType, Expr> resolver) {
    Evaluator unresolved = frame -> {
      throw new IllegalStateException("an expression was never given a type");
    };
    return new Expr(SqlType.UNKNOWN, unresolved, true, -1, resolver);
  }

  /** NULL if either input is. */
  static Expr combining(SqlType type, Expr left, Expr right, Combiner combiner) {
    return of(type, List.of(left, right), frame -> {
      Object first = left.evaluate(frame);
      Object second = right.evaluate(frame);
      return first == null || second == null ? null : combiner.combine(first, second, frame);
    });
  }

  /** NULL if this is. */
  Expr map(SqlType resultType, Mapper mapper) {
    return of(resultType, List.of(this), frame -> {
      Object value = evaluate(frame);
      return value == null ? null : mapper.map(value, frame);
    });
  }

  /** This, evaluated only once per run if that is enough. */
  Expr cachedIfFixed() {
    return !fixed
        ? this
        : of(
            type,
            List.of(),
            frame ->
                frame.once(this, () -> Optional.ofNullable(evaluate(frame))).orElse(null));
  }

  /** This, given a type if it has none yet. */
  public Expr orTyped(SqlType wanted) {
    return resolver == null
        ? this
        : resolver.apply(wanted == SqlType.UNKNOWN ? SqlType.TEXT : wanted);
  }

  public SqlType type() {
    return type;
  }

  /** Whether it has one value throughout a run of its statement. */
  public boolean isFixed() {
    return fixed;
  }

  /** The position of the column that this is; negative if it is anything else. */
  public int position() {
    return position;
  }

  public @Nullable Object evaluate(Frame frame) {
    return evaluator.evaluate(frame);
  }

  public boolean isTrue(Frame frame) {
    return Boolean.TRUE.equals(evaluate(frame));
  }

  public static @Nullable Object[] evaluateAll(List<Expr> expressions, Frame frame) {
    @Nullable Object[] values = new Object[expressions.size()];
    for (int i = 0; i < values.length; i++) {
      Expr expression = expressions.get(i);
      // Most are plain columns, and a call through their evaluator is one that cannot be inlined.
      values[i] = expression.position >= 0
          ? frame.row.get(expression.position)
          : expression.evaluate(frame);
    }
    return values;
  }
}
