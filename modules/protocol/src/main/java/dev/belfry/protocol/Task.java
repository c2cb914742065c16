package dev.belfry.protocol;

import org.jspecify.annotations.Nullable;

/** The part of a request that is still to do. */
interface Task {
  /** Does what it can, and says why it stopped; null once it is done. */
  @Nullable
  Pause advance();
}
