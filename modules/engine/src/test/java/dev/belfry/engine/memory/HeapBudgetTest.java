package dev.belfry.engine.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Reservation;
import dev.belfry.api.SqlState;
import org.junit.jupiter.api.Test;

class HeapBudgetTest {
  private static final long KB = 1 << 10;
  private static final long MB = 1 << 20;

  private final HeapBudget budget = new HeapBudget(100 * MB);
  private final Reservation cache = budget.reserveForCache("a cache", this::evict);

  private void evict(long bytes) {
    cache.shrink(bytes);
  }

  @Test
  void largeHoldersAreRefusedBeforeSmallOnes() {
    budget.reserve("large").grow(80 * MB);
    assertThat(budget.reserve("large").tryGrow(2 * MB)).isFalse();
    assertThat(holdersOf(MB)).isEqualTo(10);
    assertThat(holdersOf(64 * KB)).isEqualTo(160);
    assertThat(budget.reserve("tiny").tryGrow(7 * KB)).isTrue();
  }

  @Test
  void aSessionsReservationsCountTogetherAndEndWithIt() {
    MemoryAccount account = budget.openAccount();
    budget.reserve("large").grow(78 * MB);
    account.reserve("one").grow(MB);
    Reservation late = account.reserve("two");
    late.grow(MB);
    assertThat(account.reserve("three").tryGrow(64 * KB)).isFalse();

    account.close();
    late.close();
    late.grow(MB);
    assertThat(budget.reservedBytes()).isEqualTo(78 * MB);
  }

  @Test
  void cachesShrinkForWorkButNotInVain() {
    cache.grow(60 * MB);
    Reservation sort = budget.reserve("a sort");
    sort.grow(50 * MB);
    assertThat(cache.bytes()).isBetween(29 * MB, 30 * MB);
    assertThat(cache.tryGrow(MB)).isFalse();

    assertThatThrownBy(() -> sort.grow(31 * MB))
        .isInstanceOfSatisfying(
            BelfryException.class, e -> assertThat(e.code()).isEqualTo(SqlState.OUT_OF_MEMORY))
        .hasMessageContainingAll("a sort", "belfry.memory");
    assertThat(cache.bytes()).isGreaterThan(29 * MB);
    assertThat(sort.bytes()).isEqualTo(50 * MB);
  }

  @Test
  void sharedStructuresMayTakeAllAndOverdraftsMore() {
    Reservation queue = budget.reserve("a queue");
    queue.growToLimit(100 * MB);
    assertThatThrownBy(() -> queue.growToLimit(MB)).isInstanceOf(BelfryException.class);
    queue.overdraw(MB);
    assertThat(budget.reservedBytes()).isEqualTo(101 * MB);
  }

  private int holdersOf(long bytes) {
    int holders = 0;
    while (budget.reserve("one of many").tryGrow(bytes)) {
      holders++;
    }
    return holders;
  }
}
