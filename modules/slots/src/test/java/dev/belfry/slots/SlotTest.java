package dev.belfry.slots;

import static dev.belfry.testkit.support.Latches.awaitOrFail;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.api.SqlState;
import dev.belfry.spi.Plugin;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SlotTest {
  /** Tests wait for this to pass, but a healthy swap on a starved machine must fit into it. */
  private static final Duration SHORT = Duration.ofSeconds(1);

  private static final Duration LONG = Duration.ofMinutes(1);

  /** What happens, once, at each named step. */
  private final Map<String, Runnable> steps = new ConcurrentHashMap<>();

  private final List<String> stopped = new CopyOnWriteArrayList<>();
  private final CountDownLatch resume = new CountDownLatch(1);
  private final Plugin older = () -> "old";
  private final Plugin newer = () -> {
    step("name");
    return "new";
  };
  private final Plugins plugins = Plugins.of(older, newer);

  @ParameterizedTest
  @ValueSource(strings = {"start", "bulk", "rest", "switch"})
  void failedSwapLeavesTheOldPluginServing(String step) {
    try (Slot<String> slot = open(LONG)) {
      steps.put(step, () -> {
        throw new NoClassDefFoundError("broken");
      });
      assertThatThrownBy(() -> slot.use("new")).hasMessageContainingAll("broken", "keeps serving");
      assertServes(slot, "old");
      assertThat(stopped).isEqualTo(step.equals("start") ? List.of() : List.of("new"));
      slot.use("new");
      assertServes(slot, "new");
      assertThat(stopped).endsWith("old");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"start", "bulk", "rest"})
  void hungSwapIsGivenUpAndChangesNothingWhenItWakes(String step) {
    try (Slot<String> slot = open(SHORT)) {
      steps.put(step, () -> awaitOrFail(resume));
      assertThatThrownBy(() -> slot.use("new")).hasMessageContaining("no progress for 1000 ms");
      assertUnharmedByTheAbandonedSwap(slot);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void swapIsCancelledByACallOrAnInterrupt(boolean interrupts) {
    try (Slot<String> slot = open(LONG)) {
      Runnable cancel = interrupts ? Thread.currentThread()::interrupt : slot::cancelSwap;
      steps.put("rest", () -> {
        cancel.run();
        awaitOrFail(resume);
      });
      assertThatThrownBy(() -> slot.use("new"))
          .hasFieldOrPropertyWithValue("code", SqlState.CANCELLED);
      assertThat(Thread.interrupted()).isEqualTo(interrupts);
      assertUnharmedByTheAbandonedSwap(slot);
    }
  }

  @Test
  void swapThatIsSwitchingOverCannotBeCancelled() {
    try (Slot<String> slot = open(LONG)) {
      steps.put("switch", slot::cancelSwap);
      slot.use("new");
      assertServes(slot, "new");
    }
  }

  @Test
  void chosenSwapGivesWayToALeaseButADepartureRevokesIt() {
    try (Slot<String> slot = open(SHORT.multipliedBy(2))) {
      try (Lease<String> held = slot.acquire()) {
        assertThatThrownBy(() -> slot.use("new"))
            .hasFieldOrPropertyWithValue("code", SqlState.IN_USE);
        assertServes(slot, "old");
        plugins.remove(older);
        assertThat(held.isRevoked()).isTrue();
        assertThat(slot.plugin()).contains(newer);
        assertThat(stopped).doesNotContain("old");
      }
      assertThat(stopped).contains("old");
      assertThat(slot.leases()).isZero();
    }
  }

  @Test
  void vacantSlotRefusesAfterItsPatienceAndServesOnceAPluginArrives() {
    try (Slot<String> slot = open(SHORT)) {
      plugins.remove(newer);
      plugins.remove(older);
      assertThatThrownBy(slot::acquire)
          .hasFieldOrPropertyWithValue("code", SqlState.PLUGIN_UNAVAILABLE);
      plugins.add(older);
      assertServes(slot, "old");
    }
  }

  @Test
  void pluginThatLeavesAsItIsChosenDoesNotStayInUse() throws InterruptedException {
    try (Slot<String> slot = open(LONG)) {
      Thread leaving = new Thread(() -> plugins.remove(newer));
      steps.put("name", () -> {
        leaving.start();
        awaitOrFail(
            "the departure ends or waits",
            () -> !leaving.isAlive() || leaving.getState() == Thread.State.BLOCKED);
      });
      slot.use("new");
      leaving.join();
      assertThat(slot.plugin()).contains(older);
    }
  }

  @Test
  void closingCancelsASwap() {
    Slot<String> slot = open(LONG);
    steps.put("rest", () -> awaitOrFail(resume));
    CompletableFuture<Void> swap = CompletableFuture.runAsync(() -> slot.use("new"));
    awaitOrFail("the swap hangs", steps::isEmpty);
    slot.close();
    assertThatThrownBy(swap::join).hasMessageContaining("cancelled");
    resume.countDown();
    awaitOrFail("both are stopped", () -> stopped.size() == 2);
    assertThatThrownBy(slot::acquire).hasFieldOrPropertyWithValue("code", SqlState.CLOSED);
  }

  private void assertUnharmedByTheAbandonedSwap(Slot<String> slot) {
    assertServes(slot, "old");
    resume.countDown();
    awaitOrFail("the new instance is stopped", () -> stopped.equals(List.of("new")));
    assertServes(slot, "old");
  }

  private static void assertServes(Slot<String> slot, String name) {
    assertThat(slot.state()).isEqualTo(SlotState.SERVING);
    assertThat(slot.chosen()).isEqualTo(name);
    try (Lease<String> lease = slot.acquire()) {
      assertThat(lease.instance()).isEqualTo(name);
      assertThat(lease.isRevoked()).isFalse();
    }
  }

  private void step(String name) {
    Runnable action = steps.remove(name);
    if (action != null) {
      action.run();
    }
  }

  private Slot<String> open(Duration timeout) {
    return Slot.open("test", Plugin.class, plugins, "old", timeout, new Lifecycle<>() {
      private int catchUps;

      @Override
      public String start(Plugin plugin) {
        catchUps = 0;
        step("start");
        return plugin.name();
      }

      @Override
      public void catchUp(String from, String to, Progress progress) {
        step(catchUps++ == 0 ? "bulk" : "rest");
      }

      @Override
      public void switchOver(String from, String to) {
        step("switch");
      }

      @Override
      public void stop(String instance) {
        stopped.add(instance);
      }
    });
  }
}
