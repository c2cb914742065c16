package dev.belfry.spi.scan;

import org.osgi.annotation.versioning.ConsumerType;

/**
 * The state that the participants of one scan share. Thread-safe. What {@link #join} throws fails
 * that scan alone.
 */
@ConsumerType
public interface Coordinator {
  /** Adds a participant. All join before any advances. */
  Participant join(LeafWalker walker);

  /**
   * Ends the scan for good, from any state: participants that wait are woken, and none starts on
   * another leaf. Never blocks, and may be called again.
   */
  void stop();
}
