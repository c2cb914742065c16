package dev.belfry.sql.system;

import static dev.belfry.api.LockWait.SKIP_LOCKED;
import static dev.belfry.api.LockWait.WAIT;

import dev.belfry.api.AdvisoryLock;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.Notice;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;

/** Advisory locks, on one {@code bigint} or on two {@code integer}s. */
@SqlTraits
final class AdvisoryLockFunctions {
  private AdvisoryLockFunctions() {}

  @SqlFunction
  static void pgAdvisoryLock(long key, CallContext context) {
    context.session().lock(AdvisoryLock.exclusive(key), WAIT);
  }

  @SqlFunction
  static void pgAdvisoryLock(int high, int low, CallContext context) {
    context.session().lock(pair(high, low, false), WAIT);
  }

  @SqlFunction
  static void pgAdvisoryLockShared(long key, CallContext context) {
    context.session().lock(AdvisoryLock.shared(key), WAIT);
  }

  @SqlFunction
  static void pgAdvisoryLockShared(int high, int low, CallContext context) {
    context.session().lock(pair(high, low, true), WAIT);
  }

  @SqlFunction
  static boolean pgTryAdvisoryLock(long key, CallContext context) {
    return context.session().lock(AdvisoryLock.exclusive(key), SKIP_LOCKED);
  }

  @SqlFunction
  static boolean pgTryAdvisoryLock(int high, int low, CallContext context) {
    return context.session().lock(pair(high, low, false), SKIP_LOCKED);
  }

  @SqlFunction
  static boolean pgTryAdvisoryLockShared(long key, CallContext context) {
    return context.session().lock(AdvisoryLock.shared(key), SKIP_LOCKED);
  }

  @SqlFunction
  static boolean pgTryAdvisoryLockShared(int high, int low, CallContext context) {
    return context.session().lock(pair(high, low, true), SKIP_LOCKED);
  }

  @SqlFunction
  static void pgAdvisoryXactLock(long key, CallContext context) {
    context.transaction().lock(AdvisoryLock.exclusive(key), WAIT);
  }

  @SqlFunction
  static void pgAdvisoryXactLock(int high, int low, CallContext context) {
    context.transaction().lock(pair(high, low, false), WAIT);
  }

  @SqlFunction
  static void pgAdvisoryXactLockShared(long key, CallContext context) {
    context.transaction().lock(AdvisoryLock.shared(key), WAIT);
  }

  @SqlFunction
  static void pgAdvisoryXactLockShared(int high, int low, CallContext context) {
    context.transaction().lock(pair(high, low, true), WAIT);
  }

  @SqlFunction
  static boolean pgTryAdvisoryXactLock(long key, CallContext context) {
    return context.transaction().lock(AdvisoryLock.exclusive(key), SKIP_LOCKED);
  }

  @SqlFunction
  static boolean pgTryAdvisoryXactLock(int high, int low, CallContext context) {
    return context.transaction().lock(pair(high, low, false), SKIP_LOCKED);
  }

  @SqlFunction
  static boolean pgTryAdvisoryXactLockShared(long key, CallContext context) {
    return context.transaction().lock(AdvisoryLock.shared(key), SKIP_LOCKED);
  }

  @SqlFunction
  static boolean pgTryAdvisoryXactLockShared(int high, int low, CallContext context) {
    return context.transaction().lock(pair(high, low, true), SKIP_LOCKED);
  }

  @SqlFunction
  static boolean pgAdvisoryUnlock(long key, CallContext context) {
    return unlock(AdvisoryLock.exclusive(key), context);
  }

  @SqlFunction
  static boolean pgAdvisoryUnlock(int high, int low, CallContext context) {
    return unlock(pair(high, low, false), context);
  }

  @SqlFunction
  static boolean pgAdvisoryUnlockShared(long key, CallContext context) {
    return unlock(AdvisoryLock.shared(key), context);
  }

  @SqlFunction
  static boolean pgAdvisoryUnlockShared(int high, int low, CallContext context) {
    return unlock(pair(high, low, true), context);
  }

  @SqlFunction
  @SqlTraits(quick = true)
  static void pgAdvisoryUnlockAll(CallContext context) {
    context.session().unlockAll();
  }

  private static boolean unlock(AdvisoryLock lock, CallContext context) {
    boolean wasHeld = context.session().unlock(lock);
    if (!wasHeld) {
      context.notice(Notice.warning("the session does not hold that advisory lock"));
    }
    return wasHeld;
  }

  private static AdvisoryLock pair(int high, int low, boolean isShared) {
    return new AdvisoryLock(
        ((long) high << Integer.SIZE) | Integer.toUnsignedLong(low), true, isShared);
  }
}
