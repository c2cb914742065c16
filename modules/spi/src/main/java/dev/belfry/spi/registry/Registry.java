package dev.belfry.spi.registry;

import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Decides whom a commit wakes or advances. Calls come one at a time, under the engine's publish
 * lock, and must not block. Only {@link #add} may fail or should allocate.
 */
@ConsumerType
public interface Registry {
  /** Learns of a LISTEN. It counts only while {@link Interest#isOn}, which it may not be yet. */
  default void add(Interest interest) {}

  /** Forgets an interest that was added. */
  default void remove(Interest interest) {}

  /**
   * Reacts to a commit that has just moved the roster's head. It must {@link Roster#wake} or
   * {@link Roster#wakeToCheck} every subscriber that listens on one of these channels or on a
   * prefix of one, and must see to it that the others do not hold the tail for ever.
   */
  void committed(Roster roster, long databaseId, List<String> channels);

  /**
   * Is told of a subscriber that holds a position and has read all that was meant for it. It may
   * {@link Roster#release} it.
   */
  default void caughtUp(Roster roster, Subscriber subscriber) {}

  /** Is told who is furthest behind, each time the tail is recomputed and somebody holds it. */
  default void tailRecomputed(Roster roster, Subscriber slowest) {}
}
