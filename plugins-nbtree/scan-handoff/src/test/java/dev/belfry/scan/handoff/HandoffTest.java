package dev.belfry.scan.handoff;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.scan.handoff.SharedPosition.Seizure;
import dev.belfry.spi.index.LeafCursor;
import dev.belfry.spi.scan.Position;
import dev.belfry.spi.scan.ScanPlugin;
import dev.belfry.testkit.ScanContract;
import dev.belfry.testkit.support.ScanModel;
import dev.belfry.testkit.support.ScanModel.Walker;
import java.util.List;
import java.util.stream.Stream;
import org.jetbrains.lincheck.Lincheck;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class HandoffTest extends ScanContract {
  private static final boolean FULL = Boolean.getBoolean("belfry.test.full");
  private static final int INTERLEAVINGS =
      Integer.getInteger("belfry.test.interleavings", FULL ? 150 : 50);

  private final SharedPosition shared = new SharedPosition(0);

  @Override
  protected ScanPlugin plugin() {
    return new HandoffScanPlugin();
  }

  @Test
  void thePositionGoesFromNotStartedThroughIdleToDone() { // P1, P3, P13
    assertThat(shared.seize(true)).isEqualTo(Seizure.FIRST_DESCENT);
    assertThat(shared.release(10, 11)).isZero();
    assertThat(shared.seize(true)).isEqualTo(Seizure.STEP);
    assertThat(shared.nextLeaf()).isEqualTo(11);
    assertThat(shared.release(11, LeafCursor.NO_LEAF)).isOne();
    assertThat(shared.seize(false)).isEqualTo(Seizure.DONE);
    assertThat(shared.seize(true)).isEqualTo(Seizure.DONE);
  }

  @Test
  void onlyAStarterTakesAScheduledDescent() { // P2, P4, P8
    Position target = new Position() {};
    shared.seize(true);
    shared.release(10, 11);
    shared.schedule(10, target);
    assertThat(shared.seize(false)).isEqualTo(Seizure.DESCENT_PENDING);
    assertThat(shared.seize(false)).isEqualTo(Seizure.DESCENT_PENDING);
    assertThat(shared.seize(true)).isEqualTo(Seizure.SCHEDULED_DESCENT);
    assertThat(shared.savedTarget()).isSameAs(target);
  }

  @Test
  void aRequestLapsesOnceAnotherHasMovedOn() { // P6, P7
    ScanModel scan = new ScanModel("x.x.x", 2);
    Walker slow = scan.join(shared);
    Walker fast = scan.join(shared);
    slow.beforeRead(() -> {
      slow.beforeRead(() -> {});
      fast.advance(); // steps, before slow can ask to descend
      fast.advance();
    });
    slow.finish();
    assertThat(fast.leavesRead()).containsExactly(1, 2);
    assertThat(slow.leavesRead()).containsExactly(0, 4);
    scan.verify(List.of(slow, fast));
  }

  @Test
  void aStepperThatMeetsAScheduledDescentMakesItInsteadOfEndingTheScan() { // P7, P9
    ScanModel scan = new ScanModel("xx...xx", 2);
    Walker caller = scan.join(shared);
    Walker worker = scan.join(shared);
    caller.advance();
    worker.advance();
    caller.finish();
    assertThat(caller.leavesRead()).containsExactly(0, 5, 6);
    assertThat(caller.descents()).isEqualTo(2);
    assertThat(worker.advance()).isNull();
  }

  @Test
  @Timeout(600)
  void noInterleavingHangsOrLosesOrRepeatsALeaf() {
    Lincheck.runConcurrentTest(INTERLEAVINGS, () -> {
      ScanModel scan = new ScanModel("xx..x.x.", 3);
      SharedPosition position = new SharedPosition(0);
      List<Walker> walkers = Stream.generate(() -> scan.join(position)).limit(3).toList();
      Thread steady = new Thread(walkers.get(1)::finish);
      Thread stalled = new Thread(walkers.get(2)::advance); // then its output is full for good
      steady.start();
      stalled.start();
      walkers.get(0).finish();
      try {
        steady.join();
        stalled.join();
      } catch (InterruptedException e) {
        throw new AssertionError(e);
      }
      scan.verify(walkers);
    });
  }
}
