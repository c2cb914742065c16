package dev.belfry.engine.notify;

import dev.belfry.engine.slot.Lease;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A transaction's notifications and LISTEN changes, with everything that publishing them needs
 * (N10). It is published once or aborted, by any one thread to which it was safely passed.
 */
public final class PreparedNotify {
  final NotifySession session;
  final byte[] entries;
  final int length;
  final int count;
  final List<String> channels;
  final int @Nullable [] shares;
  final @Nullable ListenChanges changes;

  private @Nullable Lease<RunningQueue> lease;
  private boolean hasRoom;
  private boolean hasInterests;

  PreparedNotify(
      NotifySession session,
      byte[] entries,
      int length,
      List<String> channels,
      @Nullable ListenChanges changes) {
    this.session = session;
    this.entries = entries;
    this.length = length;
    this.channels = channels;
    this.shares = ChannelTraffic.split(entries, length, channels);
    this.changes = changes;
    int entryCount = 0;
    for (int at = 0; at < length; at += Entries.length(entries, at)) {
      entryCount++;
    }
    this.count = entryCount;
  }

  /** Takes back all that preparing did (H9). Does nothing once published or aborted. */
  public void abort() {
    if (hasInterests && changes != null) {
      session.hub.board.unstage(changes);
    }
    if (hasRoom) {
      giveRoomBack();
    }
    finish();
  }

  void reserve() {
    NotifyHub hub = session.hub;
    try {
      // The registry is only called under the publish lock, which does the work of a lease.
      hub.registrySlot.awaitServing();
      if (changes != null) {
        hasInterests = true;
        hub.board.stage(changes);
      }
      if (length > 0) {
        Lease<RunningQueue> taken = hub.queueSlot.acquire();
        lease = taken;
        hub.space.promise(session, channels.get(0), length);
        hasRoom = true;
        if (taken.isRevoked()) {
          // The successor may have been given its room before this promise was made.
          throw hub.queueSlot.revoked();
        }
      }
    } catch (RuntimeException | Error e) {
      boolean revoked = lease != null && lease.isRevoked();
      abort();
      if (revoked) {
        throw hub.queueSlot.revoked();
      }
      throw e;
    }
  }

  void giveRoomBack() {
    session.hub.space.takeBack(length);
  }

  /** Ends the lease, outside the publish lock. */
  void finish() {
    hasRoom = false;
    hasInterests = false;
    Lease<RunningQueue> held = lease;
    if (held != null) {
      lease = null;
      held.close();
    }
  }
}
