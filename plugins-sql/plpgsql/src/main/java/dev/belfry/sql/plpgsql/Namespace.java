package dev.belfry.sql.plpgsql;

import org.jspecify.annotations.Nullable;

/**
 * The names that one place in a body can use: a chain of variables and labels, the newest first.
 *
 * @param variable null for the start of a block or loop, whose label is the name
 */
record Namespace(
    @Nullable Namespace earlier, String name, @Nullable Variable variable, boolean isLoop) {
  static Namespace outermost(String label) {
    return new Namespace(null, label, null, false);
  }

  Namespace with(String newName, Variable newVariable) {
    return new Namespace(this, newName, newVariable, false);
  }

  /** A label may be empty. */
  Namespace entering(String label, boolean loop) {
    return new Namespace(this, label, null, loop);
  }

  @Nullable
  Variable find(@Nullable String label, String wanted) {
    Variable inBlock = null;
    for (Namespace at = this; at != null; at = at.earlier) {
      if (at.variable == null) {
        if (inBlock != null && at.name.equals(label)) {
          return inBlock;
        }
        inBlock = null;
      } else if (inBlock == null && at.name.equals(wanted)) {
        inBlock = at.variable;
        if (label == null) {
          return inBlock;
        }
      }
    }
    return null;
  }

  boolean hasInOwnBlock(String wanted) {
    for (Namespace at = this; at != null && at.variable != null; at = at.earlier) {
      if (at.name.equals(wanted)) {
        return true;
      }
    }
    return false;
  }

  /** The start of the block or loop with a label, or without one of the nearest loop. */
  @Nullable
  Namespace target(@Nullable String label) {
    for (Namespace at = this; at != null; at = at.earlier) {
      if (at.variable == null && (label == null ? at.isLoop : at.name.equals(label))) {
        return at;
      }
    }
    return null;
  }
}
