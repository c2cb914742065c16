package dev.belfry.sql.expression;

import org.jspecify.annotations.Nullable;

/** A row, as expressions read it. */
public interface Values {
  Values NONE = of(new Object[0]);

  @Nullable
  Object get(int position);

  static Values of(@Nullable Object[] values) {
    return position -> values[position];
  }
}
