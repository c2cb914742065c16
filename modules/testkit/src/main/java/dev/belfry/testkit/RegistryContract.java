package dev.belfry.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Settings;
import dev.belfry.spi.queue.ByteQueue;
import dev.belfry.spi.registry.Registry;
import dev.belfry.spi.registry.RegistryPlugin;
import dev.belfry.testkit.ModelRoster.Listener;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/**
 * What every registry plugin must do. Extend it, and name the plugin. An instance serves one test
 * at a time, and a breach is an {@link AssertionError}.
 */
public abstract class RegistryContract {
  private static final List<String> CHANNELS = List.of("a", "a.b", "a.c", "b");

  private final ModelRoster roster = new ModelRoster();
  private final List<Listener> listeners = new ArrayList<>();

  /** Where each listener's first unread notification lies, if it has one. */
  private final Map<Listener, Long> firstUnread = new HashMap<>();

  /** For subclasses. */
  protected RegistryContract() {}

  /** The plugin under test. */
  protected abstract RegistryPlugin plugin();

  /** N5, N13, N16 and N17, for names and for prefixes. */
  @Test
  void wakesTheWholeAudienceAndAdvancesNoneOfItPastAnEntry() {
    Registry registry = plugin().create(Settings.defaults());
    Random random = new Random(11);
    for (int step = 0; step < 5000; step++) {
      long databaseId = random.nextInt(2);
      String channel = CHANNELS.get(random.nextInt(CHANNELS.size()));
      int choice = random.nextInt(10);
      if (listeners.size() < 12) {
        boolean prefix = random.nextInt(3) == 0;
        listen(
            registry,
            new Listener(
                databaseId,
                prefix ? channel.substring(0, random.nextInt(channel.length() + 1)) : channel,
                prefix));
      } else if (choice == 0) {
        Listener leaving = listeners.remove(random.nextInt(listeners.size()));
        registry.remove(leaving);
        firstUnread.remove(leaving);
        roster.leave(leaving);
      } else if (choice < 5) {
        read(registry, listeners.get(random.nextInt(listeners.size())));
      } else {
        commit(registry, databaseId, channel, 1 + random.nextInt(3000));
      }
      firstUnread.forEach((listener, offset) -> {
        assertThat(listener.woken).isTrue();
        assertThat(roster.holds(listener)).isTrue();
        assertThat(listener.pos).isBetween(listener.donePos, offset);
      });
    }
  }

  /** N18 and H5. */
  @Test
  void idleListenersThatReadWhenWokenHoldOnlyAFewPages() {
    Registry registry = plugin().create(Settings.defaults());
    for (int i = 0; i < 6; i++) {
      listen(registry, new Listener(i % 2, "silent", i % 3 == 0));
    }
    for (int i = 0; i < 1000; i++) {
      commit(registry, 0, "busy", 1000);
      while (listeners.stream().anyMatch(listener -> listener.woken)) {
        listeners.stream()
            .filter(listener -> listener.woken)
            .forEach(woken -> read(registry, woken));
      }
      assertThat(roster.head()
              - roster.slowest().map(slowest -> slowest.donePos).orElse(roster.head()))
          .isLessThan(6L * ByteQueue.PAGE_BYTES);
    }
  }

  private void listen(Registry registry, Listener listener) {
    listeners.add(listener);
    registry.add(listener);
    listener.on = true;
    roster.join(listener);
    registry.caughtUp(roster, listener);
  }

  private void commit(Registry registry, long databaseId, String channel, int length) {
    for (Listener listener : listeners) {
      if (listener.databaseId() == databaseId && hears(listener, channel)) {
        firstUnread.putIfAbsent(listener, roster.head());
      }
    }
    roster.append(length);
    registry.committed(roster, databaseId, List.of(channel));
    moveTail(registry);
  }

  private void read(Registry registry, Listener listener) {
    if (roster.holds(listener)) {
      Long unread = firstUnread.remove(listener);
      assertThat(unread == null || unread < listener.dueEnd).isTrue();
      roster.read(listener);
      registry.caughtUp(roster, listener);
      moveTail(registry);
    }
    listener.woken &= roster.holds(listener);
  }

  private void moveTail(Registry registry) {
    roster.slowest().ifPresent(slowest -> registry.tailRecomputed(roster, slowest));
  }

  private static boolean hears(Listener listener, String channel) {
    return listener.isPrefix()
        ? channel.startsWith(listener.channel())
        : channel.equals(listener.channel());
  }
}
