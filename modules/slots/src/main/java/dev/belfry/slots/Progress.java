package dev.belfry.slots;

/** How a long handover shows that it is alive, and learns that it should stop. */
public interface Progress {
  /** Restarts the clock. Throws if the swap was cancelled or timed out. */
  void checkAlive();
}
