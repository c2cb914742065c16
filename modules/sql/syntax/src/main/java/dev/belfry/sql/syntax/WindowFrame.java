package dev.belfry.sql.syntax;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The rows around the current one that a window function looks at.
 *
 * @param <E> an offset
 */
public record WindowFrame<E>(Unit unit, Bound<E> start, Bound<E> end, Exclusion exclusion) {
  /** What an offset counts. */
  public enum Unit {
    ROWS,
    RANGE,
    GROUPS
  }

  /** Where a frame starts or ends, in the order of the rows. */
  public enum Place {
    UNBOUNDED_PRECEDING,
    PRECEDING,
    CURRENT_ROW,
    FOLLOWING,
    UNBOUNDED_FOLLOWING
  }

  public enum Exclusion {
    NO_OTHERS,
    CURRENT_ROW,
    GROUP,
    TIES
  }

  public record Bound<E>(Place place, @Nullable E offset) {
    public <F> Bound<F> map(Function<E, F> change) {
      return new Bound<>(place, offset == null ? null : change.apply(offset));
    }
  }

  /** That of a window which names none: up to the current row's last peer. */
  public static <E> WindowFrame<E> usual() {
    return new WindowFrame<>(
        Unit.RANGE,
        new Bound<>(Place.UNBOUNDED_PRECEDING, null),
        new Bound<>(Place.CURRENT_ROW, null),
        Exclusion.NO_OTHERS);
  }

  public <F> WindowFrame<F> map(Function<E, F> change) {
    return new WindowFrame<>(unit, start.map(change), end.map(change), exclusion);
  }
}
