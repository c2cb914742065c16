package dev.belfry.engine.retain;

import dev.belfry.notify.NotifyHub;
import dev.belfry.notify.PreparedNotify;
import dev.belfry.notify.ReplicatedNotify;
import dev.belfry.storage.commit.Participant;
import java.io.DataOutputStream;
import java.io.IOException;

/** A transaction's notifications, as a part of its commit. */
public record NotifyParticipant(PreparedNotify notifications) implements Participant {
  @Override
  public int bytes() {
    return notifications.bytes();
  }

  /** Reads what the leader's participant has encoded. */
  public static Participant.Decoder decoder(NotifyHub hub) {
    return (encoded, bulk) -> {
      PreparedNotify prepared = ReplicatedNotify.prepare(hub, encoded, bulk);
      return prepared == null ? null : new NotifyParticipant(prepared);
    };
  }

  @Override
  public byte[] encode() {
    return ReplicatedNotify.encode(notifications);
  }

  @Override
  public boolean hasBulk() {
    return ReplicatedNotify.hasBulk(notifications);
  }

  @Override
  public void writeBulk(DataOutputStream out) throws IOException {
    ReplicatedNotify.writeBulk(notifications, out);
  }

  @Override
  public void abort() {
    notifications.abort();
  }
}
