package dev.belfry.notify;

import dev.belfry.api.BelfryException;
import dev.belfry.api.MemoryBudget;
import dev.belfry.api.Settings;
import dev.belfry.api.SqlState;
import dev.belfry.slots.Lifecycle;
import dev.belfry.slots.Progress;
import dev.belfry.spi.io.Directory;
import dev.belfry.spi.io.DiskErrors;
import dev.belfry.spi.queue.ByteQueue;
import dev.belfry.spi.queue.QueuePlugin;
import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Starts queues, and moves the backlog from one to the next at the same offsets. */
final class QueueLifecycle implements Lifecycle<QueuePlugin, RunningQueue> {
  static final String DIRECTORY = "queue";

  /** The unit of copying, and about the most that is left to copy behind the gate. */
  private static final int CHUNK_BYTES = 256 << 10;

  /** If senders outrun this many passes of copying, the gate has to stop them. */
  private static final int MAX_PASSES = 16;

  private final Dispatcher dispatcher;
  private final QueueSpace space;
  private final Directory directory;
  private final Settings settings;
  private final MemoryBudget memory;
  private final AtomicLong started = new AtomicLong();

  /** Deletes what an earlier process left (N12). */
  QueueLifecycle(
      Dispatcher dispatcher,
      QueueSpace space,
      Directory parent,
      Settings settings,
      MemoryBudget memory) {
    this.dispatcher = dispatcher;
    this.space = space;
    this.settings = settings;
    this.memory = memory;
    try {
      parent.delete(DIRECTORY);
      directory = parent.child(DIRECTORY);
    } catch (IOException e) {
      throw DiskErrors.failed("empty the notification queue in " + parent.location(), e);
    }
  }

  @Override
  public RunningQueue start(QueuePlugin plugin) {
    return start((home, start) -> plugin.create(home, settings, start));
  }

  @Override
  public RunningQueue startStandIn() {
    return start(StandInQueue::new);
  }

  private RunningQueue start(BiFunction<Directory, Long, ByteQueue> factory) {
    String name = Long.toString(started.incrementAndGet());
    long start = dispatcher.tailPageStart();
    try {
      ByteQueue queue = factory.apply(directory.child(name), start);
      queue.useMemory(memory);
      return new RunningQueue(queue, name, start);
    } catch (IOException e) {
      throw DiskErrors.failed("create a queue in " + directory.location(), e);
    } catch (RuntimeException | Error e) {
      delete(name);
      throw e;
    }
  }

  @Override
  public void catchUp(RunningQueue from, RunningQueue to, Progress progress) {
    int passes = 0;
    do {
      long head = dispatcher.refreshTail().head();
      checkFits(to, head);
      copy(from, to, head, progress);
    } while (dispatcher.head() - to.copied > CHUNK_BYTES && ++passes < MAX_PASSES);
    allocate(to, to.copied); // Whatever the last chunk leaves to write is written without the lock.
  }

  /**
   * There is something left to copy or allocate only if commits outlasted a forced swap's drain.
   */
  @Override
  public void switchOver(@Nullable RunningQueue from, RunningQueue to) {
    synchronized (dispatcher) {
      if (from != null) {
        copy(from, to, dispatcher.head(), () -> {});
      }
      allocate(to, space.promised());
      dispatcher.switchQueue(to.queue);
    }
  }

  @Override
  public void stop(RunningQueue running) {
    try {
      running.queue.close();
    } finally {
      delete(running.directoryName);
    }
  }

  private void copy(RunningQueue from, RunningQueue to, long head, Progress progress) {
    // A chunk must fit even if the tail has passed it, and may start in the middle of a page.
    long fits = to.queue.capacity() - ByteQueue.PAGE_BYTES + 1;
    byte[] chunk = new byte[(int) Math.min(Math.min(CHUNK_BYTES, fits), head - to.copied)];
    while (to.copied < head) {
      int length = readChunk(from.queue, to.copied, chunk, head);
      allocate(to, to.copied + length);
      to.queue.append(chunk, length);
      to.copied += length;
      progress.checkAlive();
    }
  }

  /**
   * The copy does not hold the tail back, which could make a sender find the queue full. Bytes that
   * the tail has passed will never be read, so whatever is in the chunk stands in for them.
   */
  private int readChunk(ByteQueue queue, long offset, byte[] chunk, long head) {
    int length = (int) Math.min(chunk.length, head - offset);
    RuntimeException failure = null;
    if (dispatcher.tailPageStart() <= offset) {
      try {
        queue.read(offset, chunk, length);
      } catch (RuntimeException e) {
        failure = e;
      }
      VarHandle.acquireFence(); // The copy must be complete before it is vouched for.
    }
    long tail;
    synchronized (dispatcher) { // A trim that spoiled the read has been recorded once this is held.
      tail = dispatcher.tailPageStart();
    }
    if (tail > offset) {
      return (int) Math.min(length, tail - offset);
    }
    if (failure != null) {
      throw failure;
    }
    return length;
  }

  private void allocate(RunningQueue to, long end) {
    long tail = checkFits(to, end);
    to.queue.trim(Math.min(tail, to.copied));
    to.queue.allocate(end);
  }

  private long checkFits(RunningQueue to, long end) {
    long tail = dispatcher.tailPageStart();
    if (end - tail > to.queue.capacity()) {
      throw new BelfryException(
          SqlState.LIMIT_EXCEEDED,
          "it holds %s, and the backlog is %s"
              .formatted(
                  QueueSpace.describe(to.queue.capacity()), QueueSpace.describe(end - tail)));
    }
    return tail;
  }

  private void delete(String name) {
    try {
      directory.delete(name);
    } catch (IOException e) {
      throw DiskErrors.failed("delete a queue in " + directory.location(), e);
    }
  }
}
