package dev.belfry.engine.catalog;

import dev.belfry.api.BelfryException;
import dev.belfry.api.SequenceDefinition;
import dev.belfry.api.SequencePosition;
import dev.belfry.api.SqlState;
import dev.belfry.storage.commit.Changes.SequenceValue;

/**
 * The position of a sequence, which changes in place, whatever becomes of the transaction.
 * Thread-safe.
 *
 * <p>Each commit that used it logs the position, and commits reach the log in any order. Within an
 * epoch it moves one way only, and being set or starting over begins another, so the latest of the
 * logged positions can be told. The epoch travels in the id that is logged:
 *
 * <pre>| prevails 1 | epoch 26 | not drawn 1 | id 36 |</pre>
 */
public final class SequenceCounter {
  private static final int ID_BITS = 36;
  private static final long NOT_DRAWN = 1L << ID_BITS;
  private static final int EPOCH_SHIFT = ID_BITS + 1;
  private static final int EPOCH_BITS = 26;

  private final long id;

  /**
   * Only its numbers are read, which stay the same for as long as the sequence has this counter.
   */
  private final SequenceDefinition numbers;

  private int epoch;
  private long value;
  private boolean isDrawn;

  public SequenceCounter(SequenceEntry sequence) {
    id = sequence.counterId();
    numbers = sequence.definition();
    value = sequence.initial().value();
    isDrawn = sequence.initial().isDrawn();
  }

  static long idOf(long loggedId) {
    return loggedId & (NOT_DRAWN - 1);
  }

  /** Draws a value for the sequence of this name. */
  public synchronized long next(String name) {
    if (isDrawn) {
      long step = numbers.increment();
      long next = value + step;
      boolean rises = step > 0;
      if (rises ? next < value || next > numbers.max() : next > value || next < numbers.min()) {
        if (!numbers.cycles()) {
          throw new BelfryException(
              SqlState.SEQUENCE_EXHAUSTED,
              "sequence \"%s\" has reached its %s value, %d"
                  .formatted(
                      name, rises ? "largest" : "smallest", rises ? numbers.max() : numbers.min()));
        }
        next = rises ? numbers.min() : numbers.max();
        epoch++;
      }
      value = next;
    }
    isDrawn = true;
    return value;
  }

  public synchronized void set(SequencePosition position) {
    epoch++;
    value = position.value();
    isDrawn = position.isDrawn();
  }

  public synchronized SequencePosition position() {
    return new SequencePosition(value, isDrawn);
  }

  /** The position as it is logged and checkpointed. */
  public synchronized SequenceValue logged() {
    long epochBits = epoch & ((1L << EPOCH_BITS) - 1);
    return new SequenceValue(epochBits << EPOCH_SHIFT | (isDrawn ? 0 : NOT_DRAWN) | id, value);
  }

  /** Takes a logged position, unless it has gone further and that does not prevail. */
  synchronized void advanceTo(long loggedId, long loggedValue) {
    int unused = Integer.SIZE - EPOCH_BITS;
    int epochsAhead = ((int) (loggedId >>> EPOCH_SHIFT) - epoch) << unused >> unused;
    int further = Long.compare(loggedValue, value) * Long.signum(numbers.increment());
    if (SequenceValue.prevails(loggedId)
        || epochsAhead > 0
        || (epochsAhead == 0 && (further > 0 || (further == 0 && !isDrawn)))) {
      epoch += epochsAhead;
      value = loggedValue;
      isDrawn = (loggedId & NOT_DRAWN) == 0;
    }
  }
}
