package dev.belfry.notify;

import dev.belfry.notify.Replays.Follower;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Who hears each retained channel from a position. Thread-safe; waking takes no lock. */
final class ReplayIndex {
  private final Map<Long, Set<Follower>> byChannelId = new ConcurrentHashMap<>();

  /** Under the publish lock. */
  void add(Follower follower) {
    byChannelId
        .computeIfAbsent(follower.replay.channelId(), id -> ConcurrentHashMap.newKeySet())
        .add(follower);
  }

  /** Under the publish lock. */
  void remove(Follower follower) {
    byChannelId.computeIfPresent(follower.replay.channelId(), (id, audience) -> {
      audience.remove(follower);
      return audience.isEmpty() ? null : audience;
    });
  }

  void wake(Long channelId) {
    byChannelId.getOrDefault(channelId, Set.of()).forEach(Follower::wake);
  }

  void wakeAll() {
    byChannelId.keySet().forEach(this::wake);
  }
}
