package dev.belfry.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Settings;
import dev.belfry.spi.queue.ByteQueue;
import dev.belfry.spi.registry.Registry;
import dev.belfry.spi.registry.RegistryPlugin;
import dev.belfry.spi.roster.Place;
import dev.belfry.spi.roster.Positions;
import dev.belfry.spi.roster.SwitchedInterest;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/**
 * What every registry plugin must do. Extend it, and name the plugin. An instance serves one test
 * at a time, and a breach is an {@link AssertionError}.
 */
public abstract class RegistryContract {
  private static final List<String> CHANNELS = List.of("a", "a.b", "a.c", "b");

  private final Positions roster = new Positions();
  private final List<Member> members = new ArrayList<>();

  /** For subclasses. */
  protected RegistryContract() {}

  /** The plugin under test. */
  protected abstract RegistryPlugin plugin();

  /** N5, N13, N16 and N17, for names and for prefixes. */
  @Test
  void wakesTheWholeAudienceOnceAndAdvancesNoneOfItPastAnEntry() {
    Registry registry = plugin().create(Settings.defaults());
    Random random = new Random(11);
    for (int step = 0; step < 5000; step++) {
      long databaseId = random.nextInt(2);
      String channel = CHANNELS.get(random.nextInt(CHANNELS.size()));
      int choice = random.nextInt(10);
      if (members.size() < 12) {
        boolean prefix = random.nextInt(3) == 0;
        listen(
            registry,
            new Member(
                databaseId,
                prefix ? channel.substring(0, random.nextInt(channel.length() + 1)) : channel,
                prefix));
      } else if (choice == 0) {
        Member leaving = members.remove(random.nextInt(members.size()));
        registry.remove(leaving.interest);
        roster.leave(leaving);
      } else if (choice < 5) {
        read(registry, members.get(random.nextInt(members.size())));
      } else {
        commit(registry, databaseId, channel, 1 + random.nextInt(3000));
      }
      for (Member member : members) {
        assertThat(member.signals).isLessThanOrEqualTo(1);
        if (member.firstUnread != Long.MAX_VALUE) {
          assertThat(member.signals).isOne();
          assertThat(member.isPositioned()).isTrue();
          assertThat(member.pos()).isBetween(member.donePos(), member.firstUnread);
        }
      }
    }
  }

  /** N18 and H5. */
  @Test
  void idleListenersThatReadWhenWokenHoldOnlyAFewPages() {
    Registry registry = plugin().create(Settings.defaults());
    for (int i = 0; i < 6; i++) {
      listen(registry, new Member(i % 2, "silent", i % 3 == 0));
    }
    for (int i = 0; i < 1000; i++) {
      commit(registry, 0, "busy", 1000);
      while (members.stream().anyMatch(member -> member.signals > 0)) {
        members.stream().filter(member -> member.signals > 0).forEach(m -> read(registry, m));
      }
      assertThat(roster.head() - roster.tail()).isLessThan(6L * ByteQueue.PAGE_BYTES);
    }
  }

  private void listen(Registry registry, Member member) {
    members.add(member);
    registry.add(member.interest);
    member.interest.switchOn(roster.head());
    roster.join(member);
    registry.caughtUp(roster, member);
  }

  private void commit(Registry registry, long databaseId, String channel, int length) {
    for (Member member : members) {
      if (member.databaseId() == databaseId && member.hears(channel)) {
        member.firstUnread = Math.min(member.firstUnread, roster.head());
      }
    }
    roster.append(length);
    registry.committed(roster, databaseId, List.of(channel));
    moveTailAndSignal(registry);
  }

  private void read(Registry registry, Member member) {
    member.signals = 0;
    if (member.isPositioned()) {
      long stop = roster.beginRead(member);
      assertThat(member.firstUnread == Long.MAX_VALUE || member.firstUnread < stop)
          .isTrue();
      member.firstUnread = Long.MAX_VALUE;
      roster.finishRead(member, stop, stop);
      registry.caughtUp(roster, member);
      moveTailAndSignal(registry);
    }
  }

  private void moveTailAndSignal(Registry registry) {
    Place slowest = roster.recomputeTail();
    if (slowest != null) {
      registry.tailRecomputed(roster, slowest);
    }
    Place.signalAll(roster.takeSignals());
  }

  private static final class Member extends Place {
    final SwitchedInterest interest;
    long firstUnread = Long.MAX_VALUE;
    int signals;

    Member(long databaseId, String channel, boolean prefix) {
      super(databaseId);
      interest =
          prefix ? SwitchedInterest.ofPrefix(this, channel) : new SwitchedInterest(this, channel);
    }

    boolean hears(String channel) {
      return interest.isPrefix()
          ? channel.startsWith(interest.channel())
          : channel.equals(interest.channel());
    }

    @Override
    protected void signal(boolean hasEntries) {
      signals++;
    }
  }
}
