package dev.belfry.notify;

import dev.belfry.notify.roster.SwitchedInterest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A transaction's LISTEN changes, folded into one final intent per channel (N8). They are set
 * against the session's committed channels only when published, since an earlier commit of the same
 * session may still be on its way. All but the constructor runs under the publish lock.
 */
final class ListenChanges {
  /**
   * One statement, on a channel or a {@linkplain ChannelSet#keyOf pattern}. Neither stands for
   * {@code UNLISTEN *}.
   */
  record Action(
      @Nullable String channel, boolean listen, @Nullable Replay replay) {}

  final Inbox inbox;
  private final Map<String, Boolean> intents = new HashMap<>();
  private final List<SwitchedInterest> staged = new ArrayList<>();
  private final boolean unlistensOthers;
  private final Map<String, Replay> replays = new HashMap<>(0);
  private final Set<String> unlistened = new HashSet<>(0);

  ListenChanges(Inbox inbox, List<Action> actions) {
    this.inbox = inbox;
    boolean all = false;
    for (Action action : actions) {
      String channel = action.channel();
      if (channel == null) {
        all = true;
        intents.clear();
        replays.clear();
      } else if (action.replay() != null) {
        intents.put(channel, false);
        replays.put(channel, action.replay());
      } else if (!action.listen()) {
        intents.put(channel, false);
        replays.remove(channel);
        unlistened.add(channel);
      } else if (!replays.containsKey(channel)) {
        intents.put(channel, true);
      }
    }
    unlistensOthers = all;
  }

  boolean listensToAny() {
    return intents.containsValue(true) || !replays.isEmpty();
  }

  /** Makes sure that each LISTEN has its entries, switched off if they are new. */
  void stage(RunningRegistry registry) {
    inbox.channels.pin(staged);
    intents.forEach((channel, listen) -> {
      if (listen) {
        staged.add(inbox.channels.findOrAdd(channel, registry));
      }
    });
  }

  /** Removes the entries that only this transaction wanted. */
  void unstage(RunningRegistry registry) {
    inbox.channels.unpin(staged, registry);
  }

  /** Flips the entries (N9, N11), and says whether the listener must look at its backlog again. */
  boolean apply(RunningRegistry registry, long head) {
    ChannelSet channels = inbox.channels;
    int before = channels.size();
    for (String channel : unlistensOthers ? channels.names() : intents.keySet()) {
      if (!intents.getOrDefault(channel, false)) {
        channels.switchOff(channel, registry);
      }
    }
    if (unlistensOthers || !unlistened.isEmpty()) {
      channels.stopReplays(channel -> unlistensOthers || unlistened.contains(channel), head);
    }
    boolean anyOff = channels.size() < before;
    replays.forEach(channels::startReplay);
    for (SwitchedInterest interest : staged) {
      channels.switchOn(interest, head);
    }
    unstage(registry);
    return anyOff || !replays.isEmpty();
  }
}
