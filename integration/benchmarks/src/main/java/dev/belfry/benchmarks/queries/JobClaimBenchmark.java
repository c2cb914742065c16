package dev.belfry.benchmarks.queries;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;

/**
 * Times workers that empty a job queue with {@code FOR UPDATE SKIP LOCKED}, and checks that each
 * job went to exactly one of them. It replaces the table {@code jobs}.
 */
public final class JobClaimBenchmark {
  private static final String CLAIM = """
      UPDATE jobs SET state = 'running', worker = ?, claims = claims + 1
      WHERE id IN (
        SELECT id FROM jobs WHERE state = 'ready' ORDER BY id LIMIT ? FOR UPDATE SKIP LOCKED)
      RETURNING id""";

  private final Server server;
  private final int batch;

  /** By job, the worker that was given it; 0 for none. */
  private final AtomicIntegerArray claimedBy;

  private JobClaimBenchmark(Server server, int jobs, int batch) {
    this.server = server;
    this.batch = batch;
    this.claimedBy = new AtomicIntegerArray(jobs);
  }

  public static void main(String[] args) throws Exception {
    if (args.length != 4) {
      throw new IllegalArgumentException("usage: JobClaimBenchmark PORT[/DB] JOBS WORKERS BATCH");
    }
    int jobs = Integer.parseInt(args[1]);
    JobClaimBenchmark benchmark =
        new JobClaimBenchmark(Server.parse(args[0]), jobs, Integer.parseInt(args[3]));
    benchmark.fill();
    long startNanos = System.nanoTime();
    benchmark.drain(Integer.parseInt(args[2]));
    double seconds = (System.nanoTime() - startNanos) / 1e9;
    benchmark.verify();
    System.out.printf(
        "%,d jobs, each claimed once, in %.1f s: %,.0f a second%n", jobs, seconds, jobs / seconds);
  }

  private void fill() throws SQLException {
    try (Connection connection = server.connect();
        Statement sql = connection.createStatement()) {
      sql.execute("DROP TABLE IF EXISTS jobs");
      sql.execute("CREATE TABLE jobs (id int PRIMARY KEY, state text, worker int, claims int)");
      sql.execute("INSERT INTO jobs SELECT n, 'ready', 0, 0 FROM generate_series(0, %d) n"
          .formatted(claimedBy.length() - 1));
      sql.execute("CREATE INDEX ON jobs (state, id)");
      sql.execute("VACUUM ANALYZE jobs");
    }
  }

  private void drain(int workers) throws InterruptedException, ExecutionException {
    ExecutorService threads = Executors.newFixedThreadPool(workers);
    try {
      List<Callable<Integer>> tasks = IntStream.rangeClosed(1, workers)
          .<Callable<Integer>>mapToObj(worker -> () -> work(worker))
          .toList();
      for (Future<Integer> worker : threads.invokeAll(tasks)) {
        worker.get();
      }
    } finally {
      threads.shutdown();
    }
  }

  /** Claims until it finds no job free, and returns how many it got. */
  private int work(int worker) throws SQLException {
    try (Connection connection = server.connect();
        PreparedStatement claim = connection.prepareStatement(CLAIM)) {
      claim.setInt(1, worker);
      claim.setInt(2, batch);
      int total = 0;
      for (int got; (got = claimOnce(claim, worker)) > 0; ) {
        check(got <= batch, "one statement claimed %d jobs", got);
        total += got;
      }
      return total;
    }
  }

  private int claimOnce(PreparedStatement claim, int worker) throws SQLException {
    int got = 0;
    try (ResultSet jobs = claim.executeQuery()) {
      for (; jobs.next(); got++) {
        int job = jobs.getInt(1);
        check(claimedBy.compareAndSet(job, 0, worker), "job %d was given out twice", job);
      }
    }
    return got;
  }

  private void verify() throws SQLException {
    try (Connection connection = server.connect();
        Statement sql = connection.createStatement();
        ResultSet jobs = sql.executeQuery("SELECT id, worker, claims FROM jobs")) {
      int count = 0;
      for (; jobs.next(); count++) {
        int job = jobs.getInt(1);
        check(jobs.getInt(3) == 1, "job %d was not updated exactly once", job);
        check(jobs.getInt(2) == claimedBy.get(job), "job %d names the wrong worker", job);
      }
      check(count == claimedBy.length(), "the table has %d jobs left", count);
    }
  }

  private static void check(boolean holds, String fault, int number) {
    if (!holds) {
      throw new IllegalStateException(String.format(fault, number));
    }
  }
}
