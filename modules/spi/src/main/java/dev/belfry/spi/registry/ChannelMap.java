package dev.belfry.spi.registry;

import dev.belfry.api.Notification;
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

  /** How many interests have a prefix of each length. A name is looked up once for each in use. */
  private final int[] prefixesOfLength = new int[Notification.MAX_CHANNEL_BYTES + 1];

  private int prefixes;

  /** Adds an interest, whether it is on or off. */
  void add(Interest interest) {
    Key key = new Key().set(interest);
    Node node = new Node(interest);
    nodes.put(interest, node);
    Node next = audiences.put(key, node);
    if (next != null) {
      node.next = next;
      next.previous = node;
    }
    count(interest, 1);
  }

  /** Removes an interest, if it is there. */
  void remove(Interest interest) {
    Node node = nodes.remove(interest);
    if (node == null) {
      return;
    }
    count(interest, -1);
    probe.set(interest);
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
      String channel = channels.get(i);
      wake(roster, probe.setName(databaseId, channel));
      for (int length = 0; prefixes > 0 && length <= channel.length(); length++) {
        if (prefixesOfLength[length] > 0) {
          wake(roster, probe.setPrefix(databaseId, channel, length));
        }
      }
    }
  }

  private void wake(Roster roster, Key key) {
    for (Node node = audiences.get(key); node != null; node = node.next) {
      roster.wakeIfOn(node.interest);
    }
  }

  private void count(Interest interest, int change) {
    if (interest.isPrefix()) {
      prefixesOfLength[interest.channel().length()] += change;
      prefixes += change;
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
    private static final int WHOLE_NAME = -1;

    private long databaseId;
    private String text = "";

    /** How much of the text is the prefix, so that a probe needs no substring. */
    private int prefixLength;

    Key set(Interest interest) {
      String channel = interest.channel();
      return setPrefix(
          interest.subscriber().databaseId(),
          channel,
          interest.isPrefix() ? channel.length() : WHOLE_NAME);
    }

    Key setName(long databaseId, String channel) {
      return setPrefix(databaseId, channel, WHOLE_NAME);
    }

    Key setPrefix(long databaseId, String text, int prefixLength) {
      this.databaseId = databaseId;
      this.text = text;
      this.prefixLength = prefixLength;
      return this;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key that
          && databaseId == that.databaseId
          && prefixLength == that.prefixLength
          && (prefixLength == WHOLE_NAME
              ? text.equals(that.text)
              : text.regionMatches(0, that.text, 0, prefixLength));
    }

    @Override
    public int hashCode() {
      int hash = prefixLength == WHOLE_NAME ? text.hashCode() : 1;
      for (int i = 0; i < prefixLength; i++) {
        hash = 31 * hash + text.charAt(i);
      }
      return 31 * hash + Long.hashCode(databaseId);
    }

    @Override
    public int compareTo(Key that) {
      int order = databaseId != that.databaseId
          ? Long.compare(databaseId, that.databaseId)
          : Integer.compare(prefixLength, that.prefixLength);
      for (int i = 0; order == 0 && i < prefixLength; i++) {
        order = Character.compare(text.charAt(i), that.text.charAt(i));
      }
      return order == 0 && prefixLength == WHOLE_NAME ? text.compareTo(that.text) : order;
    }
  }
}
