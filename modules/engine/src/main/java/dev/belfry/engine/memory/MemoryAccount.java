package dev.belfry.engine.memory;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.belfry.api.Reservation;

/** The reservations of one session, as one charge to the budget. Thread-safe. */
public final class MemoryAccount {
  /**
   * The charge is a multiple of this, rounded down. So small statements share no counter, and a
   * session that holds less is never refused.
   */
  private static final long STEP_BYTES = 8 << 10;

  private static final Ceiling WHOLE_BUDGET = (budget, accountBytes) -> budget.limitBytes();
  private static final Ceiling NO_CEILING = (budget, accountBytes) -> Long.MAX_VALUE;

  /** How full a request may make the budget. */
  private interface Ceiling {
    long of(HeapBudget budget, long accountBytes);
  }

  private final HeapBudget budget;

  @GuardedBy("this")
  private long usedBytes;

  @GuardedBy("this")
  private long chargedBytes;

  @GuardedBy("this")
  private boolean closed;

  MemoryAccount(HeapBudget budget) {
    this.budget = budget;
  }

  public Reservation reserve(String purpose) {
    return new Share(purpose);
  }

  /** Gives back what its reservations hold. From then on they count for nothing. */
  public synchronized void close() {
    closed = true;
    budget.charge(-chargedBytes);
    chargedBytes = 0;
  }

  private synchronized long usedBytes() {
    return usedBytes;
  }

  @GuardedBy("this")
  private boolean change(long bytes, Ceiling ceiling) {
    long charge = closed ? 0 : (usedBytes + bytes) & -STEP_BYTES;
    long growth = charge - chargedBytes;
    if (growth > 0) {
      if (!budget.tryCharge(growth, ceiling.of(budget, charge))) {
        return false;
      }
    } else if (growth != 0) {
      budget.charge(growth);
    }
    usedBytes += bytes;
    chargedBytes = charge;
    return true;
  }

  class Share implements Reservation {
    private final String purpose;

    /** Written under the account's monitor. */
    private volatile long heldBytes;

    Share(String purpose) {
      this.purpose = purpose;
    }

    @Override
    public long bytes() {
      return heldBytes;
    }

    @Override
    public void grow(long bytes) {
      if (!tryGrow(bytes)) {
        throw budget.refusal(purpose, heldBytes + bytes);
      }
    }

    @Override
    public boolean tryGrow(long bytes) {
      return tryGrow(bytes, HeapBudget::ceilingFor);
    }

    @Override
    public void growToLimit(long bytes) {
      if (!tryGrow(bytes, WHOLE_BUDGET)) {
        throw budget.refusal(purpose, heldBytes + bytes);
      }
    }

    @Override
    public void overdraw(long bytes) {
      if (!tryGrow(bytes)) {
        add(bytes, NO_CEILING);
      }
    }

    @Override
    public void shrink(long bytes) {
      add(-bytes, NO_CEILING);
    }

    @Override
    public void resize(long bytes) {
      long growth = bytes - heldBytes;
      if (growth > 0) {
        grow(growth);
      } else if (growth < 0) {
        shrink(-growth);
      }
    }

    @Override
    public void close() {
      resize(0);
    }

    /** Returns whether a charge may now succeed. */
    boolean makeRoom(long bytes, long ceilingBytes) {
      return budget.evictFor(bytes, ceilingBytes);
    }

    private boolean tryGrow(long bytes, Ceiling ceiling) {
      if (bytes > budget.limitBytes()) {
        return false;
      }
      while (!add(bytes, ceiling)) {
        if (!makeRoom(bytes + STEP_BYTES, ceiling.of(budget, usedBytes() + bytes))) {
          return false;
        }
      }
      return true;
    }

    private boolean add(long bytes, Ceiling ceiling) {
      synchronized (MemoryAccount.this) {
        long held = heldBytes;
        long added = Math.max(bytes, -held);
        if (!change(added, ceiling)) {
          return false;
        }
        heldBytes = held + added;
        return true;
      }
    }
  }
}
