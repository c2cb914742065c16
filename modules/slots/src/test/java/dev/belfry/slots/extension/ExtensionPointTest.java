package dev.belfry.slots.extension;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.belfry.slots.extension.ExtensionStatus.State;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Extensions are words here, and what they make together is their list. */
class ExtensionPointTest {
  private static final Duration LONG = Duration.ofMinutes(1);

  private final CountDownLatch changes = new CountDownLatch(2);

  private ExtensionPoint<String, List<String>> point(Duration drainLimit) {
    return new ExtensionPoint<>(
        "word", List.of(), ExtensionPointTest::with, drainLimit, changes::countDown);
  }

  /** A word clashes with one of the same first letter, and "a>b" needs "b". */
  private static List<String> with(List<String> words, String word, LeaseCount leases) {
    if (words.stream().anyMatch(other -> other.charAt(0) == word.charAt(0))) {
      throw new IllegalArgumentException(word + " clashes");
    }
    if (word.contains(">") && !words.contains(word.substring(2))) {
      throw new NoClassDefFoundError(word.substring(2));
    }
    return Stream.concat(words.stream(), Stream.of(word)).toList();
  }

  @Test
  void newcomerThatClashesIsRefusedUntilTheOtherHasLeft() {
    var point = point(LONG);
    point.add("first", "ant");
    point.add("second", "ape");
    assertThat(point.statuses())
        .extracting(ExtensionStatus::name, ExtensionStatus::state, ExtensionStatus::reason)
        .containsExactly(
            tuple("first", State.SERVING, ""), tuple("second", State.REFUSED, "ape clashes"));
    point.add("first", "asp");
    assertThat(point.current().combined())
        .as("a new version keeps its name's place")
        .containsExactly("asp");
    point.remove("asp");
    point.remove("ant");
    assertThat(point.current().combined()).containsExactly("ape");
  }

  @Test
  void refusedVersionLeavesTheEarlierOneServing() {
    var point = point(LONG);
    point.add("name", "ant");
    point.add("name", "b>missing");
    assertThat(point.current().combined()).containsExactly("ant");
    assertThat(point.statuses().get(0).reason()).contains("NoClassDefFoundError: missing");
  }

  @Test
  void extensionMayNeedOneThatCameLater() {
    var point = point(LONG);
    point.add("needy", "a>b");
    point.add("needed", "b");
    assertThat(point.current().combined()).containsExactly("b", "a>b");
  }

  @Test
  void departureWaitsForLeasesAndGrantsNoMore() throws Exception {
    var point = point(LONG);
    point.add("name", "ant");
    Edition<List<String>> leased = point.lease();
    CompletableFuture<Void> departure = CompletableFuture.runAsync(() -> point.remove("ant"));
    changes.await();
    while (LeaseCount.tryAcquireAll(leased.leases())) { // until it has been retired
      LeaseCount.releaseAll(leased.leases());
    }
    assertThat(point.lease().combined()).isEmpty();
    assertThat(departure).isNotDone();
    LeaseCount.releaseAll(leased.leases());
    departure.get();
  }

  @Test
  void departureGivesUpOnALeaseThatNeverEnds() {
    var point = point(Duration.ofMillis(1));
    point.add("name", "ant");
    Edition<List<String>> leased = point.lease();
    point.remove("ant");
    assertThat(LeaseCount.tryAcquireAll(leased.leases())).isFalse();
  }

  @Test
  void callerWaitsOnlyForANameThatHasJustBeenVacated() throws Exception {
    var point = point(LONG);
    point.add("name", "ant");
    assertThat(point.awaitLaterThan(point.current().number(), LONG)).isFalse();
    point.remove("ant");
    long without = point.current().number();
    CompletableFuture<Void> update = CompletableFuture.runAsync(() -> point.add("name", "asp"));
    assertThat(point.awaitLaterThan(without, LONG)).isTrue();
    update.get();
    point.remove("asp");
    assertThat(point.awaitLaterThan(point.current().number(), Duration.ofMillis(1)))
        .isFalse();
  }
}
