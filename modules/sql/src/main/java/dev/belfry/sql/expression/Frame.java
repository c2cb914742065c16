package dev.belfry.sql.expression;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run of a statement: its session, its parameters and the row at hand. */
public final class Frame {
  public final Environment environment;
  final @Nullable Object[] parameters;
  Values row = Values.NONE;
  private @Nullable Map<Object, Object> remembered;

  public Frame(Environment environment, @Nullable Object[] parameters) {
    this.environment = environment;
    this.parameters = parameters;
  }

  /** Makes this the row at hand. */
  public Frame at(Values values) {
    row = values;
    return this;
  }

  /** Computes something once per run. */
  @SuppressWarnings("unchecked") // a key is always used with the same supplier
  <T> T once(Object key, Supplier<T> supplier) {
    if (remembered == null) {
      remembered = new HashMap<>();
    }
    Map<Object, Object> values = remembered;
    Object value = values.get(key);
    if (value == null) {
      value = supplier.get();
      values.put(key, value);
    }
    return (T) value;
  }
}
