package dev.belfry.spi.registry;

import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The shared map from a database and a channel to its listeners (N7), for registries that keep one.
 * Adding and removing take constant time, and waking allocates nothing. For one thread at a time.
 */
final class ChannelMap {
  private final Map<Key, Node> audiences = new HashMap<>();
  private final IdentityHashMap<Interest, Node> nodes = new IdentityHashMap<>();
  private final Key probe = new Key();

  /** Adds an interest, whether it is on or off. */
  void add(Interest interest) {
    Key key = new Key().set(interest.subscriber().databaseId(), interest.channel());
    Node node = new Node(interest);
    nodes.put(interest, node);
    Node next = audiences.put(key, node);
    if (next != null) {
      node.next = next;
      next.previous = node;
    }
  }

  /** Removes an interest, if it is there. */
  void remove(Interest interest) {
    Node node = nodes.remove(interest);
    if (node == null) {
      return;
    }
    probe.set(interest.subscriber().databaseId(), interest.channel());
    if (node.next != null) {
      node.next.previous = node.previous;
    }
    if (node.previous != null) {
      node.previous.next = node.next;
    } else if (node.next != null) {
      audiences.replace(probe, node.next);
    } else {
      audiences.remove(probe);
    }
  }

  /** Wakes those who listen on any of these channels, and looks at nobody else. */
  void wakeAudience(Roster roster, long databaseId, List<String> channels) {
    for (int i = 0; i < channels.size(); i++) {
      Node node = audiences.get(probe.set(databaseId, channels.get(i)));
      for (; node != null; node = node.next) {
        roster.visit(node.interest.subscriber());
        if (node.interest.isOn()) {
          roster.wake(node.interest.subscriber());
        }
      }
    }
  }

  /** One member of a channel's audience. */
  private static final class Node {
    final Interest interest;

    @Nullable
    Node previous;

    @Nullable
    Node next;

    Node(Interest interest) {
      this.interest = interest;
    }
  }

  /** Only the probe is set twice. Comparable, so that names with one hash cost a tree search. */
  private static final class Key implements Comparable<Key> {
    private long databaseId;
    private String channel = "";

    Key set(long databaseId, String channel) {
      this.databaseId = databaseId;
      this.channel = channel;
      return this;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key that
          && databaseId == that.databaseId
          && channel.equals(that.channel);
    }

    @Override
    public int hashCode() {
      return 31 * channel.hashCode() + Long.hashCode(databaseId);
    }

    @Override
    public int compareTo(Key that) {
      int order = Long.compare(databaseId, that.databaseId);
      return order != 0 ? order : channel.compareTo(that.channel);
    }
  }
}
