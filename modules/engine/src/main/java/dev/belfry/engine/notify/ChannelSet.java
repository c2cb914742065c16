package dev.belfry.engine.notify;

import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.spi.registry.Interest;
import dev.belfry.spi.registry.Subscriber;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * One session's interests: the committed ones, which are on, and those that a prepared commit will
 * switch on (N7). It keeps the registry in step. Changes are made under the publish lock; the
 * session's reader looks channels up without it.
 */
final class ChannelSet {
  static final int MAX_CHANNELS = 1_000_000;

  private final Subscriber owner;
  private final Map<String, Interest> interests = new ConcurrentHashMap<>(1);

  /** The LISTENs of each prepared commit. There is more than one only if commits are pipelined. */
  private @Nullable List<List<Interest>> pinned;

  /** Whether an entry was kept, though off, because some prepared commit might want it. */
  private boolean hasLeftovers;

  private int size;

  ChannelSet(Subscriber owner) {
    this.owner = owner;
  }

  @Nullable
  Interest find(String channel) {
    return interests.get(channel);
  }

  /** Every interest, on or off. */
  Collection<Interest> all() {
    return interests.values();
  }

  /** The channels of every interest, on or off. */
  Set<String> names() {
    return interests.keySet();
  }

  /** The committed channels, sorted. */
  List<String> committed() {
    return all().stream().filter(Interest::isOn).map(Interest::channel).sorted().toList();
  }

  /** How many are on. */
  int size() {
    return size;
  }

  Interest findOrAdd(String channel, RunningRegistry registry) {
    Interest interest = interests.get(channel);
    if (interest == null) {
      if (interests.size() >= MAX_CHANNELS) {
        throw new BelfryException(
            SqlState.LIMIT_EXCEEDED,
            "cannot listen on \"%s\": a session may have %d channels. Use another session."
                .formatted(channel, MAX_CHANNELS));
      }
      interest = new Interest(owner, channel);
      registry.add(interest);
      interests.put(channel, interest);
    }
    return interest;
  }

  void switchOn(Interest interest, long head) {
    if (!interest.isOn()) {
      interest.switchOn(head);
      size++;
    }
  }

  void switchOff(String channel, RunningRegistry registry) {
    Interest interest = interests.get(channel);
    if (interest != null && interest.isOn()) {
      interest.switchOff();
      size--;
      removeIfUnwanted(interest, registry);
    }
  }

  /** Keeps the interests of a prepared commit from being removed. */
  void pin(List<Interest> staged) {
    if (pinned == null) {
      pinned = new ArrayList<>(1);
    }
    pinned.add(staged);
  }

  @SuppressWarnings("ReferenceEquality") // Two commits may have equal lists.
  void unpin(List<Interest> staged, RunningRegistry registry) {
    if (pinned == null || !pinned.removeIf(list -> list == staged)) {
      return;
    }
    Collection<Interest> suspects = staged;
    if (pinned.isEmpty()) {
      pinned = null;
      suspects = hasLeftovers ? all() : staged;
      hasLeftovers = false;
    }
    for (Interest interest : suspects) {
      if (!interest.isOn()) {
        discard(interest, registry, pinned != null);
      }
    }
  }

  /** Removes every interest, those of prepared commits too. */
  void clear(RunningRegistry registry) {
    for (Interest interest : all()) {
      interest.switchOff();
      discard(interest, registry, false);
    }
    pinned = null;
    size = 0;
  }

  /** The commit that is being published is one of the pinned, and does not want this interest. */
  private void removeIfUnwanted(Interest interest, RunningRegistry registry) {
    discard(interest, registry, pinned != null && pinned.size() > 1);
  }

  private void discard(Interest interest, RunningRegistry registry, boolean mayBeWanted) {
    if (mayBeWanted) {
      hasLeftovers = true;
    } else {
      interests.remove(interest.channel());
      registry.remove(interest);
    }
  }
}
