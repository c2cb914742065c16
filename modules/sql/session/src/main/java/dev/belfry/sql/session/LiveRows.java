package dev.belfry.sql.session;

import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;

/** The result that the differences of a {@link LiveFeed} add up to. For one thread at a time. */
public final class LiveRows {

  private final Multiset<TypedRow> rows = LinkedHashMultiset.create();
  private final Comparator<TypedRow> order;

  public LiveRows(Comparator<TypedRow> order) {
    this.order = order;
  }

  public void apply(LiveFeed.Change change) {
    change.deleted().forEach(rows::remove);
    rows.addAll(change.inserted());
  }

  public int size() {
    return rows.size();
  }

  /** Rows that the order does not tell apart come oldest first. */
  public Stream<TypedRow> sorted() {
    Map<TypedRow, Integer> counts = new LinkedHashMap<>();
    rows.elementSet().stream().sorted(order).forEach(row -> counts.put(row, rows.count(row)));
    return new RepeatedRows(counts).stream();
  }
}
