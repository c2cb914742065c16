package dev.belfry.benchmarks.soak;

import static com.google.common.base.Verify.verify;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Threads that each repeat a step. Its owner learns of a failure or a hang when it next waits. */
final class Crew {
  private static final long PATIENCE_NANOS = MINUTES.toNanos(2);

  interface Step {
    void run() throws Exception;
  }

  private record Member(Thread thread, AtomicLong steps, AtomicLong seen) {}

  private final List<Member> members = new ArrayList<>();
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
  private volatile boolean running = true;

  void repeat(String name, int restMillis, Step step) {
    AtomicLong steps = new AtomicLong();
    Runnable loop = () -> {
      try {
        while (running) {
          step.run();
          steps.incrementAndGet();
          Thread.sleep(restMillis);
        }
      } catch (Exception | Error e) {
        failure.compareAndSet(null, new IllegalStateException(name + " failed: " + e, e));
      }
    };
    Thread thread = new Thread(loop, name);
    thread.setDaemon(true);
    members.add(new Member(thread, steps, new AtomicLong()));
    thread.start();
  }

  /** Waits until each thread has finished a step since the last call. */
  void awaitProgress() throws InterruptedException {
    for (Member member : members) {
      await("a step of " + member.thread.getName(), () -> member.steps.get() > member.seen.get());
      member.seen.set(member.steps.get());
    }
  }

  void stop() throws InterruptedException {
    running = false;
    for (Member member : members) {
      await("the end of " + member.thread.getName(), () -> !member.thread.isAlive());
    }
  }

  void await(String what, BooleanSupplier condition) throws InterruptedException {
    long startNanos = System.nanoTime();
    while (!condition.getAsBoolean() && failure.get() == null) {
      verify(System.nanoTime() - startNanos < PATIENCE_NANOS, "gave up waiting for %s", what);
      Thread.sleep(10);
    }
    if (failure.get() != null) {
      throw new IllegalStateException("the soak failed", failure.get());
    }
  }

  @Override
  public String toString() {
    return members.stream()
        .map(member -> member.thread.getName() + " " + member.steps)
        .collect(joining(", "));
  }
}
