package dev.belfry.sql.plpgsql;

import org.jspecify.annotations.Nullable;

/**
 * Leaves the statements around it, up to a block or loop.
 *
 * @param target where that starts; null for RETURN
 * @param continues whether the loop goes on with its next round
 */
record Jump(@Nullable Namespace target, boolean continues) {
  static final Jump RETURN = new Jump(null, false);

  @SuppressWarnings("ReferenceEquality") // each block and loop has its own
  boolean endsAt(Namespace start) {
    return target == start;
  }
}
