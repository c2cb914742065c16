package com.example.jobs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.belfry.api.Belfry;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobQueueTest {
  private final List<String> ran = new CopyOnWriteArrayList<>();

  @TempDir
  Path data;

  @Test
  void everyJobRunsOnce() throws InterruptedException {
    List<String> tasks = IntStream.range(100, 400).mapToObj(i -> "task " + i).toList();
    Main.run(data, tasks, ran::add);
    assertEquals(tasks, ran.stream().sorted().toList());
  }

  @Test
  void failedJobIsThereAfterARestart() throws InterruptedException {
    try (Belfry belfry = Belfry.open(data)) {
      JobQueue queue = new JobQueue(belfry.database("belfry"));
      queue.submit("mail");
      assertThrows(NumberFormatException.class, () -> queue.runOne(Integer::parseInt));
    }
    Main.run(data, List.of(), ran::add);
    assertEquals(List.of("mail"), ran);
  }
}
