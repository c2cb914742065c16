package dev.belfry.notify.race;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ExplorerTest {
  @Test
  void reachesEveryOrderThatItsBoundAllows() {
    assertThat(orders(0)).containsExactlyInAnyOrder("aaabbb", "bbbaaa");
    assertThat(orders(1)).hasSize(6);
    assertThat(orders(4)).hasSize(20);
  }

  @Test
  void findsADeadlock() {
    assertThatThrownBy(() -> Explorer.explore(1, race -> {
          Object first = new Object();
          Object second = new Object();
          race.start("a", () -> lockBoth(first, second));
          race.start("b", () -> lockBoth(second, first));
        }))
        .hasMessageContaining("[a, b] would wait for ever");
  }

  private static void lockBoth(Object outer, Object inner) {
    Hooks.lock(outer);
    Hooks.lock(inner);
    Hooks.unlock(inner);
    Hooks.unlock(outer);
  }

  private static Set<String> orders(int preemptions) {
    Set<String> orders = new HashSet<>();
    Explorer.explore(preemptions, race -> {
      StringBuilder order = new StringBuilder();
      for (String name : new String[] {"a", "b"}) {
        race.start(name, () -> {
          for (int i = 0; i < 3; i++) {
            Hooks.access("order", true);
            order.append(name);
          }
        });
      }
      race.atEnd(() -> orders.add(order.toString()));
    });
    return orders;
  }
}
