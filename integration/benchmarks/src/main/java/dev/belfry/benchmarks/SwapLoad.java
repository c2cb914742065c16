package dev.belfry.benchmarks;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.belfry.api.Aggregate;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Column;
import dev.belfry.api.Cursor;
import dev.belfry.api.Database;
import dev.belfry.api.Index;
import dev.belfry.api.Listener;
import dev.belfry.api.Loader;
import dev.belfry.api.Notification;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Row;
import dev.belfry.api.Scan;
import dev.belfry.api.Session;
import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The work that goes on while plugins are swapped, which checks all that it sees. Eight senders
 * number their notifications, and two of them commit a row with each. Fifty listeners check those
 * numbers. Two writers move money between accounts, whose total two parallel scans check.
 */
public final class SwapLoad implements AutoCloseable {
  private static final int SENDERS = 8;
  private static final int SENDERS_OF_ROWS = 2;
  private static final int LISTENERS = 50;
  private static final int CHANNELS = 10;
  private static final int WRITERS = 2;
  private static final int ACCOUNT_COUNT = 20_000;
  private static final long OPENING_CENTS = 1000;
  private static final long PATIENCE_NANOS = SECONDS.toNanos(60);

  // Rests keep two cores short of saturation, where a pause would measure the scheduler.
  private static final long COMMIT_REST_NANOS = MILLISECONDS.toNanos(2);
  private static final long SCAN_REST_NANOS = MILLISECONDS.toNanos(20);

  private static final Column<Long> ID = Column.int8("id");
  private static final Column<Long> CENTS = Column.int8("cents");
  private static final Table ACCOUNTS =
      Table.builder("accounts").columns(ID, CENTS).primaryKey(ID).build();
  private static final Index BY_CENTS =
      Index.builder("by_cents", ACCOUNTS).key(CENTS.asc()).build();
  private static final Table SENT =
      Table.builder("sent").columns(ID).primaryKey(ID).build();

  /** What was done and checked. */
  public record Totals(long sent, long received, long transfers, long scans, long retries) {}

  /** The slowest commit that only notified, and the slowest that wrote rows. */
  public record Slowest(long notifyNanos, long writeNanos) {}

  private final Database database;
  private final boolean retrying;
  private final List<Thread> workers = new ArrayList<>();
  private final List<Thread> receivers = new ArrayList<>();
  private final List<Hearer> hearers = new ArrayList<>();

  /** The steps that each worker has finished; the senders come first. */
  private final AtomicLongArray steps = new AtomicLongArray(SENDERS + WRITERS + 2);

  private final AtomicLongArray movedCents = new AtomicLongArray(ACCOUNT_COUNT);
  private final LongAccumulator slowestNotify = new LongAccumulator(Math::max, 0);
  private final LongAccumulator slowestWrite = new LongAccumulator(Math::max, 0);
  private final LongAdder retries = new LongAdder();
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
  private volatile boolean working = true;
  private volatile boolean receiving = true;

  /**
   * Starts the load in a database without its tables. Unless {@code retrying}, no call may fail.
   */
  public SwapLoad(Database database, boolean retrying) {
    this.database = database;
    this.retrying = retrying;
    openAccounts();
    for (int i = 0; i < LISTENERS; i++) {
      Hearer hearer = new Hearer(i % CHANNELS);
      hearers.add(hearer);
      receivers.add(repeat(() -> receiving, hearer::receive));
    }
    for (int i = 0; i < SENDERS; i++) {
      int sender = i;
      work(COMMIT_REST_NANOS, session -> send(session, sender));
    }
    for (int i = 0; i < WRITERS; i++) {
      SplittableRandom random = new SplittableRandom(i);
      work(COMMIT_REST_NANOS, session -> transfer(session, random));
    }
    work(SCAN_REST_NANOS, session -> session.read(SwapLoad::sumByIndex));
    work(SCAN_REST_NANOS, session -> session.read(SwapLoad::readInOrder));
  }

  /** Waits until every sender, writer and scan has finished a further step. */
  public void awaitProgress() {
    long[] before = IntStream.range(0, steps.length()).mapToLong(steps::get).toArray();
    await(
        "progress",
        () -> IntStream.range(0, before.length).allMatch(i -> steps.get(i) > before[i]));
  }

  /** The slowest commits that ended since the last call. */
  public Slowest takeSlowest() {
    return new Slowest(slowestNotify.getThenReset(), slowestWrite.getThenReset());
  }

  /** Stops, and fails unless all that was committed is there once, and nothing else. */
  public Totals finish() {
    working = false;
    await("the workers' end", () -> workers.stream().noneMatch(Thread::isAlive));
    await("the last notification", () -> hearers.stream().allMatch(Hearer::hasHeardAll));
    close();
    for (Hearer hearer : hearers) {
      check(hearer.hasHeardAll(), "a notification came that was not committed");
      check(hearer.order == hearers.get(hearer.channel).order, "listeners disagree on the order");
    }
    try (ReadTransaction tx = database.beginRead()) {
      readInOrder(tx);
      tx.scan(Scan.of(ACCOUNTS))
          .forEach(row -> check(
              value(row, CENTS) == OPENING_CENTS + movedCents.get((int) value(row, ID)),
              "a transfer was lost or made twice"));
      Long rows = tx.aggregate(Scan.of(SENT), Aggregate.count());
      check(rows != null && rows == stepsOf(0, SENDERS_OF_ROWS), "a sender's row was lost");
      check(tx.check(BY_CENTS).isEmpty(), "the index is damaged");
    }
    return new Totals(
        stepsOf(0, SENDERS),
        hearers.stream().mapToLong(hearer -> hearer.heard).sum(),
        stepsOf(SENDERS, SENDERS + WRITERS),
        stepsOf(SENDERS + WRITERS, steps.length()),
        retries.sum());
  }

  @Override
  public void close() {
    working = false;
    receiving = false;
    hearers.forEach(hearer -> hearer.listener.close());
    await("the listeners' end", () -> receivers.stream().noneMatch(Thread::isAlive));
  }

  private void openAccounts() {
    database.createIfAbsent(ACCOUNTS, BY_CENTS);
    database.createIfAbsent(SENT);
    database.write(tx -> {
      try (Loader loader = tx.load(ACCOUNTS)) {
        for (long id = 0; id < ACCOUNT_COUNT; id++) {
          loader.add(ACCOUNTS.row().set(ID, id).set(CENTS, OPENING_CENTS).build());
        }
        loader.finish();
      }
    });
  }

  private void send(Session session, int sender) {
    long number = steps.get(sender);
    long id = number * SENDERS + sender;
    boolean withRow = sender < SENDERS_OF_ROWS;
    commit(session, withRow ? slowestWrite : slowestNotify, tx -> {
      if (withRow) {
        tx.insert(SENT.row().set(ID, id).build());
      }
      tx.publish("load" + number % CHANNELS, Long.toString(id));
    });
  }

  /** Rows are locked in ascending order, so there is no deadlock to retry. */
  private void transfer(Session session, SplittableRandom random) {
    int from = random.nextInt(ACCOUNT_COUNT - 1);
    int to = random.nextInt(from + 1, ACCOUNT_COUNT);
    long cents = random.nextLong(1, 100);
    commit(session, slowestWrite, tx -> {
      add(tx, from, -cents);
      add(tx, to, cents);
    });
    movedCents.addAndGet(from, -cents);
    movedCents.addAndGet(to, cents);
  }

  private static void add(WriteTransaction tx, long id, long cents) {
    tx.update(
        tx.get(ACCOUNTS, id).orElseThrow(),
        row -> row.toBuilder().set(CENTS, value(row, CENTS) + cents).build());
  }

  private static void commit(
      Session session, LongAccumulator slowest, Consumer<WriteTransaction> work) {
    long startNanos = System.nanoTime();
    session.write(work);
    slowest.accumulate(System.nanoTime() - startNanos);
  }

  private static long sumByIndex(ReadTransaction tx) {
    Number sum = tx.aggregate(Scan.of(BY_CENTS).parallel(2), Aggregate.sum(CENTS));
    return checkTotal(Objects.requireNonNull(sum).longValue());
  }

  private static long readInOrder(ReadTransaction tx) {
    long count = 0;
    long sum = 0;
    try (Cursor rows = tx.scan(Scan.of(ACCOUNTS).parallel(2))) {
      for (; rows.next(); count++) {
        check(rows.getLong(0) == count, "a scan skipped or repeated a row");
        sum += rows.getLong(1);
      }
    }
    check(count == ACCOUNT_COUNT, "a scan ended early");
    return checkTotal(sum);
  }

  private static long checkTotal(long sum) {
    check(sum == ACCOUNT_COUNT * OPENING_CENTS, "a scan saw half of a transfer");
    return sum;
  }

  private void work(long restNanos, Consumer<Session> step) {
    int worker = workers.size();
    Session session = database.openSession();
    workers.add(repeat(() -> working || closed(session), () -> {
      step.accept(session);
      steps.incrementAndGet(worker);
      LockSupport.parkNanos(restNanos);
    }));
  }

  private static boolean closed(Session session) {
    session.close();
    return false;
  }

  private Thread repeat(BooleanSupplier goesOn, Runnable step) {
    Thread thread = new Thread(
        () -> {
          while (goesOn.getAsBoolean()) {
            try {
              step.run();
            } catch (BelfryException e) {
              if (retrying && e.isRetryable()) {
                retries.increment();
              } else if (receiving) {
                throw e;
              }
            }
          }
        },
        "swap-load");
    thread.setDaemon(true);
    thread.setUncaughtExceptionHandler((ended, e) -> failure.compareAndSet(null, e));
    thread.start();
    return thread;
  }

  private void await(String what, BooleanSupplier condition) {
    long startNanos = System.nanoTime();
    while (!condition.getAsBoolean() && failure.get() == null) {
      check(System.nanoTime() - startNanos < PATIENCE_NANOS, "gave up waiting for " + what);
      LockSupport.parkNanos(MILLISECONDS.toNanos(1));
    }
    if (failure.get() != null) {
      throw new IllegalStateException("the load failed: " + failure.get(), failure.get());
    }
  }

  private long stepsOf(int firstWorker, int end) {
    return IntStream.range(firstWorker, end).mapToLong(steps::get).sum();
  }

  private static long value(Row row, Column<Long> column) {
    return Objects.requireNonNull(row.get(column));
  }

  private static void check(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalStateException(otherwise);
    }
  }

  /** One listener, and the number that it expects next from each sender. */
  private final class Hearer {
    final int channel;
    final Listener listener;
    final AtomicLongArray expected = new AtomicLongArray(SENDERS);
    long order;
    long heard;

    Hearer(int channel) {
      this.channel = channel;
      this.listener = database.listen("load" + channel);
      IntStream.range(0, SENDERS).forEach(sender -> expected.set(sender, channel));
    }

    void receive() {
      for (Notification notification : listener.poll(Duration.ofMinutes(1))) {
        long id = Long.parseLong(notification.payload());
        order = order * 31 + id;
        heard++;
        long due = expected.getAndAdd((int) (id % SENDERS), CHANNELS);
        check(id / SENDERS == due, "a notification was lost, repeated or out of order");
      }
    }

    boolean hasHeardAll() {
      return IntStream.range(0, SENDERS).allMatch(sender -> {
        long ahead = expected.get(sender) - steps.get(sender);
        return ahead >= 0 && ahead < CHANNELS;
      });
    }
  }
}
