package dev.belfry.storage.commit;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.belfry.api.BelfryException;
import dev.belfry.spi.io.DiskErrors;
import dev.belfry.storage.log.LogWriter;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;

/**
 * Decides when the log is flushed, and shuts the gate when a failure has broken it. Used only under
 * the pipeline's turn.
 */
final class CommitLog implements Closeable {
  /** The most time that a commit without {@code synchronous_commit} stays unflushed. */
  private static final long LAZY_FLUSH_NANOS = MILLISECONDS.toNanos(200);

  private final LogWriter writer;
  private final WriteGate gate;
  private final ScheduledExecutorService timer;

  /** Takes the turn, and calls {@link #flushAsScheduled}. */
  private final Runnable lazyFlush;

  private boolean flushScheduled;

  /** The timer's thread may be busy leading groups, so a leader also watches this deadline. */
  private long flushDueNanos;

  CommitLog(LogWriter writer, WriteGate gate, ScheduledExecutorService timer, Runnable lazyFlush) {
    this.writer = writer;
    this.gate = gate;
    this.timer = timer;
    this.lazyFlush = lazyFlush;
  }

  /** After a failure the records are not in the log, unless its code says that nobody knows. */
  void write(List<byte[]> records) {
    change("write the log", () -> writer.append(records));
  }

  /** Takes back what was just written. Fails as {@link #write} does. */
  void retract() {
    change("take a failed commit out of the log", writer::retract);
  }

  /** Flushes what was written, now or soon. */
  void settle(boolean synchronous) {
    if (synchronous) {
      flush();
    } else if (!flushScheduled) {
      flushScheduled = true;
      flushDueNanos = System.nanoTime() + LAZY_FLUSH_NANOS;
      var unused = timer.schedule(lazyFlush, LAZY_FLUSH_NANOS, NANOSECONDS);
    } else if (System.nanoTime() - flushDueNanos >= 0) {
      flushDueNanos = System.nanoTime() + LAZY_FLUSH_NANOS;
      flush();
    }
  }

  /** A failure shuts the gate, which is how the next commit learns of it. */
  void flushAsScheduled() {
    flushScheduled = false;
    flush();
  }

  void flushUnlessBroken() {
    if (!writer.isBroken()) {
      flush();
    }
  }

  /** Flushes, and starts a segment if there is room for one. */
  void cut() {
    flush();
    try {
      attempt("start a log segment", writer::finishSegment);
    } catch (BelfryException e) {
      gate.checkOpen(); // else the old segment serves on, and a later checkpoint discards it
    }
  }

  /** Goes on after a commit that a checkpoint holds. A failure shuts the gate. */
  void skipThrough(long checkpointed) {
    attempt("start a log segment", () -> writer.skipThrough(checkpointed));
  }

  @Override
  public void close() throws IOException {
    try (writer) {
      if (!writer.isBroken()) {
        writer.flush(); // behind a shut gate there was no last checkpoint to do so
      }
    }
  }

  private void flush() {
    attempt("flush the log", writer::flush);
  }

  private interface Step {
    void run() throws IOException;
  }

  private void change(String action, Step step) {
    try {
      attempt(action, step);
    } catch (BelfryException e) {
      throw writer.isBroken() ? WriteGate.outcomeUnknown(e) : e;
    }
  }

  private void attempt(String action, Step step) {
    try {
      step.run();
    } catch (IOException e) {
      BelfryException failure = DiskErrors.failed(action + " in " + writer.location(), e);
      if (writer.isBroken()) {
        gate.shut(failure);
      }
      throw failure;
    }
  }
}
