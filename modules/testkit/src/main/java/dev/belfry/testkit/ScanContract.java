package dev.belfry.testkit;

import static dev.belfry.testkit.support.Latches.awaitOrFail;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.spi.scan.Coordinator;
import dev.belfry.spi.scan.ScanPlugin;
import dev.belfry.testkit.support.ScanModel;
import dev.belfry.testkit.support.ScanModel.Walker;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * What every {@link ScanPlugin} must do. Extend it and supply the plugin. An instance serves one
 * test at a time, and a breach is an {@link AssertionError}.
 */
@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
public abstract class ScanContract {
  private static final int SEEDS = Integer.getInteger("belfry.test.seeds", 300);

  /** For a subclass. */
  protected ScanContract() {}

  /** The plugin under test. */
  protected abstract ScanPlugin plugin();

  /** On one thread, waiting for a participant that is between two advances would hang (P8). */
  @Test
  void readsEveryMatchOnceWhoeverAdvancesNext() {
    for (int seed = 0; seed < SEEDS; seed++) {
      Random random = new Random(seed);
      ScanModel scan = randomScan(random, 60);
      List<Walker> walkers = joinAll(scan, plugin().coordinate(scan));
      List<Walker> working = new ArrayList<>(walkers);
      while (!working.isEmpty()) {
        int next = random.nextInt(working.size());
        if (working.get(next).advance() == null) {
          working.remove(next);
        }
      }
      scan.verify(walkers);
    }
  }

  @Test
  void readsEveryMatchOnceOnRealThreads() throws Exception {
    for (int seed = 0; seed < SEEDS / 10; seed++) {
      ScanModel scan = randomScan(new Random(seed), 5000);
      List<Walker> walkers = joinAll(scan, plugin().coordinate(scan));
      for (FutureTask<?> task :
          walkers.stream().map(walker -> start(walker::finish)).toList()) {
        task.get(20, SECONDS);
      }
      scan.verify(walkers);
    }
  }

  /** It also reads no leaf after the last match (P14), and none that a descent jumps over. */
  @Test
  void oneParticipantFinishesAloneAndReadsOnlyWhatItMust() {
    ScanModel scan = new ScanModel("..xxx....x.xx.......x.....", 4);
    List<Walker> walkers = joinAll(scan, plugin().coordinate(scan));
    walkers.get(0).finish();
    assertThat(walkers.get(0).leavesRead()).isEqualTo(scan.matches());
    assertThat(walkers.get(1).advance()).isNull();
    scan.verify(walkers);
  }

  @Test
  void othersGoOnWhileOneReadsALeaf() { // P5
    ScanModel scan = new ScanModel("x".repeat(30), 2);
    List<Walker> walkers = joinAll(scan, plugin().coordinate(scan));
    walkers.get(0).beforeRead(walkers.get(1)::finish);
    walkers.get(0).finish();
    assertThat(walkers.get(1).leavesRead()).isNotEmpty();
    scan.verify(walkers);
  }

  @Test
  void stoppingIsFinalFromEveryState() { // P12
    ScanModel scan = new ScanModel("xx..x..xxx", 2);
    for (int advances = 0; advances < 6; advances++) {
      for (boolean whileMoving : new boolean[] {false, true}) {
        Coordinator coordinator = plugin().coordinate(scan);
        List<Walker> walkers = joinAll(scan, coordinator);
        for (int i = 0; i < advances; i++) {
          walkers.get(0).advance();
        }
        if (whileMoving) {
          walkers.get(0).beforeMove(coordinator::stop);
          walkers.get(0).advance();
        } else {
          coordinator.stop();
        }
        assertThat(walkers.get(1).advance()).isNull();
        assertThat(walkers.get(0).advance()).isNull();
      }
    }
  }

  @Test
  void stoppingWakesThoseWhoWaitForAParticipantThatFailed() throws Exception { // P12
    ScanModel scan = new ScanModel("x".repeat(30), 4);
    Coordinator coordinator = plugin().coordinate(scan);
    List<Walker> walkers = joinAll(scan, coordinator);
    walkers.get(0).beforeMove(() -> {
      throw new IllegalStateException("a damaged page");
    });
    assertThatThrownBy(walkers.get(0)::advance).hasMessage("a damaged page");
    CountDownLatch finished = new CountDownLatch(3);
    for (Walker walker : walkers.subList(1, 4)) {
      Thread thread = daemon(() -> {
        walker.finish();
        finished.countDown();
      });
      awaitOrFail(
          "the participant waits or has finished",
          () -> thread.getState() != Thread.State.RUNNABLE);
    }
    coordinator.stop();
    awaitOrFail(finished);
  }

  private static ScanModel randomScan(Random random, int maxLeaves) {
    double density = random.nextDouble();
    StringBuilder leaves = new StringBuilder();
    for (int i = random.nextInt(maxLeaves); i >= 0; i--) {
      leaves.append(random.nextDouble() < density ? 'x' : '.');
    }
    leaves.setCharAt(random.nextInt(leaves.length()), 'x');
    return new ScanModel(leaves.toString(), 1 + random.nextInt(8));
  }

  private static List<Walker> joinAll(ScanModel scan, Coordinator coordinator) {
    return Stream.generate(() -> scan.join(coordinator))
        .limit(scan.participants())
        .toList();
  }

  private static FutureTask<?> start(Runnable work) {
    FutureTask<?> task = new FutureTask<>(work, true);
    daemon(task);
    return task;
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }
}
