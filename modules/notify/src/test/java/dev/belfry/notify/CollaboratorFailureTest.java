package dev.belfry.notify;

import static dev.belfry.notify.Rig.assertFails;
import static dev.belfry.notify.Rig.heard;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.anyInt;
import static org.mockito.ArgumentMatchers.anyLong;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Reservation;
import dev.belfry.api.SqlState;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What the engine lends to this module fails, and only its own session suffers. */
class CollaboratorFailureTest {
  private final Rig rig = new Rig("paged", "channel");
  private final NotifySession bystander = rig.session(1, "c");

  @AfterEach
  void othersGoOn() {
    try (rig) {
      rig.send("c", "last");
      assertThat(heard(bystander)).endsWith("last");
    }
  }

  @Test
  void replayThatCannotBeReadEndsItsListenerWithTheCause() {
    Replay replay = mock();
    when(replay.fetch(anyInt(), any()))
        .thenThrow(new BelfryException(SqlState.DATA_CORRUPTED, "page 7 is damaged"));
    NotifySession session = rig.session(1);
    rig.commit(session, tx -> tx.listen("kept", replay));
    assertFails(SqlState.DATA_CORRUPTED, "page 7", () -> heard(session));
  }

  @Test
  void notificationThatTheBudgetRefusesLeavesTheEarlierOnesStaged() {
    Reservation memory = mock();
    SessionOwner owner = mock();
    when(owner.reserve(any())).thenReturn(memory);
    doThrow(new BelfryException(SqlState.OUT_OF_MEMORY, "full")).when(memory).resize(anyLong());
    rig.commit(rig.hub.openSession(99, 1, owner), tx -> {
      tx.publish("c", new byte[] {'a'});
      assertFails(SqlState.OUT_OF_MEMORY, "full", () -> tx.publish("c", new byte[100_000]));
    });
    assertThat(heard(bystander)).containsExactly("a");
  }
}
