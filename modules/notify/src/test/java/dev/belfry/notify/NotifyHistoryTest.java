package dev.belfry.notify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Notification;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Random histories against a model in which each session has a set and a list. */
class NotifyHistoryTest extends OnEveryPair {
  private record Peer(NotifySession session, Set<String> channels, List<Notification> owed) {}

  @Test
  void matchesTheModel() {
    for (int seed = 0; seed < Integer.getInteger("belfry.seeds", 2); seed++) {
      reopen("belfry.queue_size", "64MB", "belfry.memory_queue_size", "64MB");
      Random random = new Random(seed);
      List<Peer> peers = new ArrayList<>();
      for (int step = 0; step < 4000; step++) {
        if (peers.size() < 6) {
          peers.add(new Peer(rig.session(random.nextInt(2)), new HashSet<>(), new ArrayList<>()));
        }
        Peer peer = peers.get(random.nextInt(peers.size()));
        int choice = random.nextInt(200);
        if (choice < 2) {
          peer.session.close();
          peers.remove(peer);
        } else if (choice == 2) {
          rig.hub.queueSlot.use(random.nextBoolean() ? "paged" : "memory");
          rig.hub.registrySlot.use(List.of("channel", "direct", "database").get(random.nextInt(3)));
        } else if (choice < 20) {
          rig.runChores();
        } else if (choice < 70) {
          int max = 1 + random.nextInt(8);
          List<Notification> due = peer.owed.subList(0, Math.min(max, peer.owed.size()));
          assertThat(peer.session.listener().drain(max))
              .as("seed %d step %d", seed, step)
              .isEqualTo(due);
          due.clear();
        } else {
          transact(random, peer, peers);
        }
      }
    }
  }

  private void transact(Random random, Peer peer, List<Peer> peers) {
    StagedNotify tx = peer.session.stage();
    Set<Notification> sent = new LinkedHashSet<>();
    Set<String> channels = new HashSet<>(peer.channels);
    Deque<Runnable> savepoints = new ArrayDeque<>();
    for (int i = random.nextInt(10); i > 0; i--) {
      String channel = "c" + random.nextInt(3);
      switch (random.nextInt(20)) {
        case 0, 1, 2 -> {
          tx.listen(channel);
          channels.add(channel);
        }
        case 3 -> {
          tx.unlisten(channel);
          channels.remove(channel);
        }
        case 4 -> {
          tx.unlistenAll();
          channels.clear();
        }
        case 5, 6 -> {
          StagedNotify.Mark mark = tx.mark();
          List<Notification> sentThen = List.copyOf(sent);
          Set<String> channelsThen = Set.copyOf(channels);
          savepoints.push(() -> {
            tx.rollbackTo(mark);
            sent.retainAll(sentThen);
            channels.clear();
            channels.addAll(channelsThen);
          });
        }
        case 7, 8 -> Optional.ofNullable(savepoints.poll()).ifPresent(Runnable::run);
        default -> {
          Notification n =
              Notification.of(channel, "p".repeat(700 * random.nextInt(4)), peer.session.id);
          tx.publish(channel, n.payloadBytes());
          sent.add(n);
        }
      }
    }
    if (random.nextInt(8) == 0) {
      tx.prepare().abort();
      return;
    }
    rig.publish(tx.prepare());
    peer.channels.clear();
    peer.channels.addAll(channels);
    peer.owed.removeIf(n -> !channels.contains(n.channel()));
    for (Peer other : peers) {
      if (other.session.databaseId == peer.session.databaseId) {
        sent.stream().filter(n -> other.channels.contains(n.channel())).forEach(other.owed::add);
      }
    }
  }
}
