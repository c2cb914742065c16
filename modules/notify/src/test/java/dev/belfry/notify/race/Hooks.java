package dev.belfry.notify.race;

import java.util.concurrent.TimeUnit;

/** What rewritten classes call. Outside a race only one thread runs, so they have nothing to do. */
public final class Hooks {
  private Hooks() {}

  public static void access(String variable, boolean writes) {
    Race.Actor actor = Race.actor();
    if (actor != null) {
      actor.access(variable, writes);
    }
  }

  public static void lock(Object lock) {
    Race.Actor actor = Race.actor();
    if (actor != null) {
      actor.lock(lock);
    }
  }

  public static boolean tryLock(Object lock) {
    Race.Actor actor = Race.actor();
    return actor == null || actor.tryLock(lock);
  }

  public static boolean tryLock(Object lock, long timeout, TimeUnit unit) {
    return tryLock(lock);
  }

  public static void unlock(Object lock) {
    Race.Actor actor = Race.actor();
    if (actor != null) {
      actor.unlock(lock);
    }
  }

  public static void await(Object monitor) {
    Race.Actor actor = Race.actor();
    if (actor == null) {
      throw new IllegalStateException("only an actor may wait");
    }
    actor.await(monitor);
  }

  public static void await(Object unit, Object monitor, long timeout) {
    await(monitor);
  }

  public static void wakeAll(Object monitor) {
    Race.Actor actor = Race.actor();
    if (actor != null) {
      actor.wakeAll(monitor);
    }
  }
}
