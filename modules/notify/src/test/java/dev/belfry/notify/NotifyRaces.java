package dev.belfry.notify;

import static dev.belfry.notify.Rig.PAGE;
import static dev.belfry.notify.Rig.heard;
import static dev.belfry.notify.Rig.sending;

import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.notify.race.Explorer;
import dev.belfry.notify.race.Race;
import dev.belfry.notify.roster.Positions;
import dev.belfry.spi.registry.Roster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The scenarios of {@link NotifyModelTest}. Each has a listener on "a", and checks N13 throughout.
 */
public final class NotifyRaces {
  private static final Duration FOR_EVER = Duration.ofSeconds(Long.MAX_VALUE);
  private static final String LAG = PAGE.repeat(Roster.LAG_PAGES);
  private static final String OTHER_PAGE = PAGE.replace('x', 'y');

  private static final Map<String, Consumer<NotifyRaces>> SCENARIOS = Map.of(
      "poll", NotifyRaces::h4h6PollerIsWokenEvenDuringAReadThatFindsNothing,
      "again", NotifyRaces::h6PollerGetsWhatIsCommittedDuringItsRead,
      "callback", NotifyRaces::n16CallbackGetsEachOnce,
      "pages", NotifyRaces::h2h3PagesOutlastTheirReader,
      "senders", NotifyRaces::n4h12TwoSendersArriveWhole,
      "listen", NotifyRaces::h1n11ListenCoversExactlyWhatFollows,
      "transaction", NotifyRaces::n6TransactionsEndReleasesWhatItHeldBack,
      "close", NotifyRaces::closingEndsAWait);

  private final Race race;
  private final Rig rig;
  private final NotifySession ear;
  private final List<String> got = new ArrayList<>();
  private long[] positions = new long[4];

  private NotifyRaces(Race race, String queue, String registry) {
    this.race = race;
    rig = new Rig(queue, registry, chore -> race.start("background", chore));
    ear = rig.session(1, "a");
    Inbox inbox = ear.inbox();
    race.afterUnlocking(rig.hub.dispatcher, () -> n13PositionsAreInOrderAndNeverGoBack(inbox));
  }

  /** Explores one scenario, and returns its number of schedules. */
  public static int explore(String scenario, String queue, String registry, int preemptions) {
    return Explorer.explore(
        preemptions,
        race -> SCENARIOS.get(scenario).accept(new NotifyRaces(race, queue, registry)));
  }

  private void h4h6PollerIsWokenEvenDuringAReadThatFindsNothing() {
    race.start("sender", () -> {
      rig.send("other", LAG);
      rig.send("a", "1");
    });
    race.start("poller", () -> pollFor(1));
    expect("1");
  }

  private void h6PollerGetsWhatIsCommittedDuringItsRead() {
    rig.send("a", "1");
    race.start("sender", () -> rig.send("a", "2"));
    race.start("poller", () -> pollFor(2));
    expect("1", "2");
  }

  private void n16CallbackGetsEachOnce() {
    rig.send("a", "1");
    ear.listener().subscribe(task -> race.start("callback", task), n -> got.add(n.payload()));
    race.start("sender", () -> rig.send("a", "2"));
    race.atEnd(() -> check(got.equals(List.of("1", "2")), "the callback got " + got));
  }

  /** The sender's commits move the tail, and make the paged queue spill and reuse frames. */
  private void h2h3PagesOutlastTheirReader() {
    rig.send("a", OTHER_PAGE);
    race.start("sender", () -> {
      rig.send("other", PAGE);
      rig.send("other", LAG);
    });
    race.start("reader", () -> got.addAll(heard(ear)));
    expect(OTHER_PAGE);
  }

  private void n4h12TwoSendersArriveWhole() {
    NotifySession second = rig.session(1);
    race.start("first", () -> rig.send("a", "1", "2"));
    race.start("second", () -> rig.commit(second, sending("a", "3")));
    race.start("poller", () -> pollFor(3));
    race.atEnd(() -> {
      got.addAll(heard(ear));
      check(String.join("", got).matches("123|312"), "heard " + got);
    });
  }

  private void h1n11ListenCoversExactlyWhatFollows() {
    boolean[] listenCameFirst = new boolean[1];
    race.start(
        "sender",
        () -> rig.hub.publish(
            () -> listenCameFirst[0] = ear.inbox().channels.committed().contains("b"),
            List.of(Rig.prepare(rig.sender, sending("b", "1")))));
    race.start("listener", () -> {
      rig.commit(ear, tx -> {
        tx.unlisten("a");
        tx.listen("b");
      });
      got.addAll(heard(ear));
    });
    race.atEnd(() -> {
      got.addAll(heard(ear));
      check(got.equals(listenCameFirst[0] ? List.of("1") : List.of()), "heard " + got);
    });
  }

  private void n6TransactionsEndReleasesWhatItHeldBack() {
    boolean[] ending = new boolean[1];
    ear.transactionStarted();
    race.start("sender", () -> rig.send("a", "1"));
    race.start("poller", () -> {
      pollFor(1);
      check(ending[0], "delivered inside a transaction");
    });
    race.start("transaction", () -> {
      ending[0] = true;
      ear.transactionEnded();
    });
    expect("1");
  }

  private void closingEndsAWait() {
    rig.send("a", OTHER_PAGE);
    race.start("closer", ear::close);
    race.start("poller", () -> {
      try {
        pollFor(2);
        check(false, "heard a notification twice");
      } catch (BelfryException e) {
        check(e.code().equals(SqlState.CLOSED), e.getMessage());
      }
    });
    race.atEnd(() -> check(rig.hub.usage() == 0, "a closed listener holds the tail"));
  }

  private void pollFor(int count) {
    while (got.size() < count) {
      ear.listener().poll(FOR_EVER).forEach(notification -> got.add(notification.payload()));
    }
  }

  private void expect(String... payloads) {
    race.atEnd(() -> {
      check(got.equals(List.of(payloads)), "a notification was lost, repeated or changed");
      check(heard(ear).isEmpty(), "a notification was repeated");
    });
  }

  /** That the tail stays behind {@code donePos} is left to the rig's watch on freed pages. */
  @SuppressWarnings("GuardedBy") // The lock is held, but cannot be resolved from a test.
  private void n13PositionsAreInOrderAndNeverGoBack(Inbox inbox) {
    if (inbox.isPositioned()) {
      long[] now;
      synchronized (rig.hub.dispatcher) {
        Positions roster = rig.hub.dispatcher.roster;
        now = new long[] {roster.tail(), inbox.donePos(), inbox.pos(), roster.head()};
      }
      String[] names = {"the tail", "donePos", "pos", "the head"};
      for (int i = 0; i < now.length; i++) {
        check(now[i] >= positions[i], names[i] + " went back");
      }
      check(now[1] <= now[2] && now[2] <= now[3], "pos is not between donePos and the head");
      positions = now;
    }
  }

  private static void check(boolean holds, String problem) {
    if (!holds) {
      throw new AssertionError(problem);
    }
  }
}
