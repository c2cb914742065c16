package dev.belfry.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Aggregate;
import dev.belfry.api.Column;
import dev.belfry.api.Condition;
import dev.belfry.api.Condition.Operator;
import dev.belfry.api.Index;
import dev.belfry.api.Report;
import dev.belfry.api.Scan;
import dev.belfry.api.Settings;
import dev.belfry.api.Table;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What scans cost on the paged tree, in leaves and descents. */
class PageCountTest {
  private static final int ROWS = 200_000;
  private static final int GROUPS = 20;
  private static final Column<Integer> ID = Column.int4("id");
  private static final Column<Integer> A = Column.int4("a");
  private static final Column<Integer> B = Column.int4("b");
  private static final Column<String> NAME = Column.text("name");
  private static final Table TABLE =
      Table.builder("t").columns(ID, A, B, NAME).primaryKey(ID).build();
  private static final Index A_B =
      Index.builder("a_b", TABLE).key(A.asc(), B.asc()).build();
  private static final Scan BY_ID = Scan.of(TABLE).parallel(1);
  private static final Scan BY_A_B = Scan.of(A_B).select(A, B).parallel(1);

  private static Fixture fixture;

  @BeforeAll
  static void fill() {
    fixture = filled(A_B, ROWS, ROWS / GROUPS);
  }

  @AfterAll
  static void close() {
    fixture.close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aDenseListReadsNoMoreLeavesThanTheEqualRange(boolean backward) { // K10, K11, K13
    Report range = explain(BY_ID.where(ID.atLeast(1000)).where(ID.atMost(31_000)), backward);
    for (int stride : new int[] {1, 2, 30}) {
      Report list =
          explain(BY_ID.where(ID.in(multiples(1000, stride, 30_000 / stride + 1))), backward);
      assertThat(count(list, "rows")).isEqualTo(30_000 / stride + 1);
      assertThat(count(list, "leaves_read")).isLessThanOrEqualTo(count(range, "leaves_read"));
      assertThat(count(list, "primitive_scans")).isLessThanOrEqualTo(2);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSparseListMakesOneDescentPerValue(boolean backward) { // K8, K10, P14
    Report list = explain(BY_ID.where(ID.in(multiples(7, 3989, 50))), backward);
    assertThat(count(list, "rows")).isEqualTo(50);
    assertThat(count(list, "primitive_scans")).isLessThanOrEqualTo(50);
    assertThat(count(list, "leaves_read")).isEqualTo(50);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSparseListGivesItsRowsInOrderAndReadsNoMoreThanItsLimit(boolean backward) {
    Scan list = BY_ID.select(ID).where(ID.in(multiples(-4000, 1499, 140)));
    Scan scan = backward ? list.backward() : list;
    List<Integer> expected = IntStream.range(0, 140)
        .map(i -> -4000 + 1499 * (backward ? 139 - i : i))
        .filter(id -> id >= 0 && id < ROWS)
        .boxed()
        .toList();
    assertThat(fixture.open(scan).toList()).extracting(row -> row.get(ID)).isEqualTo(expected);
    assertThat(fixture.open(scan.limit(5)).toList())
        .extracting(row -> row.get(ID))
        .isEqualTo(expected.subList(0, 5));
    assertThat(count(fixture.explain(scan.limit(5)), "leaves_read")).isLessThanOrEqualTo(10);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void workersShareALongSparseListAndKeepItsOrder(boolean backward) {
    Settings eager = Settings.defaults()
        .with("belfry.nbtree_page_entries", "4")
        .with("belfry.scan_parallel_threshold", "1");
    try (Fixture deep = new Fixture(A_B, "nbtree", "partition", eager)) {
      deep.write(rows -> IntStream.range(0, 12_000)
          .filter(id -> id < 3000 || id > 5000 || id % 20 != 0)
          .forEach(id -> rows.insert(id, 0, 0, "")));
      Scan list = Scan.of(TABLE).where(ID.in(multiples(0, 20, 600)));
      Scan scan = backward ? list.backward() : list;
      assertThat(deep.open(scan).toList())
          .extracting(row -> row.get(ID))
          .isEqualTo(IntStream.range(0, 600)
              .map(i -> 20 * (backward ? 599 - i : i))
              .filter(id -> id < 3000 || id > 5000)
              .boxed()
              .toList());
      assertThat(deep.aggregate(scan, Aggregate.count())).containsExactly(499L);
      assertThat(deep.explain(scan).get(0, "coordinator"))
          .isEqualTo(Runtime.getRuntime().availableProcessors() > 1 ? "list" : "serial");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSkipScanMakesAboutOneDescentPerLeadingValue(boolean backward) { // K6, K7, K9
    Report skip = explain(BY_A_B.where(B.is(5000)), backward);
    assertThat(count(skip, "rows")).isEqualTo(GROUPS);
    assertThat(count(skip, "primitive_scans")).isBetween((long) GROUPS, GROUPS + 2L);
    assertThat(count(skip, "leaves_read")).isLessThanOrEqualTo(GROUPS + 4);
    assertThat(count(skip, "table_lookups")).isZero();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 40, 200, 350, 500, 700, 1000, 1500})
  void aSkipScanIsNeverATenthWorseThanReadingTheWholeIndex(int rowsPerValue) { // K11
    Index byName = Index.builder("name_b", TABLE).key(NAME.asc(), B.asc()).build();
    try (Fixture names = filled(byName, 60_000, rowsPerValue)) {
      Scan all = Scan.of(byName).select(B).parallel(1);
      long whole = count(names.explain(all), "pages_read");
      for (Scan skip : List.of(all.where(B.is(0)), all.where(B.is(rowsPerValue / 2)))) {
        assertThat(count(names.explain(skip), "pages_read")).isLessThanOrEqualTo(whole * 11 / 10);
        assertThat(count(names.explain(skip.backward()), "pages_read"))
            .isLessThanOrEqualTo(whole * 11 / 10);
      }
    }
  }

  @Test
  void contradictionsReadNoPage() { // K2, K3, K4, K5
    List<List<Condition>> contradictions = List.of(
        List.of(A.in(List.of())),
        List.of(Condition.any(B, Operator.EQUAL, Arrays.asList(null, null))),
        List.of(Condition.of(A, Operator.BELOW, null)),
        List.of(A.in(1, 2), A.in(3, 4)),
        List.of(B.in(1, 2), B.above(2)),
        List.of(A.above(5), A.below(6)),
        List.of(A.atLeast(5), A.above(5), A.atMost(5)),
        List.of(NAME.atLeast("b"), NAME.startsWith("a")),
        List.of(A.isNull(), A.above(0)),
        List.of(A.isNull(), A.isNotNull()),
        List.of(ID.isNull()),
        List.of(Condition.of(A, Operator.EQUAL, 2.5)),
        List.of(Condition.of(A, Operator.ABOVE, 5_000_000_000L)),
        List.of(A.is(3), Condition.row(List.of(A, B), Operator.ABOVE, List.of(4, 0))));
    for (List<Condition> conditions : contradictions) {
      Scan scan = BY_A_B.parallel(4);
      for (Condition condition : conditions) {
        scan = scan.where(condition);
      }
      assertThat(count(fixture.explain(scan), "pages_read")).isZero();
    }
  }

  @Test
  void aScanStopsOnTheLeafOfItsLastMatch() { // P14
    for (int id = 0; id < 2000; id++) {
      assertThat(count(fixture.explain(BY_ID.where(ID.is(id))), "leaves_read")).isOne();
      assertThat(count(fixture.explain(BY_ID.where(ID.is(id)).backward()), "leaves_read"))
          .isOne();
    }
    Scan range = BY_ID.where(ID.below(20_000));
    assertThat(count(fixture.explain(range.parallel(4)), "leaves_read"))
        .isEqualTo(count(fixture.explain(range), "leaves_read"));
  }

  @Test
  void keysetPagingGoesStraightToItsPage() {
    Scan page = Scan.of(A_B)
        .where(Condition.row(List.of(A, B), Operator.ABOVE, List.of(7, 9000)))
        .limit(3);
    Report report = fixture.explain(page);
    assertThat(count(report, "leaves_read")).isLessThanOrEqualTo(2);
    assertThat(count(report, "table_lookups")).isEqualTo(3);
    assertThat(fixture.open(page).toList())
        .extracting(row -> row.get(B))
        .containsExactly(9001, 9002, 9003);
  }

  @Test
  void listsAreNeverMultipliedOut() { // K1, K15
    Scan scan = BY_A_B
        .where(A.in(multiples(-1000, 2, 1000)))
        .where(B.in(multiples(999_999, -1, 1_000_000)))
        .where(ID.in(multiples(0, 200, 1000)));
    assertThat(count(fixture.explain(scan), "rows")).isEqualTo(500);
  }

  @Test
  void estimatesAreWithinAFactorOfTwo() {
    for (Scan scan : List.of(
        BY_ID,
        BY_ID.where(ID.below(30_000)),
        BY_ID.where(ID.in(1, 2, 3)),
        BY_A_B.where(A.in(1, 5, 9)).where(B.above(4000)))) {
      long rows = count(fixture.explain(scan), "rows");
      assertThat(fixture.scanner.estimate(fixture.target(scan), scan))
          .isBetween(rows / 2, rows * 2);
    }
  }

  private static Fixture filled(Index index, int rows, int rowsPerValue) {
    return new Fixture(index, "nbtree", "partition", Settings.defaults()).write(writes -> {
      for (int id = 0; id < rows; id++) {
        writes.insert(
            id, id / rowsPerValue, id % rowsPerValue, "name " + (100_000 + id / rowsPerValue));
      }
    });
  }

  private static List<Integer> multiples(int first, int stride, int count) {
    return IntStream.range(0, count).mapToObj(i -> first + i * stride).toList();
  }

  private static Report explain(Scan scan, boolean backward) {
    return fixture.explain(backward ? scan.backward() : scan);
  }

  private static long count(Report report, String column) {
    return (Long) report.get(0, column);
  }
}
