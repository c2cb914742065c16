package dev.belfry.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Aggregate;
import dev.belfry.api.Column;
import dev.belfry.api.Row;
import dev.belfry.api.Scan;
import dev.belfry.testkit.support.Domain.Value;
import dev.belfry.testkit.support.RandomTable;
import dev.belfry.testkit.support.RandomTable.Query;
import dev.belfry.testkit.support.TestSize;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every scan equals a plain filter over a sorted list: K1 to K9, K12, K13, K15, P13. */
class RandomScansTest {
  private static final int SEEDS = TestSize.of("belfry.test.seeds", 3, 12);
  private static final int QUERIES = 40;

  @ParameterizedTest
  @CsvSource({
    "memory, handoff, 0",
    "memory, partition, 1",
    "nbtree, handoff, 2",
    "nbtree, partition, 3"
  })
  void scansAgreeWithTheOracle(String indexPlugin, String scanPlugin, int series) {
    for (int round = 0; round < SEEDS; round++) {
      int seed = 4 * round + series;
      Random random = new Random(seed);
      RandomTable model = new RandomTable(random);
      try (Fixture fixture =
          new Fixture(model.index, indexPlugin, scanPlugin, RandomTable.tinySizes(random))) {
        List<Value[]> rows = List.of();
        List<Value[]> nextRows = new ArrayList<>();
        CompletableFuture<Void> writer = fixture.writeBeside(changes(model, nextRows, random));
        for (int i = 0; i < QUERIES; i++) {
          if (i % 10 == 1) { // the first query meets an empty table
            writer.join();
            fixture.catchUp();
            rows = List.copyOf(nextRows);
            writer = fixture.writeBeside(changes(model, nextRows, random));
          }
          Query query = model.newQuery();
          model.verify(query, rows, fixture.open(query.scan()), "seed " + seed);
          verifyGroups(fixture, model, query, rows, seed);
          Predicate<Row> matcher = fixture.scanner.matcher(query.scan());
          for (Value[] row : rows.subList(0, Math.min(20, rows.size()))) {
            assertThat(matcher.test(fixture.row(RandomTable.objects(row))))
                .as("seed %d: %s", seed, query.text())
                .isEqualTo(query.passes().test(row));
          }
        }
        writer.join();
        assertThat(fixture.closes).hasValue(QUERIES);
        assertThat(fixture.leases).hasValue(0);
      }
    }
  }

  private static List<Consumer<Fixture>> changes(
      RandomTable model, List<Value[]> rows, Random random) {
    List<Consumer<Fixture>> commits = new ArrayList<>();
    for (int i = random.nextInt(rows.size() + 1); i > 0; i--) {
      Object[] gone = RandomTable.objects(rows.remove(random.nextInt(rows.size())));
      commits.add(writes -> writes.delete(gone));
    }
    for (int i = random.nextInt(400); i > 0; i--) {
      Value[] row = model.newRow();
      rows.add(row);
      commits.add(writes -> writes.insert(RandomTable.objects(row)));
    }
    return commits;
  }

  /** The sum of a group's ids tells its rows, and its least id finds it in the oracle. */
  private static void verifyGroups(
      Fixture fixture, RandomTable model, Query query, List<Value[]> rows, int seed) {
    Scan scan = query.scan();
    Column<?> id = model.table.columns().get(0);
    List<Column<?>> columns = model.someColumns(2);
    int by = model.table.position(columns.get(0));
    int of = model.table.position(columns.get(1));
    Map<Object, List<Value[]>> expected = model.matches(query, rows).stream()
        .limit(scan.maxRows())
        .collect(Collectors.groupingBy(row -> row[by] == null ? -1 : row[by].rank()))
        .values()
        .stream()
        .collect(Collectors.toMap(
            group -> group.stream().mapToInt(row -> (int) row[0].object()).min().orElseThrow(),
            group -> group));
    List<List<Object>> groups = fixture.group(
        scan,
        columns.get(0),
        Aggregate.min(id),
        Aggregate.count(),
        Aggregate.sum(id),
        Aggregate.count(columns.get(1)),
        Aggregate.min(columns.get(1)),
        Aggregate.max(columns.get(1)));
    String context = "seed %d, grouping %s: %s".formatted(seed, columns, query.text());
    assertThat(groups.size()).as("%s", context).isEqualTo(expected.size());
    for (List<Object> actual : groups) {
      List<Value[]> group = expected.getOrDefault(actual.get(1), List.of());
      List<Value> values = group.stream()
          .map(row -> row[of])
          .filter(Objects::nonNull)
          .sorted(Comparator.comparingInt(Value::rank))
          .toList();
      long ids = group.stream().mapToLong(row -> (int) row[0].object()).sum();
      assertThat(actual.subList(2, 5))
          .as("%s", context)
          .isEqualTo(List.of((long) group.size(), ids, (long) values.size()));
      assertThat(same(actual.get(0), group.get(0)[by])
              && same(actual.get(5), values.isEmpty() ? null : values.get(0))
              && same(actual.get(6), values.isEmpty() ? null : values.get(values.size() - 1)))
          .as("%s gave %s", context, actual)
          .isTrue();
    }
  }

  private static boolean same(Object actual, Value expected) {
    Object value = expected == null ? null : expected.object();
    return Objects.deepEquals(actual, value)
        || (actual instanceof Double a && value instanceof Double b && a == 0 && b == 0);
  }
}
