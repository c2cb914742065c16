package dev.belfry.sql.live.step;

import org.jspecify.annotations.Nullable;

/** One group's state of an aggregate from which values can also be taken away. */
interface Tally {

  /** Adds a value so many times, or takes it away. No value is NULL. */
  void add(Object value, long weight, Pass pass);

  @Nullable
  Object result(Key group, Pass pass);

  /** Its group has gone. */
  default void release(Pass pass) {}

  /** {@code count}. */
  final class Count implements Tally {

    private long count;

    @Override
    public void add(Object value, long weight, Pass pass) {
      count += weight;
    }

    @Override
    public Object result(Key group, Pass pass) {
      return count;
    }
  }
}
