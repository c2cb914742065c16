package dev.belfry.engine.retain;

import dev.belfry.notify.PreparedNotify;
import dev.belfry.storage.commit.Participant;

/** A transaction's notifications, as a part of its commit. */
public record NotifyParticipant(PreparedNotify notifications) implements Participant {
  @Override
  public int bytes() {
    return notifications.bytes();
  }

  @Override
  public void abort() {
    notifications.abort();
  }
}
