package dev.belfry.scan;

import dev.belfry.api.Row;
import dev.belfry.api.Scan;
import dev.belfry.api.Table;
import dev.belfry.spi.codec.EntryBuffer;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Tells whether a scan's conditions and filter pass a row. For one thread at a time. */
final class RowMatcher implements Predicate<Row> {
  private final Scan scan;
  private final EntryBuffer scratch = new EntryBuffer();

  /** The definition that the tests were made for: the rows' own, which may outdate the scan's. */
  private @Nullable Table table;

  private List<RowTest> tests = List.of();
  private boolean contradictory;

  RowMatcher(Scan scan) {
    this.scan = scan;
  }

  @Override
  public boolean test(Row row) {
    Table current = row.table();
    if (!current.equals(table)) {
      Restrictions restrictions = new Restrictions(
          scan.conditions(), current, position -> Restrictions.plainOrder(current, position));
      contradictory = restrictions.isContradictory();
      tests = contradictory ? List.of() : restrictions.remainingTests();
      table = current;
    }
    RowTest.Values values = (position, form, buffer) -> {
      Object value = row.get(position);
      buffer.clear();
      form.write(value, buffer);
      return value != null;
    };
    return !contradictory
        && tests.stream().allMatch(test -> test.passes(values, scratch))
        && scan.rowFilter().map(filter -> filter.test(row)).orElse(true);
  }
}
