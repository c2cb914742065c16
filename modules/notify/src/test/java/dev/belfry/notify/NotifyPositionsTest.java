package dev.belfry.notify;

import static dev.belfry.notify.Rig.heard;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.spi.queue.ByteQueue;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NotifyPositionsTest {
  /** An entry with a channel and a payload of one byte each. */
  private static final long ENTRY = Entries.HEADER_BYTES + 2;

  @Test
  void listenersShowsCommittedChannelsPositionsAndState() {
    try (Rig rig = new Rig("memory", "direct")) {
      NotifySession woken = rig.session(1, "b", "a");
      NotifySession advanced = rig.session(2, "a");
      NotifySession busy = rig.session(1, "a");
      rig.session(1, "a").close();
      Rig.prepare(rig.sender, tx -> tx.listen("staged"));
      busy.transactionStarted();
      rig.send("a", "1");
      assertThat(rig.hub.listeners().rows())
          .containsExactly(
              List.of(woken.id, 1L, "a, b", 0L, 0L, ENTRY, "woken"),
              List.of(advanced.id, 2L, "a", ENTRY, 0L, ENTRY, "idle"),
              List.of(busy.id, 1L, "a", 0L, 0L, ENTRY, "in transaction"));
      rig.hub.registrySlot.use("channel");
      heard(woken);
      assertThat(rig.hub.listeners().rows().get(0))
          .containsExactly(woken.id, 1L, "a, b", ENTRY, ENTRY, 0L, "implicit");
    }
  }

  @Test
  void channelsCountsCommittedListenersByDatabase() {
    try (Rig rig = new Rig("memory", "channel")) {
      rig.session(2, "a");
      rig.session(1, "b", "a");
      rig.commit(rig.session(1, "a", "c"), tx -> tx.unlisten("c"));
      rig.session(1, "a").close();
      Rig.prepare(rig.sender, tx -> tx.listen("staged"));
      assertThat(rig.hub.channels().rows())
          .containsExactly(List.of(1L, "a", 2), List.of(1L, "b", 1), List.of(2L, "a", 1));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @SuppressWarnings("GuardedBy") // The lock is held, but cannot be resolved from a test.
  void n22CrowdThatReadsOrLeavesInTurnMovesTheTailOnceAPage(boolean leaves) {
    try (Rig rig = new Rig("memory", "channel")) {
      List<NotifySession> crowd = new ArrayList<>();
      for (int i = 0; i < 2000; i++) {
        crowd.add(rig.session(1, "c" + i));
        rig.send("c" + i, "1");
      }
      rig.sendPages("other", 5);
      Set<Long> tails = new HashSet<>();
      for (NotifySession session : crowd) {
        if (leaves) {
          session.close();
        } else {
          assertThat(heard(session)).containsExactly("1");
        }
        synchronized (rig.hub.dispatcher) {
          tails.add(rig.hub.dispatcher.roster.tail());
        }
      }
      long head = rig.hub.dispatcher.head();
      assertThat(tails).contains(head).hasSizeBetween(5, (int) ByteQueue.pageOf(head));
    }
  }
}
