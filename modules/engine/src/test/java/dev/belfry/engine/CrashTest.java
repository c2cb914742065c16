package dev.belfry.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.api.Belfry;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Database;
import dev.belfry.storage.log.LogReader;
import dev.belfry.testkit.SimulatedDisk;
import dev.belfry.testkit.support.TestSize;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Cuts the power before the I/O steps of a mixed workload: every one at full size, and otherwise
 * every fifth. At some steps it kills the process instead, and then cuts the power before every
 * step of the recovery. {@code -Dbelfry.crash.seeds} makes a longer run.
 */
class CrashTest {
  private static final int SEEDS = Integer.getInteger("belfry.crash.seeds", 1);
  private static final int STEPS_PER_CUT = TestSize.of(5, 1);
  private static final int STEPS_PER_KILL = 25 * STEPS_PER_CUT;

  /** Three rounds reach both index swaps and a reopening. */
  private static final int ROUNDS = TestSize.of(3, 4);

  /** What a crash left, and the states that it may hold. */
  private record Wreck(String name, SimulatedDisk disk, List<String> allowed, boolean killed) {}

  /** Would warn of a torn record at every other crash. */
  private static final Logger RECOVERY_LOG = Logger.getLogger(LogReader.class.getName());

  private int crashPoints;

  @BeforeAll
  static void quietenRecovery() {
    RECOVERY_LOG.setLevel(Level.SEVERE);
  }

  @Test
  @Timeout(value = 20, unit = TimeUnit.MINUTES)
  void everyCrashKeepsAllAcknowledgedCommitsAndNoPartOfAnother() {
    for (long seed = 1; seed <= SEEDS; seed++) {
      wrecksOf(seed, path -> false).forEach(this::verify);
    }
    System.out.println(crashPoints + " crash points recovered");
    assertThat(crashPoints).isGreaterThan(300 * SEEDS / STEPS_PER_CUT);
  }

  @ParameterizedTest
  @ValueSource(strings = {".*\\.log", ".*log", ".*index-\\d+/.+", ".*belfry\\.manifest\\.tmp"})
  void theTestFailsWithoutTheFlushesOf(String paths) {
    List<Wreck> wrecks = wrecksOf(1, path -> path.matches(paths));
    assertThatThrownBy(() -> wrecks.forEach(this::verify)).isInstanceOf(AssertionError.class);
  }

  private static List<Wreck> wrecksOf(long seed, Predicate<String> ignoredFlushes) {
    SimulatedDisk disk = new SimulatedDisk(seed);
    disk.ignoreFlushes(ignoredFlushes);
    CrashWorkload workload = new CrashWorkload(seed);
    List<Wreck> wrecks = Collections.synchronizedList(new ArrayList<>());
    disk.beforeEachStep(step -> {
      if (step % STEPS_PER_CUT != seed % STEPS_PER_CUT) {
        return;
      }
      int acknowledged = workload.acknowledged();
      SimulatedDisk image = disk.image();
      SimulatedDisk killed = step % STEPS_PER_KILL == seed % STEPS_PER_KILL ? disk.copy() : null;
      List<String> allowed = workload.statesFrom(acknowledged);
      String name = "seed %d, step %d".formatted(seed, step);
      wrecks.add(new Wreck(name, image, allowed, false));
      if (killed != null) {
        wrecks.add(new Wreck(name + ", killed", killed, allowed, true));
      }
    });
    workload.run(disk.root(), ROUNDS);
    return wrecks;
  }

  private void verify(Wreck wreck) {
    SimulatedDisk disk = wreck.disk();
    List<Wreck> later = Collections.synchronizedList(new ArrayList<>());
    if (wreck.killed()) {
      disk.beforeEachStep(step -> later.add(new Wreck(
          wreck.name() + ", recovery step " + step, disk.image(), wreck.allowed(), false)));
    }
    try (Belfry belfry = Fixtures.open(disk.root(), CrashWorkload.SETTINGS)) {
      disk.beforeEachStep(step -> {});
      Database db = belfry.database("belfry");
      String served = db.read(CrashWorkload::stateOf);
      if (wreck.killed()) {
        later.add(new Wreck(wreck.name() + ", then served", disk.image(), List.of(served), false));
      }
      assertThat(served).as(wreck.name()).isIn(wreck.allowed());
      assertThat(db.read(Fixtures::faults)).as(wreck.name()).isEmpty();
      db.createIfAbsent(Fixtures.ACCOUNTS);
    } catch (BelfryException e) {
      throw new AssertionError(wreck.name(), e);
    }
    crashPoints++;
    later.forEach(this::verify);
  }
}
