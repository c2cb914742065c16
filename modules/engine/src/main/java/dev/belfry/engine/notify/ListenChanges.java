package dev.belfry.engine.notify;

import dev.belfry.spi.registry.Interest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A transaction's LISTEN changes, folded into one final intent per channel (N8). They are set
 * against the session's committed channels only when published, since an earlier commit of the same
 * session may still be on its way. All but the constructor runs under the publish lock.
 */
final class ListenChanges {
  /** One statement. No channel stands for {@code UNLISTEN *}. */
  record Action(@Nullable String channel, boolean listen) {}

  final Inbox inbox;
  private final Map<String, Boolean> intents = new HashMap<>();
  private final List<Interest> staged = new ArrayList<>();
  private final boolean unlistensOthers;

  ListenChanges(Inbox inbox, List<Action> actions) {
    this.inbox = inbox;
    boolean all = false;
    for (int i = actions.size() - 1; i >= 0 && !all; i--) {
      Action action = actions.get(i);
      if (action.channel() == null) {
        all = true;
      } else {
        intents.putIfAbsent(action.channel(), action.listen());
      }
    }
    unlistensOthers = all;
  }

  boolean listensToAny() {
    return intents.containsValue(true);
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

  /** Flips the entries (N9, N11), and says whether any was switched off. */
  boolean apply(RunningRegistry registry, long head) {
    ChannelSet channels = inbox.channels;
    int before = channels.size();
    for (String channel : unlistensOthers ? channels.names() : intents.keySet()) {
      if (!intents.getOrDefault(channel, false)) {
        channels.switchOff(channel, registry);
      }
    }
    boolean anyOff = channels.size() < before;
    for (Interest interest : staged) {
      channels.switchOn(interest, head);
    }
    unstage(registry);
    return anyOff;
  }
}
