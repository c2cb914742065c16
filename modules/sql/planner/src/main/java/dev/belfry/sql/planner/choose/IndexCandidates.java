package dev.belfry.sql.planner.choose;

import static java.util.stream.Collectors.toSet;

import dev.belfry.api.Index;
import dev.belfry.api.SortKey;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.OrderKey;
import dev.belfry.sql.planner.plan.IndexCandidate;
import dev.belfry.sql.planner.plan.IndexScan;
import dev.belfry.sql.planner.plan.TableScan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds the indexes that are worth an estimate: the primary one, and those that restrict or order.
 */
record IndexCandidates(TableScan scan, List<OrderKey> order) {
  static IndexScan scanOf(TableScan scan, List<OrderKey> order) {
    IndexCandidates finder = new IndexCandidates(scan, order);
    // A subquery's scan starts for each outer row, and is spared the estimates if it can be.
    List<Index> all = servingOuterValues(scan).toList();
    List<Index> serving = all.stream()
        .filter(index -> all.stream().noneMatch(other -> finder.outdoes(other, index)))
        .toList();
    return new IndexScan(
        scan,
        order,
        (serving.isEmpty() ? scan.indexes() : serving)
            .stream().map(finder::candidate).filter(finder::mayHelp).toList());
  }

  static boolean givesOrder(TableScan scan, List<OrderKey> order) {
    return scanOf(scan, order).candidates().stream().anyMatch(IndexCandidate::isOrdered);
  }

  /** The indexes whose first columns have one value each, of which one is an outer row's. */
  static Stream<Index> servingOuterValues(TableScan scan) {
    return scan.indexes().stream()
        .filter(index -> index.keys().stream()
            .map(key -> scan.pinned(scan.table().variableOf(key.column())))
            .takeWhile(Optional::isPresent)
            .anyMatch(value -> RepeatedScans.isCorrelated(value.orElseThrow())));
  }

  IndexCandidate candidate(Index index) {
    int direction = directionOf(index);
    return new IndexCandidate(
        index, direction < 0, direction != 0, index.isPrimary() || covers(index));
  }

  /**
   * Whether one index seeks by all the columns that another does and more, and is no worse
   * otherwise.
   */
  private boolean outdoes(Index one, Index other) {
    Set<String> sought = pinnedPrefixOf(one);
    Set<String> fewer = pinnedPrefixOf(other);
    return order.isEmpty()
        && sought.size() > fewer.size()
        && sought.containsAll(fewer)
        && fewer.size() == other.keys().size()
        && (candidate(one).isCovering() || !candidate(other).isCovering());
  }

  private Set<String> pinnedPrefixOf(Index index) {
    return index.keys().stream()
        .takeWhile(key -> scan.pinned(scan.table().variableOf(key.column())).isPresent())
        .map(key -> key.column().name())
        .collect(toSet());
  }

  private boolean mayHelp(IndexCandidate candidate) {
    return candidate.index().isPrimary()
        || candidate.index().isPartial()
        || (candidate.isOrdered() && !order.isEmpty())
        || scan.conditions().stream()
            .anyMatch(condition -> isKey(condition.columns().get(0), candidate.index()));
  }

  /** 1 if a forward scan gives the order, -1 if a backward one does, and otherwise 0. */
  private int directionOf(Index index) {
    List<SortKey> keys = new ArrayList<>(index.keys());
    if (!index.isPrimary()) {
      keys.addAll(index.table().primaryIndex().keys());
    }
    keys.removeIf(key -> scan.pinned(scan.table().variableOf(key.column())).isPresent());
    int direction = 0;
    for (int i = 0; i < order.size(); i++) {
      OrderKey wanted = order.get(i);
      if (i == keys.size()
          || !scan.table().variableOf(keys.get(i).column()).equals(wanted.expression())) {
        return 0;
      }
      SortKey key = keys.get(i);
      boolean reversed = key.isDescending() != wanted.descending();
      boolean nullsAgree = (key.isNullsFirst() != wanted.nullsFirst()) == reversed;
      if (direction == (reversed ? 1 : -1) || (!nullsAgree && key.column().isNullable())) {
        return 0;
      }
      direction = reversed ? -1 : 1;
    }
    return direction == 0 ? 1 : direction;
  }

  private boolean covers(Index index) {
    return Stream.concat(
            scan.outputs().stream(),
            scan.conditions().stream().flatMap(one -> one.columns().stream()))
        .allMatch(variable -> !variable.equals(scan.table().row())
            && (isKey(variable, index)
                || isKey(variable, index.table().primaryIndex())
                || index.included().contains(scan.table().columnOf(variable))));
  }

  private boolean isKey(Variable column, Index index) {
    return index.keys().stream().anyMatch(key -> key.column().name().equals(column.name()));
  }
}
