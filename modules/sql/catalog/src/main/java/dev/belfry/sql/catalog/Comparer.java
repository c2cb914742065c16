package dev.belfry.sql.catalog;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.SqlComparison;
import dev.belfry.sql.spi.type.SqlType;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Compares values of two types: by the order of the one type, or by a {@link SqlComparison}. */
public final class Comparer implements Signature {
  private final List<SqlType> parameters;
  private final @Nullable Comparator<Object> order;
  private final @Nullable Routine routine;
  private final boolean swapped;

  private Comparer(
      List<SqlType> parameters,
      @Nullable Comparator<Object> order,
      @Nullable Routine routine,
      boolean swapped) {
    this.parameters = parameters;
    this.order = order;
    this.routine = routine;
    this.swapped = swapped;
  }

  static Comparer within(SqlType type) {
    return new Comparer(List.of(type, type), type.requireOrder(), null, false);
  }

  static Comparer across(Routine routine, boolean swapped) {
    List<SqlType> types = routine.parameters();
    return new Comparer(swapped ? Lists.reverse(types) : types, null, routine, swapped);
  }

  @Override
  public List<SqlType> parameters() {
    return parameters;
  }

  public Optional<Routine> routine() {
    return Optional.ofNullable(routine);
  }

  /** Neither value is NULL. */
  public int compare(Object left, Object right, CallContext context) {
    if (order != null) {
      return order.compare(left, right);
    }
    JavaMethod method = ((Routine.Scalar) requireNonNull(routine).body()).method();
    Object sign = method.call(context, swapped ? right : left, swapped ? left : right);
    return Integer.signum((Integer) requireNonNull(sign)) * (swapped ? -1 : 1);
  }
}
