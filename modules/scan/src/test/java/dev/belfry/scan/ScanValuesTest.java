package dev.belfry.scan;

import static dev.belfry.api.Aggregate.avg;
import static dev.belfry.api.Aggregate.count;
import static dev.belfry.api.Aggregate.max;
import static dev.belfry.api.Aggregate.sum;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Column;
import dev.belfry.api.Condition;
import dev.belfry.api.Condition.Operator;
import dev.belfry.api.Cursor;
import dev.belfry.api.Index;
import dev.belfry.api.Numeric;
import dev.belfry.api.Scan;
import dev.belfry.api.Settings;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import dev.belfry.spi.codec.StoredRow;
import dev.belfry.spi.codec.TableLayout;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Sums and averages, large and old rows, and bad input. */
class ScanValuesTest {
  private static final Column<Integer> ID = Column.int4("id");
  private static final Column<Long> L = Column.int8("l").withDefault(5L);
  private static final Column<Double> F = Column.float8("f");
  private static final Column<Numeric> N = Column.numeric("n");
  private static final Column<String> S = Column.text("s");
  private static final Table TABLE =
      Table.builder("t").columns(ID, L, F, N, S).primaryKey(ID).build();
  private static final Index BY_L = Index.builder("by_l", TABLE).key(L.asc()).build();
  private static final Scan ALL = Scan.of(TABLE).parallel(2);

  private final Fixture fixture = new Fixture(
      BY_L, "nbtree", "partition", Settings.defaults().with("belfry.scan_group_memory", "16kB"));

  @AfterEach
  void close() {
    fixture.close();
  }

  @Test
  void sumsAndAveragesHavePostgresTypesAndScales() {
    fixture.write(writes -> {
      writes.insert(1, Long.MAX_VALUE, 0.5, number("1.50"), null);
      writes.insert(2, Long.MAX_VALUE, null, number("2"), null);
      writes.insert(4, null, 2.0, null, null);
      writes.insert(10, Long.MIN_VALUE, -0.0, Numeric.POSITIVE_INFINITY, null);
      writes.insert(11, Long.MIN_VALUE, Double.NaN, Numeric.NEGATIVE_INFINITY, null);
      writes.insert(12, -1L, null, null, null);
    });
    Scan first = ALL.where(ID.below(10));
    assertThat(fixture.aggregate(first, sum(ID), sum(F), avg(F))).containsExactly(7L, 2.5, 1.25);
    assertThat(fixture.aggregate(first, avg(ID), sum(L), avg(L), sum(N), avg(N)))
        .hasToString(
            "[2.3333333333333333, 18446744073709551614, 9223372036854775807, 3.50, 1.7500000000000000]");
    assertThat(fixture.aggregate(ALL.where(ID.atLeast(10)), sum(L), sum(F), sum(N)))
        .hasToString("[-18446744073709551617, NaN, NaN]");
    assertThat(fixture.aggregate(ALL.where(ID.is(10)), sum(F), avg(N)))
        .hasToString("[-0.0, Infinity]");
    assertThat(fixture.aggregate(ALL.where(ID.is(1)), avg(ID)))
        .hasToString("[1.00000000000000000000]");
    assertThat(fixture.aggregate(ALL.where(ID.is(3)), count(), sum(ID), avg(F), max(S)))
        .containsExactly(0L, null, null, null);
  }

  @Test
  void valuesThatOverflowTheirLeafAreFilteredAggregatedAndReturned() {
    fixture.write(writes -> IntStream.range(0, 30)
        .forEach(id -> writes.insert(
            id, (long) -id, 1.0, null, id % 2 == 0 ? "short" : "x".repeat(20_000 + id))));
    for (Scan scan : new Scan[] {ALL, Scan.of(BY_L).backward()}) {
      Scan large = scan.where(S.startsWith("x")).where(F.is(1.0));
      assertThat(fixture.aggregate(large, sum(L), max(S)))
          .containsExactly(Numeric.of(-225), "x".repeat(20_029));
      try (Cursor cursor = fixture.open(large.select(L, S))) {
        for (int id = 1; id < 30; id += 2) {
          assertThat(cursor.next()).isTrue();
          assertThat(cursor.getLong(0)).isEqualTo(-id);
          assertThat(cursor.get(S)).hasSize(20_000 + id).isEqualTo(cursor.row().get(S));
        }
      }
    }
  }

  @Test
  void rowsOlderThanAColumnHoldItsDefault() {
    TableLayout before =
        TableLayout.of(Table.builder("t").columns(ID).primaryKey(ID).build());
    fixture.write(writes -> {
      writes.insert(1, 1L, 1.0, null, "new");
      writes.insert(
          new StoredRow(TableLayout.of(TABLE), before.keyOf(2), before.value(new Object[] {2})));
    });
    assertThat(fixture.aggregate(ALL, sum(L), count(F), count(S)))
        .containsExactly(Numeric.of(6), 1L, 1L);
    assertThat(fixture.open(Scan.of(BY_L).where(L.is(5L))).toList())
        .hasToString("[t(id=2, l=5, f=null, n=null, s=null)]");
  }

  @Test
  void aCursorGoesOneWayAndEndsOnce() { // K14
    fixture.write(writes -> writes.insert(1, 1L, 1.0, null, "one"));
    Cursor cursor = fixture.open(ALL.select(ID, S));
    assertRefused(() -> cursor.get(0), SqlState.WRONG_STATE, "no row");
    assertThat(cursor.next()).isTrue();
    assertRefused(() -> cursor.get(L), SqlState.UNKNOWN_COLUMN, "\"l\"");
    assertRefused(() -> cursor.getLong(1), SqlState.TYPE_MISMATCH, "\"s\"");
    assertThat(cursor.getLong(0)).isOne();
    assertThat(cursor.next()).isFalse();
    assertThat(cursor.next()).isFalse();
    assertRefused(() -> cursor.getLong(0), SqlState.WRONG_STATE, "no row");
    assertThat(fixture.closes).hasValue(1);
  }

  @Test
  void badInputIsRefusedByName() {
    assertRefused(
        () -> fixture.open(ALL.where(Column.int4("nope").is(1))), SqlState.UNKNOWN_COLUMN, "nope");
    assertRefused(
        () -> fixture.open(ALL.select(Column.int4("nope"))), SqlState.UNKNOWN_COLUMN, "nope");
    assertRefused(
        () -> fixture.open(ALL.where(Column.text("l").is("1"))), SqlState.TYPE_MISMATCH, "\"l\"");
    assertRefused(
        () -> fixture.open(ALL.where(Condition.of(L, Operator.EQUAL, "1"))),
        SqlState.TYPE_MISMATCH,
        "\"l\"");
    assertRefused(
        () -> fixture.open(ALL.where(S.is("\uD83D"))), SqlState.INVALID_CHARACTER, "\"s\"");
    assertThat(fixture.closes).hasValue(5);
    assertRefused(() -> L.startsWith(1L), SqlState.TYPE_MISMATCH, "\"l\"");
    assertRefused(
        () -> L.in(Collections.nCopies(Condition.MAX_OPERANDS + 1, 1L)),
        SqlState.LIMIT_EXCEEDED,
        "2000000");
    assertRefused(() -> fixture.aggregate(ALL, sum(S)), SqlState.TYPE_MISMATCH, "\"s\"");
    assertThat(fixture.leases).hasValue(0);
  }

  @Test
  void overflowTooManyGroupsAndADamagedIndexAreReported() {
    fixture.write(
        writes -> IntStream.range(0, 500).forEach(id -> writes.insert(id, 0L, 1e308, null, null)));
    assertRefused(() -> fixture.aggregate(ALL, sum(F)), SqlState.NUMBER_OUT_OF_RANGE, "\"f\"");
    assertRefused(
        () -> fixture.group(ALL, ID, count()), SqlState.LIMIT_EXCEEDED, "belfry.scan_group_memory");
    fixture.write(writes -> writes.deleteFromTableOnly(7, 0L, null, null, null));
    assertRefused(() -> fixture.open(Scan.of(BY_L)).toList(), SqlState.DATA_CORRUPTED, "by_l");
  }

  private static void assertRefused(ThrowingCallable call, String code, String words) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(BelfryException.class, e -> assertThat(e.code()).isEqualTo(code))
        .hasMessageContaining(words);
  }

  private static Numeric number(String text) {
    return Numeric.of(new BigDecimal(text));
  }
}
