package dev.belfry.engine;

import static dev.belfry.api.LockStrength.KEY_SHARE;
import static dev.belfry.api.LockStrength.NO_KEY_UPDATE;
import static dev.belfry.api.LockStrength.SHARE;
import static dev.belfry.api.LockStrength.UPDATE;
import static dev.belfry.engine.Fixtures.ACCOUNTS;
import static dev.belfry.engine.Fixtures.CENTS;
import static dev.belfry.engine.Fixtures.CODE;
import static dev.belfry.engine.Fixtures.ID;
import static dev.belfry.engine.Fixtures.account;
import static dev.belfry.engine.Fixtures.assertFails;
import static dev.belfry.engine.Fixtures.plus;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Isolation;
import dev.belfry.api.LockStrength;
import dev.belfry.api.LockWait;
import dev.belfry.api.Row;
import dev.belfry.api.Savepoint;
import dev.belfry.api.SqlState;
import dev.belfry.api.WriteTransaction;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LockStrengthTest extends EngineTestBase {
  private static final Row ONE = account(1);
  private static final Row TWO = account(2);

  @BeforeEach
  void fill() {
    restart("transaction_memory=1MB");
    insert(1, 2);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void eachStrengthAdmitsItsOwnCompanyAndARollbackGivesBackTheWeaker(boolean spilled) {
    try (WriteTransaction tx = begin()) {
      List<Savepoint> before = new ArrayList<>();
      for (LockStrength strength : LockStrength.values()) {
        before.add(tx.savepoint());
        lock(tx, ONE, strength);
        if (spilled) {
          LongStream.range(0, 500).forEach(i -> tx.insert(account(1000L * before.size() + i)));
        }
      }
      assertThat(admitted()).isEmpty();
      before.get(3).rollback();
      assertThat(admitted()).containsExactly(KEY_SHARE);
      before.get(2).rollback();
      assertThat(admitted()).containsExactly(KEY_SHARE, SHARE);
      before.get(1).rollback();
      assertThat(admitted()).containsExactly(KEY_SHARE, SHARE, NO_KEY_UPDATE);
      before.get(0).rollback();
      assertThat(admitted()).containsExactly(LockStrength.values());
    }
  }

  @Test
  void writeLocksAsStronglyAsItChangesKeys() {
    assertThat(admittedAfter(tx -> tx.update(ONE, row -> plus(row, 1)))).containsExactly(KEY_SHARE);
    assertThat(admittedAfter(tx -> tx.upsert(account(1, "c1", 5)))).containsExactly(KEY_SHARE);
    assertThat(admittedAfter(tx -> tx.insertOrLock(ONE, List.of()))).containsExactly(KEY_SHARE);
    assertThat(admittedAfter(tx -> tx.upsert(account(1, "other", 5)))).isEmpty();
    assertThat(admittedAfter(tx -> tx.update(ONE, row -> account(1, null, 100))))
        .isEmpty();
    assertThat(admittedAfter(tx -> tx.update(ONE, row -> account(9, "c1", 100))))
        .isEmpty();
    assertThat(admittedAfter(tx -> tx.delete(ONE))).isEmpty();
  }

  @Test
  void keySharePassesUpdatesThatWaitButNotADeleteThatWaits() throws Exception {
    try (WriteTransaction first = begin();
        WriteTransaction second = begin();
        WriteTransaction third = begin()) {
      first.update(ONE, row -> plus(row, 1));
      Future<?> update = blocked(() -> second.update(ONE, row -> plus(row, 1)));
      assertThat(admitted()).containsExactly(KEY_SHARE);
      Future<Boolean> delete = blocked(() -> third.delete(ONE));
      assertThat(admitted()).isEmpty();
      first.commit();
      resultOf(update);
      second.commit();
      assertThat(resultOf(delete)).isTrue();
    }
  }

  @Test
  void queuedKeyShareIsServedWithTheFirstOfTheUpdatesAheadOfIt() throws Exception {
    try (WriteTransaction holder = begin();
        WriteTransaction first = begin();
        WriteTransaction second = begin();
        WriteTransaction sharer = begin()) {
      lock(holder, ONE, UPDATE);
      Future<?> served = blocked(() -> lock(first, ONE, NO_KEY_UPDATE));
      Future<?> waiting = blocked(() -> lock(second, ONE, NO_KEY_UPDATE));
      Future<?> share = blocked(() -> lock(sharer, ONE, KEY_SHARE));
      holder.commit();
      resultOf(served);
      resultOf(share);
      assertThat(waiting).isNotDone();
      first.commit();
      resultOf(waiting);
    }
  }

  @Test
  void changeOfKeyWaitsForSharersWithoutKeepingThemFromUpdating() throws Exception {
    try (WriteTransaction sharer = begin();
        WriteTransaction mover = begin()) {
      lock(sharer, ONE, KEY_SHARE);
      Future<Optional<Row>> moved =
          blocked(() -> mover.update(ONE, row -> row.toBuilder().set(ID, 7L).build()));
      sharer.update(ONE, row -> plus(row, 5));
      sharer.commit();
      assertThat(resultOf(moved).orElseThrow().get(CENTS)).isEqualTo(105);
    }
  }

  @Test
  void waitBesideAKeyShareIsNoDeadlockEvenOnceADeleteIsAhead() throws Exception {
    try (WriteTransaction sharer = begin();
        WriteTransaction updater = begin();
        WriteTransaction deleter = begin();
        WriteTransaction waiter = begin()) {
      lock(sharer, ONE, KEY_SHARE);
      lock(updater, ONE, NO_KEY_UPDATE);
      lock(waiter, TWO, UPDATE);
      Future<?> delete = blocked(() -> deleter.delete(ONE));
      Future<?> behindIt = blocked(() -> lock(waiter, ONE, NO_KEY_UPDATE));
      Future<?> closing = blocked(() -> lock(sharer, TWO, SHARE));
      updater.commit();
      resultOf(behindIt);
      waiter.commit();
      resultOf(closing);
      sharer.commit();
      resultOf(delete);
    }
  }

  @Test
  void twoSharersThatBothUpdateDeadlock() throws Exception {
    try (WriteTransaction first = begin()) {
      lock(first, ONE, SHARE);
      Future<?> update;
      try (WriteTransaction second = begin()) {
        lock(second, ONE, SHARE);
        update = blocked(() -> first.update(ONE, row -> plus(row, 1)));
        assertFails(SqlState.LOCK_NOT_AVAILABLE, () -> second.lock(ONE, LockWait.NOWAIT));
        assertFails(SqlState.DEADLOCK, () -> second.update(ONE, row -> plus(row, 1)));
      }
      resultOf(update);
    }
  }

  @Test
  void repeatableReadMaySharePastAnUpdateThatLeftTheKeys() {
    try (WriteTransaction tx = db.beginWrite(Isolation.REPEATABLE_READ)) {
      Row one = tx.get(ACCOUNTS, 1L).orElseThrow();
      db.write(other -> {
        other.update(ONE, row -> plus(row, 1));
        other.update(TWO, row -> row.toBuilder().set(CODE, "new").build());
      });
      assertThat(lock(tx, one, KEY_SHARE)).contains(one);
      assertFails(SqlState.SERIALIZATION_FAILURE, () -> lock(tx, one, SHARE));
      assertFails(SqlState.SERIALIZATION_FAILURE, () -> tx.update(one, row -> plus(row, 1)));
      assertFails(SqlState.SERIALIZATION_FAILURE, () -> lock(tx, TWO, KEY_SHARE));
    }
  }

  @Test
  void randomLockersNeverHangAndSeeWhatTheirLocksPromise() throws Exception {
    insert(3);
    List<Future<?>> workers = new ArrayList<>();
    for (int seed = 0; seed < 6; seed++) {
      Random random = new Random(seed);
      workers.add(threads.submit(() -> {
        for (int round = 0; round < 300; round++) {
          try (WriteTransaction tx = begin()) {
            lockAndChangeAtRandom(tx, random);
            tx.commit();
          } catch (BelfryException e) {
            assertThat(e.code()).isEqualTo(SqlState.DEADLOCK);
          }
        }
      }));
    }
    for (Future<?> worker : workers) {
      resultOf(worker);
    }
  }

  private static void lockAndChangeAtRandom(WriteTransaction tx, Random random) {
    long id = 1L + random.nextInt(3);
    LockStrength strength = List.of(LockStrength.values()).get(random.nextInt(4));
    Row locked = lock(tx, account(id), strength).orElseThrow();
    long other = 1L + random.nextInt(3);
    String code = random.nextInt(3) == 0 ? "c" + random.nextLong() : null;
    tx.update(
        account(other),
        row -> code == null ? plus(row, 1) : row.toBuilder().set(CODE, code).build());
    Row after = tx.get(ACCOUNTS, id).orElseThrow();
    if (other != id) {
      assertThat(after.get(CODE)).isEqualTo(locked.get(CODE));
      assertThat(strength == KEY_SHARE || after.equals(locked)).isTrue();
    }
  }

  private static Optional<Row> lock(WriteTransaction tx, Row row, LockStrength strength) {
    return tx.lock(row, strength, LockWait.WAIT);
  }

  private List<LockStrength> admittedAfter(Consumer<WriteTransaction> write) {
    try (WriteTransaction tx = begin()) {
      write.accept(tx);
      return admitted();
    }
  }

  /** The strengths in which another transaction can have the first account at once. */
  private List<LockStrength> admitted() {
    return Stream.of(LockStrength.values())
        .filter(strength -> {
          try (WriteTransaction tx = begin()) {
            return tx.lock(ONE, strength, LockWait.SKIP_LOCKED).isPresent();
          }
        })
        .toList();
  }
}
