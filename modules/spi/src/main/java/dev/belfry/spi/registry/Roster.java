package dev.belfry.spi.registry;

import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The subscribers that hold a position in the queue, and the moves that a registry may make with
 * them. Not thread-safe: use it only during the engine's call, which holds the publish lock. No
 * move allocates, blocks or fails.
 */
@ProviderType
public interface Roster {
  /** How far a listener may lag unwoken. Fewer pages mean more wake-ups; more, a longer queue. */
  int LAG_PAGES = 4;

  /** The first subscriber that holds a position. */
  @Nullable
  Subscriber first();

  /** The next subscriber that holds a position. */
  @Nullable
  Subscriber after(Subscriber subscriber);

  /** Wakes a subscriber for which the latest commit has an entry (N16, N19). */
  void wake(Subscriber subscriber);

  /**
   * {@linkplain #wake Wakes} the subscriber of an interest that the commit matches, if it is on.
   */
  void wakeIfOn(Interest interest);

  /** Wakes a subscriber for which the latest commit may have an entry (N20). */
  void wakeToCheck(Subscriber subscriber);

  /** Wakes a subscriber whose finished reads end {@link #LAG_PAGES} or more behind (N18). */
  void wakeIfLagging(Subscriber subscriber);

  /**
   * Moves a subscriber past the latest commit if it stood at that commit's start and has no wake-up
   * pending (N17). So wake the interested ones first.
   */
  void advance(Subscriber subscriber);

  /**
   * Takes away a subscriber's position if it has read all that was meant for it. A wake-up gives it
   * one again (N19).
   */
  void release(Subscriber subscriber);
}
