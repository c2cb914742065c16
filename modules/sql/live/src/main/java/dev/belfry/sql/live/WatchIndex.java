package dev.belfry.sql.live;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.belfry.api.ChangeTracker;
import dev.belfry.api.Row;
import dev.belfry.sql.live.step.Watch;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds the subscriptions that a row concerns, by its table and its values. For one thread. */
final class WatchIndex {

  /** Those of one table. */
  private static final class Watchers {
    final Multiset<Subscription> all = HashMultiset.create();

    /** For each set of columns that some watch has, by the key that they must have. */
    final Map<List<Integer>, Map<Object, Set<Subscription>>> byColumns = new HashMap<>();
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
          .computeIfAbsent(watch.positions(), positions -> new HashMap<>())
          .merge(watch.key(), Set.of(subscription), (others, one) -> with(others, subscription));
    }
  }

  void remove(Subscription subscription, Set<Watch> watches) {
    for (Watch watch : watches) {
      Watchers watchers = requireNonNull(tables.get(watch.tableOid()));
      watchers.all.remove(subscription);
      watchers.byColumns.computeIfPresent(watch.positions(), (positions, byKey) -> {
        byKey.computeIfPresent(watch.key(), (key, all) -> without(all, subscription));
        return byKey.isEmpty() ? null : byKey;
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

  /**
   * Gives the subscriptions of each watch that matches, so one may be in several sets. A watch has
   * the same set until the index changes.
   */
  void forEachConcerned(long tableOid, Row row, Consumer<Set<Subscription>> action) {
    requireNonNull(tables.get(tableOid)).byColumns.forEach((positions, byKey) -> {
      Object key = Watch.keyOf(row, positions);
      Set<Subscription> concerned = key == null ? null : byKey.get(key);
      if (concerned != null) {
        action.accept(concerned);
      }
    });
  }

  /**
   * Most keys have one subscription, whose immutable set is one object where a hash set is four.
   */
  private static Set<Subscription> with(Set<Subscription> others, Subscription added) {
    Set<Subscription> all = others.size() == 1 ? new HashSet<>(others) : others;
    all.add(added);
    return all;
  }

  private static @Nullable Set<Subscription> without(Set<Subscription> all, Subscription removed) {
    if (all.size() == 1) {
      return null;
    }
    all.remove(removed);
    return all;
  }
}
