package dev.belfry.scan.handoff;

import dev.belfry.spi.index.LeafCursor;
import dev.belfry.spi.scan.Coordinator;
import dev.belfry.spi.scan.LeafWalker;
import dev.belfry.spi.scan.Participant;
import dev.belfry.spi.scan.Position;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The state that a scan's participants share (P1). It changes by compare-and-set, since a leaf
 * takes about a microsecond to read. The other fields belong to whoever has set it to advancing.
 * The lock serves only those who must sleep: they count themselves before their last look at the
 * state, and whoever changes the state looks at that count afterwards, so no wake-up is lost.
 */
final class SharedPosition implements Coordinator {
  /** What a participant got for seizing. */
  enum Seizure {
    /** The position, to descend to its own target. */
    FIRST_DESCENT,
    /** The position, to descend to the saved target. */
    SCHEDULED_DESCENT,
    /** The position, to step to the next leaf. */
    STEP,
    /** Nothing, because a descent is scheduled that it cannot make just now. */
    DESCENT_PENDING,
    /** Nothing, for good. */
    DONE
  }

  /** Any state becomes done when the scan ends or is stopped, and that is final (P12). */
  private enum State {
    NOT_STARTED, // seized -> ADVANCING
    ADVANCING, // released -> IDLE; a descent is scheduled -> NEEDS_DESCENT
    IDLE, // seized, or examined by a scheduler -> ADVANCING
    NEEDS_DESCENT, // seized by a starter -> ADVANCING
    DONE
  }

  private static final VarHandle STATE;

  static {
    try {
      STATE = MethodHandles.lookup().findVarHandle(SharedPosition.class, "state", State.class);
    } catch (ReflectiveOperationException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  private final int spins;
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition released = lock.newCondition();
  private volatile State state = State.NOT_STARTED;

  /** Written under the lock. */
  private volatile int sleepers;

  private long nextLeaf = LeafCursor.NO_LEAF;

  /** The leaf that {@link #nextLeaf} was read from. */
  private long lastLeaf = LeafCursor.NO_LEAF;

  private @Nullable Position savedTarget;
  private long leavesSeized;

  /** A participant looks {@code spins} times for a release before it sleeps. */
  SharedPosition(int spins) {
    this.spins = spins;
  }

  @Override
  public Participant join(LeafWalker walker) {
    return new HandoffParticipant(this, walker);
  }

  @Override
  public void stop() {
    state = State.DONE;
    wakeSleepers();
  }

  /** Waits while another holds the position, and for nothing else (P3, P4, P8). */
  Seizure seize(boolean starter) {
    while (true) {
      State seen = state;
      switch (seen) {
        case DONE -> {
          return Seizure.DONE;
        }
        case ADVANCING -> awaitRelease();
        case NOT_STARTED -> {
          if (hold(seen)) {
            return Seizure.FIRST_DESCENT;
          }
        }
        case NEEDS_DESCENT -> {
          if (!starter) {
            return Seizure.DESCENT_PENDING;
          }
          if (hold(seen)) {
            return Seizure.SCHEDULED_DESCENT;
          }
        }
        case IDLE -> {
          if (hold(seen)) {
            if (nextLeaf != LeafCursor.NO_LEAF) {
              return Seizure.STEP;
            }
            stop();
          }
        }
      }
    }
  }

  /** For the holder: the leaf to step to. */
  long nextLeaf() {
    return nextLeaf;
  }

  /** For the holder: the target to descend to. */
  Position savedTarget() {
    return Objects.requireNonNull(savedTarget);
  }

  /** Passes the position on (P5), and returns the number of the holder's leaf (P13). */
  long release(long leaf, long sibling) {
    lastLeaf = leaf;
    nextLeaf = sibling;
    long number = leavesSeized++;
    letGo(State.IDLE);
    return number;
  }

  /** Schedules a descent from a leaf, unless someone has moved on from that leaf (P6). */
  void schedule(long leaf, Position target) {
    if (!hold(State.IDLE)) {
      return;
    }
    if (lastLeaf == leaf) {
      savedTarget = target;
      letGo(State.NEEDS_DESCENT);
    } else {
      letGo(State.IDLE);
    }
  }

  private boolean hold(State expected) {
    return STATE.compareAndSet(this, expected, State.ADVANCING);
  }

  private void letGo(State next) {
    if (STATE.compareAndSet(this, State.ADVANCING, next)) {
      wakeSleepers();
    }
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // the lock is held
  private void awaitRelease() {
    for (int spin = 0; spin < spins; spin++) {
      Thread.onSpinWait();
      if (state != State.ADVANCING) {
        return;
      }
    }
    lock.lock();
    try {
      sleepers++;
      while (state == State.ADVANCING) {
        released.awaitUninterruptibly();
      }
      sleepers--;
    } finally {
      lock.unlock();
    }
  }

  /** Wakes one for a free position, since that one will in turn release it; all for the end. */
  private void wakeSleepers() {
    if (sleepers == 0) {
      return;
    }
    lock.lock();
    try {
      if (state == State.DONE) {
        released.signalAll();
      } else {
        released.signal();
      }
    } finally {
      lock.unlock();
    }
  }
}
