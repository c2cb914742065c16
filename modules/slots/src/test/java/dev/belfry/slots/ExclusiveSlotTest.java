package dev.belfry.slots;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.inOrder;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.spi.Plugin;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.mockito.InOrder;

/** A slot whose instances cannot overlap, under a life cycle that fails. */
class ExclusiveSlotTest {
  private final Plugin first = () -> "trees";
  private final Plugin second = () -> "trees";
  private final Plugins plugins = Plugins.of(first, second, () -> "stranger");
  private final ExclusiveLifecycle<Plugin, Plugin> lifecycle = mock();
  private Slot<Plugin> slot;

  @BeforeEach
  void open() {
    when(lifecycle.owner()).thenReturn("trees");
    when(lifecycle.start(any())).thenAnswer(call -> call.getArgument(0));
    when(lifecycle.pluginOf(any())).thenAnswer(call -> call.getArgument(0));
    when(lifecycle.whyVacant()).thenReturn(new BelfryException(SqlState.IO_ERROR, "no store"));
    slot = Slot.open("index", Plugin.class, plugins, "trees", Duration.ofMillis(20), lifecycle);
  }

  @Test
  void successorStartsAfterAStopThatFailedAndUnderAStraggler() {
    doThrow(new IllegalStateException("stuck")).when(lifecycle).stop(first);
    try (Lease<Plugin> straggler = slot.acquire()) {
      plugins.remove(first);
      assertThat(straggler.isRevoked()).isTrue();
    }
    assertThat(slot.plugin()).contains(second);
    InOrder order = inOrder(lifecycle);
    order.verify(lifecycle).stop(first);
    order.verify(lifecycle).start(second);
  }

  @Test
  void successorThatCannotStartIsBlamedAndNoStrangerTakesOver() {
    when(lifecycle.start(second)).thenThrow(new NoClassDefFoundError("a/Missing"));
    plugins.remove(first);
    assertThat(plugins.failure(second).orElseThrow()).contains("a/Missing");
    assertThatThrownBy(slot::acquire).hasMessage("no store");

    plugins.add(first);
    assertThat(slot.plugin()).contains(first);
  }
}
