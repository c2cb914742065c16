package com.example.jobs;

import dev.belfry.api.Column;
import dev.belfry.api.Database;
import dev.belfry.api.Listener;
import dev.belfry.api.LockWait;
import dev.belfry.api.Row;
import dev.belfry.api.Scan;
import dev.belfry.api.Table;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Jobs that survive a crash, for workers that neither poll the table nor wait for each other. */
public final class JobQueue {
  private static final String CHANNEL = "jobs";
  private static final Column<Long> ID = Column.int8("id").serial();
  private static final Column<String> TASK = Column.text("task").notNull();
  private static final Table JOBS = Table.builder("jobs").columns(ID, TASK).primaryKey(ID).build();

  private final Database db;

  public JobQueue(Database db) {
    this.db = db;
    db.createIfAbsent(JOBS);
  }

  /** The job and the word of it commit together, so a woken worker always finds it. */
  public void submit(String task) {
    db.write(tx -> {
      tx.insert(JOBS.row().set(TASK, task).build());
      tx.publish(CHANNEL, "");
    });
  }

  /** Runs jobs on this thread until {@code done} is true and none is left. */
  public void work(Consumer<String> handler, BooleanSupplier done) {
    try (Listener wakeUps = db.listen(CHANNEL)) { // Listen first, then look: no job slips between.
      while (true) {
        boolean last = done.getAsBoolean();
        if (runOne(handler)) {
          wakeUps.drain(Integer.MAX_VALUE); // A busy worker must not let its backlog grow.
        } else if (last) {
          return;
        } else {
          wakeUps.poll(Duration.ofSeconds(1));
        }
      }
    }
  }

  /** Runs the oldest job that nobody else has. If the handler throws, the job stays. */
  public boolean runOne(Consumer<String> handler) {
    return db.writeAndGet(tx -> {
      List<Row> claimed = tx.lock(Scan.of(JOBS).limit(1), LockWait.SKIP_LOCKED);
      for (Row job : claimed) {
        handler.accept(job.get(TASK));
        tx.delete(job);
      }
      return !claimed.isEmpty();
    });
  }
}
