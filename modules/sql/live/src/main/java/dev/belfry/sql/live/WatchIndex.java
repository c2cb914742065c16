package dev.belfry.sql.live;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.SetMultimap;
import dev.belfry.api.ChangeTracker;
import dev.belfry.api.Row;
import dev.belfry.sql.live.step.Watch;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Finds the subscriptions that a row concerns, by its table and its values. For one thread. */
final class WatchIndex {

  /** Those of one table. */
  private static final class Watchers {
    final Multiset<Subscription> all = HashMultiset.create();

    /** For each set of columns that some watch has, by the values that they must have. */
    final Map<List<Integer>, SetMultimap<List<Object>, Subscription>> byColumns = new HashMap<>();
  }

  private final ChangeTracker tracker;
  private final Map<Long, Watchers> tables = new HashMap<>();

  /** Has the tracker watch just the tables that are in it. */
  WatchIndex(ChangeTracker tracker) {
    this.tracker = tracker;
  }

  void add(Subscription subscription, Set<Watch> watches) {
    for (Watch watch : watches) {
      Watchers watchers = tables.computeIfAbsent(watch.tableOid(), oid -> {
        tracker.watch(oid);
        return new Watchers();
      });
      watchers.all.add(subscription);
      watchers
          .byColumns
          .computeIfAbsent(watch.positions(), positions -> HashMultimap.create(1, 1))
          .put(watch.values(), subscription);
    }
  }

  void remove(Subscription subscription, Set<Watch> watches) {
    for (Watch watch : watches) {
      Watchers watchers = requireNonNull(tables.get(watch.tableOid()));
      watchers.all.remove(subscription);
      watchers.byColumns.computeIfPresent(watch.positions(), (positions, byValues) -> {
        byValues.remove(watch.values(), subscription);
        return byValues.isEmpty() ? null : byValues;
      });
      if (watchers.all.isEmpty()) {
        tables.remove(watch.tableOid());
        tracker.unwatch(watch.tableOid());
      }
    }
  }

  Set<Subscription> watching(long tableOid) {
    Watchers watchers = tables.get(tableOid);
    return watchers == null ? Set.of() : watchers.all.elementSet();
  }

  /** One with several watches that match is passed on for each. */
  void forEachConcerned(long tableOid, Row row, Consumer<Subscription> action) {
    requireNonNull(tables.get(tableOid)).byColumns.forEach((positions, byValues) -> {
      List<Object> values = Watch.valuesOf(row, positions);
      if (values != null && byValues.containsKey(values)) {
        byValues.get(values).forEach(action);
      }
    });
  }
}
