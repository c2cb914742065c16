package dev.belfry.sql.planner.bind;

import dev.belfry.api.BelfryException;
import java.util.function.Supplier;

/** Says where in the text a fault lies. */
final class Positions {
  private Positions() {}

  /** A failure that has no position yet gets this one. */
  static <T> T at(int position, Supplier<T> work) {
    try {
      return work.get();
    } catch (BelfryException e) {
      throw e.position().isPresent() ? e : BelfryException.at(position, e.code(), e.getMessage());
    }
  }
}
