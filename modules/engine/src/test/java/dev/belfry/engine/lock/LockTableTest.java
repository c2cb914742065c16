package dev.belfry.engine.lock;

import static dev.belfry.engine.lock.LockMode.EXCLUSIVE;
import static dev.belfry.engine.lock.LockMode.SHARED;
import static dev.belfry.testkit.support.Latches.awaitOrFail;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LockTableTest {
  private static final LockKey X = LockKey.ofName(1, "x");
  private static final LockKey Y = LockKey.ofName(1, "y");
  private static final LockKey Z = LockKey.ofName(1, "z");

  private final LockTable table = new LockTable();
  private final LockOwner a = new LockOwner(1);
  private final LockOwner b = new LockOwner(2);
  private final LockOwner c = new LockOwner(3);

  @Test
  void waitingExclusiveRequestIsNotStarvedByLaterSharedOnes() throws Exception {
    acquire(a, X, SHARED);
    Future<?> exclusive = queue(b, X, EXCLUSIVE);
    assertThat(table.tryAcquire(c, X, SHARED)).isFalse();
    assertThat(table.tryAcquire(a, X, EXCLUSIVE)).as("an upgrade goes first").isTrue();
    table.releaseTo(a, 0);
    exclusive.get(30, SECONDS);
  }

  @Test
  void twoUpgradesDeadlock() throws Exception {
    acquire(a, X, SHARED);
    acquire(b, X, SHARED);
    Future<?> first = queue(a, X, EXCLUSIVE);
    assertThatThrownBy(() -> acquire(b, X, EXCLUSIVE)).hasMessageContaining("deadlock");
    table.releaseTo(b, 0);
    first.get(30, SECONDS);
    table.releaseTo(a, 1);
    assertThat(table.tryAcquire(b, X, SHARED))
        .as("after the upgrade is given back")
        .isTrue();
  }

  @Test
  void cycleOfThreeIsNamedInOrder() throws Exception {
    acquire(a, X, EXCLUSIVE);
    acquire(b, Y, EXCLUSIVE);
    acquire(c, Z, EXCLUSIVE);
    Future<?> first = queue(a, Y, EXCLUSIVE);
    Future<?> second = queue(b, Z, EXCLUSIVE);
    assertThatThrownBy(() -> acquire(c, X, EXCLUSIVE))
        .hasMessageContaining(
            "session 3 waits for session 1 waits for session 2 waits for session 3");
    table.releaseTo(c, 0);
    second.get(30, SECONDS);
    table.releaseTo(b, 0);
    first.get(30, SECONDS);
  }

  @Test
  void cycleThatOnlyTheQueuesOrderClosesIsNoDeadlock() throws Exception {
    acquire(a, Y, EXCLUSIVE);
    acquire(b, X, SHARED);
    Future<?> row = queue(b, Y, EXCLUSIVE);
    Future<?> definition = queue(c, X, EXCLUSIVE);
    acquire(a, X, SHARED);
    assertThat(table.blockingSessions(c)).containsExactlyInAnyOrder(1, 2);
    table.releaseTo(a, 0);
    row.get(30, SECONDS);
    table.releaseTo(b, 0);
    definition.get(30, SECONDS);
  }

  @Test
  void cycleThatAnotherWaitersPlaceClosesLetsThatOneGoFirst() throws Exception {
    acquire(a, Y, EXCLUSIVE);
    acquire(b, X, SHARED);
    Future<?> definition = queue(c, X, EXCLUSIVE);
    Future<?> behindIt = queue(a, X, SHARED);

    Future<?> row = queue(b, Y, EXCLUSIVE);

    behindIt.get(30, SECONDS);
    table.releaseTo(a, 0);
    row.get(30, SECONDS);
    table.releaseTo(b, 0);
    definition.get(30, SECONDS);
  }

  @Test
  void attemptThatWillNotWaitIsNotSearchedForADeadlock() throws Exception {
    acquire(a, X, EXCLUSIVE);
    acquire(b, Y, EXCLUSIVE);
    Future<?> first = queue(a, Y, EXCLUSIVE);
    LockWaitLimit none = (waited, target) -> {
      throw new IllegalStateException("no time");
    };

    assertThatThrownBy(() -> table.acquire(b, X, EXCLUSIVE, none, () -> "a lock"))
        .hasMessage("no time");
    table.releaseTo(b, 0);
    first.get(30, SECONDS);
  }

  /** A search that read the queue would take hours over this. */
  @Test
  void crowdBehindOneRowIsQueuedAndServedInOrder() {
    Lock row = new Lock(Y);
    row.grant(new LockRequest(a, row, EXCLUSIVE));
    List<LockOwner> crowd =
        IntStream.range(10, 200_000).mapToObj(LockOwner::new).toList();
    for (LockOwner waiter : crowd) {
      row.enqueue(new LockRequest(waiter, row, EXCLUSIVE));
      assertThat(WaitCycles.through(waiter).isEmpty()).isTrue();
    }
    Lock last = new Lock(Z);
    last.grant(new LockRequest(crowd.get(crowd.size() - 1), last, EXCLUSIVE));
    last.enqueue(new LockRequest(a, last, EXCLUSIVE));
    assertThat(WaitCycles.through(a)).containsExactly(a, crowd.get(crowd.size() - 1));

    LockOwner holder = a;
    for (LockOwner next : crowd) {
      row.release(row.heldBy(holder));
      assertThat(next.waiting).isNull();
      holder = next;
    }
  }

  private void acquire(LockOwner owner, LockKey key, LockMode mode) {
    table.acquire(owner, key, mode, (waited, target) -> Long.MAX_VALUE, () -> "a lock");
  }

  private Future<?> queue(LockOwner owner, LockKey key, LockMode mode) {
    Future<?> granted =
        CompletableFuture.runAsync(() -> acquire(owner, key, mode), job -> new Thread(job).start());
    awaitOrFail("a wait", () -> !table.blockingSessions(owner).isEmpty());
    return granted;
  }
}
