package dev.belfry.notify;

import dev.belfry.spi.registry.Interest;
import dev.belfry.spi.registry.Registry;
import dev.belfry.spi.registry.Roster;
import dev.belfry.spi.registry.Subscriber;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A registry as the engine calls it, under the publish lock. A fault in the plugin cannot make a
 * publish fail, and changes are recorded for a successor while that is being filled.
 */
final class RunningRegistry {
  private static final Logger LOG = LoggerFactory.getLogger(RunningRegistry.class);

  /** An interest that came or went. */
  record Change(Interest interest, boolean added) {}

  private final @Nullable Registry registry;

  /** What a successor has yet to be told, or null if there is none. */
  @Nullable
  List<Change> journal;

  private boolean faulty;

  RunningRegistry(@Nullable Registry registry) {
    this.registry = registry;
  }

  /** One that decides nothing, so that each commit wakes every listener. */
  static RunningRegistry standIn() {
    return new RunningRegistry(null);
  }

  /** The one call that may fail, which refuses the LISTEN. */
  void add(Interest interest) {
    if (registry != null) {
      registry.add(interest);
    }
    if (journal != null) {
      journal.add(new Change(interest, true));
    }
  }

  void remove(Interest interest) {
    if (journal != null) {
      journal.add(new Change(interest, false));
    }
    if (registry != null) {
      try {
        registry.remove(interest);
      } catch (RuntimeException | LinkageError e) {
        noteFault(e);
      }
    }
  }

  /** Says whether the registry dealt with the commit. If not, everyone must be woken. */
  boolean committed(Roster roster, long databaseId, List<String> channels) {
    if (registry != null && !faulty) {
      try {
        registry.committed(roster, databaseId, channels);
        return true;
      } catch (RuntimeException | LinkageError e) {
        noteFault(e);
      }
    }
    return false;
  }

  void caughtUp(Roster roster, Subscriber subscriber) {
    if (registry != null) {
      try {
        registry.caughtUp(roster, subscriber);
      } catch (RuntimeException | LinkageError e) {
        noteFault(e);
      }
    }
  }

  void tailRecomputed(Roster roster, Subscriber slowest) {
    if (registry != null) {
      try {
        registry.tailRecomputed(roster, slowest);
      } catch (RuntimeException | LinkageError e) {
        noteFault(e);
      }
    }
  }

  /** Returns the changes so far, and goes on recording. */
  List<Change> takeJournal() {
    List<Change> taken = journal;
    journal = new ArrayList<>();
    return taken == null ? List.of() : taken;
  }

  private void noteFault(Throwable fault) {
    if (!faulty) {
      faulty = true;
      LOG.error(
          "the registry plugin failed. Until it is swapped, each commit wakes every listener.",
          fault);
    }
  }
}
