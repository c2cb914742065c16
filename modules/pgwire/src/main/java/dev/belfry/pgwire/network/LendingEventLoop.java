package dev.belfry.pgwire.network;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.netty.channel.Channel;
import io.netty.channel.IoEventLoopGroup;
import io.netty.channel.SingleThreadIoEventLoop;
import io.netty.channel.nio.NioIoHandler;
import java.nio.channels.spi.SelectorProvider;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An event loop that lends its thread to work which is probably quick, but may take any time.
 * Handing such work to another thread and back costs more than most statements do.
 *
 * <p>No thread is the loop's for good. Its <i>driver</i> is one of the workers, and stops counting
 * as the loop while it is on loan. Netty's own thread only watches: when a loan has outlasted a
 * tick, it asks for another worker. That one and the borrower then race for the loan's number, and
 * whoever takes it drives on. The number's atomic update also publishes the loop's state to the
 * winner.
 */
final class LendingEventLoop extends SingleThreadIoEventLoop {
  /** A loan holds the other connections up for two of these at most. */
  private static final long TICK_NANOS = MILLISECONDS.toNanos(2);

  /** After an overdue loan there is none for this long, so that few requests ever meet one. */
  private static final long DISTRUST_NANOS = MILLISECONDS.toNanos(40);

  /** How long tasks may keep the loop from its sockets. */
  private static final long TASKS_NANOS = MILLISECONDS.toNanos(100);

  private static final long NO_LOAN = 0;

  private record Borrower(Runnable work, Consumer<Throwable> refused) {}

  private final BusyPollStrategy polling;
  private final StatementThreads workers;
  private final AtomicLong openLoan = new AtomicLong(NO_LOAN);
  private final CompletableFuture<Void> stopped = new CompletableFuture<>();
  private volatile @Nullable Thread driver;
  private volatile @Nullable Thread watcher;
  private volatile boolean watcherSleeps;

  // The driver's own.
  private final Queue<Borrower> borrowers = new ArrayDeque<>();
  private volatile long loans;
  private long distrustedUntilNanos = System.nanoTime();
  private int connections;

  LendingEventLoop(
      IoEventLoopGroup group,
      Executor threads,
      BusyPollStrategy polling,
      StatementThreads workers) {
    super(group, threads, NioIoHandler.newFactory(SelectorProvider.provider(), () -> polling));
    this.polling = polling;
    this.workers = workers;
  }

  /** Like {@link StatementThreads#execute}, on the loop's own thread if it can. For the loop. */
  void lend(Runnable work, Consumer<Throwable> refused) {
    borrowers.add(new Borrower(work, refused));
  }

  /** Counts a client's channel for as long as that is open. For the loop. */
  @SuppressWarnings("FutureReturnValueIgnored") // It is the future that was given the listener.
  void count(Channel channel) {
    connections++;
    channel.closeFuture().addListener(closed -> connections--);
  }

  /** Whether a loan would hold nobody else up. */
  boolean servesOne() {
    return connections == 1;
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // a thread is its identity
  public boolean inEventLoop(Thread thread) {
    return thread == driver;
  }

  /** A needless wake-up costs two system calls at each poll until the loop next sleeps. */
  @Override
  public void execute(Runnable task) {
    lazyExecute(task);
    if (polling.isSleeping()) {
      wakeup(inEventLoop());
    }
  }

  @Override
  protected boolean hasTasks() {
    return super.hasTasks() || !borrowers.isEmpty();
  }

  @Override
  protected void run() {
    watcher = Thread.currentThread();
    try {
      workers.execute(() -> drive(ioHandler()::initialize), this::stop);
      watch();
      stopped.join();
    } finally {
      driver = watcher; // Netty goes on to close the loop.
    }
  }

  private void watch() {
    for (long seen = loans; !stopped.isDone(); ) {
      LockSupport.parkNanos(TICK_NANOS);
      long latest = loans;
      if (latest != seen) {
        seen = latest;
      } else if (openLoan.get() != NO_LOAN) {
        workers.execute(() -> takeOver(latest), refusal -> {}); // The next tick asks again.
      } else {
        watcherSleeps = true;
        if (loans == latest && openLoan.get() == NO_LOAN && !stopped.isDone()) {
          LockSupport.park(); // Either this has seen the next loan, or its lender sees the flag.
        }
        watcherSleeps = false;
      }
    }
  }

  private void takeOver(long loan) {
    if (openLoan.compareAndSet(loan, NO_LOAN)) {
      drive(() -> distrustedUntilNanos = System.nanoTime() + DISTRUST_NANOS);
    }
  }

  /** Returns when the loop has stopped, or has gone to another thread. */
  private void drive(Runnable first) {
    driver = Thread.currentThread();
    try {
      first.run();
      do {
        runIo();
        polling.awake();
        if (isShuttingDown()) {
          ioHandler().prepareToDestroy();
        }
        runAllTasks(TASKS_NANOS);
        for (int waiting = borrowers.size(); waiting > 0; waiting--) {
          if (!serve(borrowers.remove())) {
            return;
          }
          runAllTasks(TASKS_NANOS);
        }
      } while (!confirmShutdown());
      stop(null);
    } catch (RuntimeException | Error e) {
      stop(e);
    }
  }

  /** False if another thread drives the loop by now. */
  @SuppressWarnings("NonAtomicVolatileUpdate") // Only the driver counts.
  private boolean serve(Borrower borrower) {
    if (!servesOne() && System.nanoTime() - distrustedUntilNanos < 0) {
      workers.execute(borrower.work, borrower.refused);
      return true;
    }
    long loan = ++loans;
    driver = null;
    openLoan.set(loan);
    if (watcherSleeps) {
      LockSupport.unpark(watcher);
    }
    runAsAWorkerWould(borrower.work);
    boolean keeps = openLoan.compareAndSet(loan, NO_LOAN);
    if (keeps) {
      driver = Thread.currentThread();
    }
    return keeps;
  }

  /** Neither its failure nor an interrupt reaches the loop or the next borrower. */
  private static void runAsAWorkerWould(Runnable work) {
    try {
      work.run();
    } catch (RuntimeException | Error e) {
      Thread thread = Thread.currentThread();
      thread.getUncaughtExceptionHandler().uncaughtException(thread, e);
    }
    var unused = Thread.interrupted();
  }

  private void stop(@Nullable Throwable failure) {
    driver = null;
    if (failure == null) {
      stopped.complete(null);
    } else {
      stopped.completeExceptionally(failure);
    }
    LockSupport.unpark(watcher);
  }
}
