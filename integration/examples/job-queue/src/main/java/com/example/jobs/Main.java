package com.example.jobs;

import dev.belfry.api.Belfry;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** Has three workers run the tasks on the command line, and any that an earlier run left. */
public final class Main {
  private Main() {}

  public static void main(String[] args) throws InterruptedException {
    if (args.length == 0) {
      System.err.println("usage: java -jar job-queue.jar DATA_DIRECTORY [TASK...]");
      System.exit(2);
    }
    run(
        Path.of(args[0]),
        List.of(args).subList(1, args.length),
        task -> System.out.println(Thread.currentThread().getName() + " ran " + task));
  }

  static void run(Path data, List<String> tasks, Consumer<String> handler)
      throws InterruptedException {
    try (Belfry belfry = Belfry.open(data)) {
      JobQueue queue = new JobQueue(belfry.database("belfry"));
      AtomicBoolean submitted = new AtomicBoolean();
      List<Thread> workers = new ArrayList<>();
      for (int i = 1; i <= 3; i++) {
        workers.add(new Thread(() -> queue.work(handler, submitted::get), "worker " + i));
      }
      workers.forEach(Thread::start);
      tasks.forEach(queue::submit);
      submitted.set(true);
      for (Thread worker : workers) {
        worker.join();
      }
    }
  }
}
