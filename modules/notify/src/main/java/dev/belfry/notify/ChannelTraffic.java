package dev.belfry.notify;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Counts what is sent on the busiest channels, in a fixed table. Used under the publish lock. A
 * channel can take one of four places, and a newcomer must first wear down the coolest holder, so a
 * stream of one-off names does not push out a busy channel. A count starts when it gets its place.
 */
final class ChannelTraffic {
  static final int PLACES = 2048;

  private static final int WAYS = 4;

  /** Bounds the misses for which a channel that has gone quiet keeps its place. */
  private static final int MAX_HEAT = 64;

  /** One channel's totals. */
  record Count(long databaseId, String channel, long notifications, long bytes) {}

  private static final class Place {
    long databaseId;
    String channel = "";
    long notifications;
    long bytes;
    int heat;
  }

  private final @Nullable Place[] places = new Place[PLACES];

  /** A commit's count and bytes for each of its channels in turn, or null if it has only one. */
  static int @Nullable [] split(byte[] entries, int length, List<String> channels) {
    if (channels.size() < 2) {
      return null;
    }
    int[] shares = new int[2 * channels.size()];
    Map<String, Integer> indexes = new HashMap<>();
    channels.forEach(channel -> indexes.put(channel, 2 * indexes.size()));
    int index = 0;
    for (int at = 0, previous = -1; at < length; previous = at, at += Entries.length(entries, at)) {
      if (EventReference.startsAt(entries, at)) {
        continue;
      }
      if (previous < 0 || !Entries.sameChannel(entries, at, previous)) {
        index = indexes.getOrDefault(Entries.channel(entries, at), 0);
      }
      shares[index]++;
      shares[index + 1] += Entries.length(entries, at);
    }
    return shares;
  }

  void add(PreparedNotify commit) {
    long databaseId = commit.session.databaseId;
    if (commit.spilled != null) {
      commit
          .spilled
          .shares()
          .forEach((name, share) -> add(databaseId, name, share.events, share.bytes));
    }
    int[] shares = commit.shares;
    if (shares == null) {
      add(databaseId, commit.channels.get(0), commit.count, commit.length);
      return;
    }
    for (int i = 0; i < commit.channels.size(); i++) {
      add(databaseId, commit.channels.get(i), shares[2 * i], shares[2 * i + 1]);
    }
  }

  void add(long databaseId, String channel, long notifications, long bytes) {
    Place place = find(databaseId, channel);
    if (place != null) {
      place.notifications += notifications;
      place.bytes += bytes;
      place.heat = (int) Math.min(MAX_HEAT, place.heat + notifications);
    }
  }

  List<Count> counts() {
    List<Count> counts = new ArrayList<>();
    for (Place place : places) {
      if (place != null) {
        counts.add(new Count(place.databaseId, place.channel, place.notifications, place.bytes));
      }
    }
    return counts;
  }

  private @Nullable Place find(long databaseId, String channel) {
    int hash = (channel.hashCode() + 31 * Long.hashCode(databaseId)) * 0x9E3779B9;
    int first = (hash >>> 16) * WAYS % PLACES;
    Place coolest = null;
    for (int i = first; i < first + WAYS; i++) {
      Place place = places[i];
      if (place == null) {
        coolest = new Place();
        places[i] = coolest;
        break;
      }
      if (place.databaseId == databaseId && place.channel.equals(channel)) {
        return place;
      }
      if (coolest == null || place.heat < coolest.heat) {
        coolest = place;
      }
    }
    if (coolest == null || --coolest.heat > 0) {
      return null;
    }
    coolest.databaseId = databaseId;
    coolest.channel = channel;
    coolest.notifications = 0;
    coolest.bytes = 0;
    coolest.heat = 0;
    return coolest;
  }
}
