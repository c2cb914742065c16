package dev.belfry.notify;

import dev.belfry.api.BelfryException;
import dev.belfry.api.ChannelPattern;
import dev.belfry.api.SqlState;
import dev.belfry.notify.roster.SwitchedInterest;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One session's interests: the committed ones, which are on, and those that a prepared commit will
 * switch on (N7). It keeps the registry in step. Changes are made under the publish lock; the
 * session's reader looks channels up without it.
 */
final class ChannelSet {
  static final int MAX_CHANNELS = 1_000_000;

  /** Starts the key of a pattern, as it can no channel's name. The prefix follows. */
  private static final String PATTERN = "\0";

  private final Inbox owner;

  /**
   * Immutable until it has had two entries at once, which keeps a listener of one channel small.
   */
  private volatile Map<String, SwitchedInterest> interests = Map.of();

  /** The LISTENs of each prepared commit. There is more than one only if commits are pipelined. */
  private @Nullable List<List<SwitchedInterest>> pinned;

  /** Whether an entry was kept, though off, because some prepared commit might want it. */
  private boolean hasLeftovers;

  private int size;

  /** A bit for each length that a prefix of this session has had. */
  private volatile long prefixLengths;

  /** Made at first use, to keep a plain listener small. */
  private volatile @Nullable Replays replays;

  ChannelSet(Inbox owner) {
    this.owner = owner;
  }

  @Nullable
  SwitchedInterest find(String channel) {
    return interests.get(channel);
  }

  static String keyOf(ChannelPattern pattern) {
    return PATTERN + pattern.prefix();
  }

  /**
   * Whether a pattern has the entry at this offset delivered, and it was never left to a replay.
   */
  boolean patternCovers(String channel, long offset, boolean retained) {
    long lengths = prefixLengths;
    Replays made = replays;
    if (lengths == 0 || (retained && made != null && made.covers(channel, offset))) {
      return false;
    }
    for (;
        lengths != 0 && Long.numberOfTrailingZeros(lengths) <= channel.length();
        lengths &= lengths - 1) {
      SwitchedInterest interest =
          interests.get(PATTERN + channel.substring(0, Long.numberOfTrailingZeros(lengths)));
      if (interest != null && interest.covers(offset)) {
        return true;
      }
    }
    return false;
  }

  /** The channels that are heard from a position, if any ever was. */
  @Nullable
  Replays replays() {
    return replays;
  }

  private boolean isReplaying(String channel) {
    Replays made = replays;
    return made != null && made.channels().contains(channel);
  }

  void startReplay(String channel, Replay replay) {
    Replays made = replays;
    if (made == null) {
      made = new Replays(owner);
      replays = made;
    }
    made.start(channel, replay);
  }

  void stopReplays(Predicate<String> channels, long head) {
    Replays made = replays;
    if (made != null) {
      made.stop(channels, head);
    }
  }

  /** Every interest, on or off. */
  Collection<SwitchedInterest> all() {
    return interests.values();
  }

  /** The keys of every interest, on or off. */
  Set<String> names() {
    return interests.keySet();
  }

  /** The committed channels and patterns, sorted. */
  List<String> committed() {
    Replays made = replays;
    Stream<String> queued = all().stream()
        .filter(SwitchedInterest::isOn)
        .map(each -> each.isPrefix()
            ? ChannelPattern.startingWith(each.channel()).toString()
            : each.channel());
    return Stream.concat(queued, made == null ? Stream.empty() : made.channels().stream())
        .sorted()
        .toList();
  }

  /** How many are on or being replayed. */
  int size() {
    Replays made = replays;
    return made == null ? size : size + made.channels().size();
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Under the publish lock.
  SwitchedInterest findOrAdd(String channel, RunningRegistry registry) {
    SwitchedInterest interest = interests.get(channel);
    if (interest == null) {
      if (interests.size() >= MAX_CHANNELS) {
        throw new BelfryException(
            SqlState.LIMIT_EXCEEDED,
            "cannot listen on \"%s\": a session may have %d channels. Use another session."
                .formatted(channel.replace(PATTERN, ""), MAX_CHANNELS));
      }
      if (channel.startsWith(PATTERN)) {
        interest = SwitchedInterest.ofPrefix(owner, channel.substring(PATTERN.length()));
        prefixLengths |= 1L << interest.channel().length();
      } else {
        interest = new SwitchedInterest(owner, channel);
      }
      registry.add(interest);
      put(channel, interest);
    }
    return interest;
  }

  private void put(String key, SwitchedInterest interest) {
    if (interests instanceof ConcurrentHashMap) {
      interests.put(key, interest);
    } else if (interests.isEmpty()) {
      interests = Map.of(key, interest);
    } else {
      Map<String, SwitchedInterest> several = new ConcurrentHashMap<>(2);
      several.putAll(interests);
      several.put(key, interest);
      interests = several;
    }
  }

  private void remove(String key) {
    if (interests instanceof ConcurrentHashMap) {
      interests.remove(key);
    } else if (interests.containsKey(key)) {
      interests = Map.of();
    }
  }

  void switchOn(SwitchedInterest interest, long head) {
    if (!interest.isOn() && (interest.isPrefix() || !isReplaying(interest.channel()))) {
      interest.switchOn(head);
      size++;
    }
  }

  void switchOff(String channel, RunningRegistry registry) {
    SwitchedInterest interest = interests.get(channel);
    if (interest != null && interest.isOn()) {
      interest.switchOff();
      size--;
      removeIfUnwanted(interest, registry);
    }
  }

  /** Keeps the interests of a prepared commit from being removed. */
  void pin(List<SwitchedInterest> staged) {
    if (pinned == null) {
      pinned = new ArrayList<>(1);
    }
    pinned.add(staged);
  }

  @SuppressWarnings("ReferenceEquality") // Two commits may have equal lists.
  void unpin(List<SwitchedInterest> staged, RunningRegistry registry) {
    if (pinned == null || !pinned.removeIf(list -> list == staged)) {
      return;
    }
    Collection<SwitchedInterest> suspects = staged;
    if (pinned.isEmpty()) {
      pinned = null;
      suspects = hasLeftovers ? all() : staged;
      hasLeftovers = false;
    }
    for (SwitchedInterest interest : suspects) {
      if (!interest.isOn()) {
        discard(interest, registry, pinned != null);
      }
    }
  }

  /** Removes every interest, those of prepared commits too. */
  void clear(RunningRegistry registry) {
    for (SwitchedInterest interest : all()) {
      interest.switchOff();
      discard(interest, registry, false);
    }
    stopReplays(channel -> true, 0);
    pinned = null;
    size = 0;
  }

  /** The commit that is being published is one of the pinned, and does not want this interest. */
  private void removeIfUnwanted(SwitchedInterest interest, RunningRegistry registry) {
    discard(interest, registry, pinned != null && pinned.size() > 1);
  }

  private void discard(SwitchedInterest interest, RunningRegistry registry, boolean mayBeWanted) {
    if (mayBeWanted) {
      hasLeftovers = true;
    } else {
      remove(interest.isPrefix() ? PATTERN + interest.channel() : interest.channel());
      registry.remove(interest);
    }
  }
}
