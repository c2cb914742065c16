package dev.belfry.storage.commit;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.belfry.api.BelfryException;
import dev.belfry.spi.index.Snapshot;
import dev.belfry.spi.index.Store;
import dev.belfry.spi.io.DiskErrors;
import dev.belfry.storage.log.LogWriter;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the log bounded. At half its limit a checkpoint starts in the background; only if the log
 * reaches the limit before that ends do commits wait. Thread-safe.
 */
final class Checkpointer {
  private static final Logger LOG = LoggerFactory.getLogger(Checkpointer.class);

  /** How often a commit that waits for a checkpoint or a swap asks whether it must give up. */
  static final Duration STOP_CHECK_INTERVAL = Duration.ofMillis(25);

  /** So that a full disk is not tried again by every commit. */
  private static final long RETRY_NANOS = SECONDS.toNanos(1);

  /** A store whose every page changes between checkpoints is half free, and needs that space. */
  private static final double FREE_SHARE_TO_COMPACT = 0.75;

  private static final long MIN_FREE_BYTES_TO_COMPACT = 16 << 20;

  final LongAdder checkpoints = new LongAdder();

  private final ReentrantLock lock = new ReentrantLock(true);
  private final AtomicBoolean requested = new AtomicBoolean();
  private final Pipeline pipeline;
  private final LogWriter log;
  private final WriteGate gate;
  private final Executor background;
  private final long maxLogBytes;
  private volatile long retryAtNanos = System.nanoTime();

  Checkpointer(
      Pipeline pipeline, LogWriter log, WriteGate gate, Executor background, long maxLogBytes) {
    this.pipeline = pipeline;
    this.log = log;
    this.gate = gate;
    this.background = background;
    this.maxLogBytes = maxLogBytes;
  }

  boolean isLogFull() {
    return log.size() >= maxLogBytes;
  }

  /**
   * Called before each commit. Fails if the log is at its limit and cannot be shortened, or if
   * {@code checkStop} throws meanwhile.
   */
  void makeRoomInLog(Runnable checkStop) {
    long size = log.size();
    if (size >= maxLogBytes) {
      awaitRoom(checkStop);
    } else if (size > maxLogBytes / 2
        && !requested.get()
        && System.nanoTime() - retryAtNanos >= 0
        && requested.compareAndSet(false, true)) {
      try {
        background.execute(() -> inBackground(maxLogBytes / 2));
      } catch (RejectedExecutionException closing) {
        requested.set(false);
      }
    }
  }

  /** A checkpoint that this thread has begun runs to its end, since other commits wait for it. */
  private void awaitRoom(Runnable checkStop) {
    do {
      if (Uninterruptibles.tryLockUninterruptibly(lock, STOP_CHECK_INTERVAL)) {
        try {
          checkpointIfLogExceeds(maxLogBytes - 1);
        } finally {
          lock.unlock();
        }
        checkStop.run();
        return;
      }
      checkStop.run();
    } while (isLogFull());
  }

  /** Checkpoints if the log is longer than this, and compacts if that pays. Logs any failure. */
  void inBackground(long logBytes) {
    try {
      exclusively(() -> checkpointIfLogExceeds(logBytes));
      if (isMostlyFree()) {
        compact();
      }
    } catch (BelfryException e) {
      retryAtNanos = System.nanoTime() + RETRY_NANOS;
      LOG.warn("a checkpoint failed: {}", e.getMessage());
    } catch (RuntimeException | Error e) {
      gate.shut(e); // Thrown on, it would end the schedule in silence.
    } finally {
      requested.set(false);
    }
  }

  void checkpoint() {
    exclusively(() -> save(false));
  }

  void compact() {
    exclusively(() -> save(true));
  }

  /** Runs {@code work} while no other checkpoint runs, so that no log is discarded. */
  void exclusively(Runnable work) {
    lock.lock();
    try {
      work.run();
    } finally {
      lock.unlock();
    }
  }

  void checkpointIfLogExceeds(long bytes) {
    if (log.size() > bytes) {
      save(false);
    }
  }

  private boolean isMostlyFree() {
    try (Version version = pipeline.acquire()) {
      Map<String, Long> store = version.home.store.statistics();
      long freeBytes = store.getOrDefault("free_bytes", 0L);
      return freeBytes >= MIN_FREE_BYTES_TO_COMPACT
          && freeBytes > FREE_SHARE_TO_COMPACT * store.getOrDefault("file_bytes", 0L);
    }
  }

  private void save(boolean compact) {
    try (Version version = pipeline.cutForCheckpoint()) {
      Store store = version.home.store;
      try {
        BiConsumer<Snapshot, byte[]> saving = compact ? store::compact : store::checkpoint;
        version.home.watchdog.runAside(
            () -> saving.accept(version.snapshot, version.encodeMetadata()));
      } catch (RuntimeException | Error e) {
        gate.shutUnlessDiskFull(e);
        throw e;
      }
      checkpoints.increment();
      log.discardThrough(version.commitNumber());
    } catch (IOException e) {
      throw DiskErrors.failed("delete old segments in " + log.location(), e);
    }
  }
}
