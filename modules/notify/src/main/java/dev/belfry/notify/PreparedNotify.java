package dev.belfry.notify;

import dev.belfry.slots.Lease;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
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
  final @Nullable EventFile spilled;

  private @Nullable Lease<RunningQueue> lease;
  private boolean hasRoom;
  private boolean hasInterests;

  PreparedNotify(
      NotifySession session,
      byte[] entries,
      int length,
      List<String> channels,
      @Nullable ListenChanges changes,
      @Nullable EventFile spilled) {
    this.session = session;
    this.entries = entries;
    this.length = length;
    this.channels = channels;
    this.shares = ChannelTraffic.split(entries, length, channels);
    this.changes = changes;
    this.spilled = spilled;
    int entryCount = 0;
    for (int at = 0; at < length; at += Entries.length(entries, at)) {
      entryCount += EventReference.startsAt(entries, at) ? 0 : 1;
    }
    this.count = entryCount;
  }

  /** Receives the notifications that are retained. An empty origin is none. */
  public interface Keeper {
    void keep(String channel, byte[] origin, byte[] buffer, int payloadOffset, int payloadLength);
  }

  public long databaseId() {
    return session.databaseId;
  }

  public int senderId() {
    return session.id;
  }

  /** The channels that it publishes on. */
  public List<String> channels() {
    return channels;
  }

  /** The size of its notifications. */
  public int bytes() {
    return length;
  }

  void reserve() {
    NotifyHub hub = session.hub;
    try {
      // The registry is only called under the publish lock, which does the work of a lease.
      hub.registrySlot.awaitServing();
      if (changes != null) {
        hasInterests = true;
        hub.dispatcher.stage(changes);
      }
      if (length > 0) {
        Lease<RunningQueue> taken = hub.queueSlot.acquire();
        lease = taken;
        if (spilled != null) {
          hub.space.limitEventFiles(session, channels.get(0));
        }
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

  /**
   * Passes on, in order, the notifications of the retained channels, and marks them as such. Those
   * that {@link StagedNotify#retain} has passed on are left out.
   */
  public void retain(Predicate<String> retained, Keeper keeper) {
    Map<String, Integer> feedEnds = new HashMap<>();
    for (int at = 0; at < length; at += Entries.length(entries, at)) {
      if (Entries.isLastEvent(entries, at)) {
        feedEnds.put(Entries.channel(entries, at), at);
      }
    }
    String channel = "";
    int keptAfter = 0;
    for (int at = 0, previous = -1; at < length; previous = at, at += Entries.length(entries, at)) {
      if (previous < 0 || !Entries.sameChannel(entries, at, previous)) {
        channel = Entries.channel(entries, at);
        keptAfter = retained.test(channel) ? feedEnds.getOrDefault(channel, -1) : length;
      }
      if (at > keptAfter && !Entries.isRetained(entries, at)) {
        keep(channel, entries, at, keeper);
      }
    }
  }

  static void keep(String channel, byte[] buffer, int at, Keeper keeper) {
    Entries.setRetained(buffer, at);
    int payloadAt = Entries.payloadAt(buffer, at);
    int end = at + Entries.length(buffer, at);
    keeper.keep(channel, Entries.origin(buffer, at), buffer, payloadAt, end - payloadAt);
  }

  /** Called outside the publish lock, once the queue has its copy of the entries. */
  void published() {
    session.recycle(entries);
    finish();
  }

  /** Takes back all that preparing did (H9). Does nothing once published or aborted. */
  public void abort() {
    if (hasInterests && changes != null) {
      session.hub.dispatcher.unstage(changes);
    }
    if (hasRoom) {
      giveRoomBack();
    }
    if (lease != null && spilled != null && session.isRemote()) {
      session.hub.dispatcher.eventFiles.discard(spilled); // no stage here will
    }
    finish();
  }

  void giveRoomBack() {
    session.hub.space.takeBack(length);
  }

  private void finish() {
    hasRoom = false;
    hasInterests = false;
    Lease<RunningQueue> held = lease;
    if (held != null) {
      lease = null;
      held.close();
    }
  }
}
