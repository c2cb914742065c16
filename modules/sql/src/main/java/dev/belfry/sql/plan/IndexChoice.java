package dev.belfry.sql.plan;

import static java.util.stream.Collectors.joining;

import dev.belfry.api.Column;
import dev.belfry.api.Condition;
import dev.belfry.api.Cursor;
import dev.belfry.api.Explanation;
import dev.belfry.api.Index;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Report;
import dev.belfry.api.Scan;
import dev.belfry.api.SortKey;
import dev.belfry.sql.expression.Expr;
import dev.belfry.sql.expression.Frame;
import dev.belfry.sql.expression.Values;
import dev.belfry.sql.plan.Source.ColumnOrder;
import dev.belfry.sql.plan.Source.Wish;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A scan of one of a table's indexes, and the choice of the cheapest. Costs are in index entries.
 */
final class IndexChoice implements Source.Access {
  /** A look-up in the table misses the processor's caches, where a scan streams. */
  private static final double COST_PER_TABLE_VISIT = 30;

  private static final double COST_PER_SORTED_ROW = 30;

  /** Favours the narrower entries of a secondary index where nothing else decides. */
  private static final double COST_PER_PRIMARY_ENTRY = 1.2;

  private final TableSource source;
  private final Frame frame;
  private final Wish wish;
  private final int[] positions;
  private final boolean ordered;
  private final boolean covering;
  private final Scan scan;

  private IndexChoice(
      TableSource source, Frame frame, Wish wish, Index index, List<Condition> conditions) {
    this.source = source;
    this.frame = frame;
    this.wish = wish;
    this.positions = source.scope().usedPositions();
    List<Column<?>> columns = new ArrayList<>();
    Arrays.stream(positions)
        .forEach(position -> columns.add(source.table.columns().get(position)));
    int direction = directionFor(index);
    this.ordered = direction != 0;
    this.covering = index.isPrimary() || (!wish.wholeRows() && holds(index, columns));
    Scan built = wish.wholeRows() ? Scan.of(index) : Scan.of(index).select(columns);
    for (Condition condition : conditions) {
      built = built.where(condition);
    }
    this.scan = direction < 0 ? built.backward() : built;
  }

  static IndexChoice best(TableSource source, Frame frame, Wish wish) {
    List<Condition> conditions = new ArrayList<>();
    source.where.restrictions.forEach(one -> conditions.add(one.condition().apply(frame)));
    List<IndexChoice> choices = new ArrayList<>();
    for (Index index : source.indexes) {
      IndexChoice choice = new IndexChoice(source, frame, wish, index, conditions);
      if (index.isPrimary() || choice.mayHelp()) {
        choices.add(choice);
      }
    }
    return choices.size() == 1
        ? choices.get(0)
        : cheapest(choices, frame.environment.transaction());
  }

  private static IndexChoice cheapest(List<IndexChoice> choices, ReadTransaction transaction) {
    long[] entries =
        choices.stream().mapToLong(one -> transaction.estimate(one.scan)).toArray();
    long matches = Arrays.stream(entries).min().orElseThrow();
    int best = 0;
    for (int i = 1; i < entries.length; i++) {
      if (choices.get(i).cost(entries[i], matches)
          < choices.get(best).cost(entries[best], matches)) {
        best = i;
      }
    }
    return choices.get(best);
  }

  /** The scan, with all of WHERE that it can test. */
  Scan scan() {
    return scan;
  }

  @Override
  public boolean isOrdered() {
    return ordered;
  }

  @Override
  public Rows open() {
    Cursor cursor = frame.environment.transaction().scan(limited());
    int[] selected = new int[source.table.columns().size()];
    for (int i = 0; i < positions.length; i++) {
      selected[positions[i]] = i;
    }
    Values current = position -> cursor.get(selected[position]);
    Rows rows = new Rows() {
      @Override
      public @Nullable Values next() {
        if (!cursor.next()) {
          return null;
        }
        return wish.wholeRows() ? new TableRow(cursor.row()) : current;
      }

      @Override
      public void close() {
        cursor.close();
      }
    };
    Expr rest = source.where.rest;
    return rest == null ? rows : rows.filter(row -> rest.isTrue(frame.at(row)));
  }

  @Override
  public List<String> explain(boolean analyze) {
    List<String> lines = new ArrayList<>();
    lines.add("Index %sScan%s using %s on %s  (estimated entries=%d)"
        .formatted(
            covering && !scan.index().isPrimary() ? "Only " : "",
            scan.isBackward() ? " Backward" : "",
            scan.index().name(),
            source.table.name(),
            frame.environment.transaction().estimate(scan)));
    if (!source.where.restrictions.isEmpty()) {
      lines.add(source.where.restrictions.stream()
          .map(Restriction::description)
          .collect(joining(" AND ", "  Conditions: ", "")));
    }
    if (source.where.rest != null) {
      lines.add("  Filter: the rest of WHERE");
    }
    if (analyze) {
      Explanation run = frame.environment.transaction().explain(limited());
      addRows(run.summary(), lines);
      addRows(run.workers(), lines);
    }
    return lines;
  }

  /** A limit is passed on only if every row that the scan gives will count towards it. */
  private Scan limited() {
    boolean exact = ordered && source.where.rest == null && !wish.wholeRows();
    return exact ? scan.limit(wish.rows()) : scan;
  }

  private boolean mayHelp() {
    return (ordered && !wish.order().isEmpty())
        || scan.index().keys().stream().anyMatch(key -> source.where.restricts(key.column()));
  }

  private double cost(long entries, long matches) {
    double perEntry = scan.index().isPrimary() ? COST_PER_PRIMARY_ENTRY : 1;
    double reading = entries * (covering ? perEntry : COST_PER_TABLE_VISIT);
    return ordered
        ? reading * Math.min(1, (double) wish.rows() / Math.max(1, matches))
        : reading + matches * COST_PER_SORTED_ROW;
  }

  /** 1 if a forward scan gives the order wished for, -1 if a backward one does, and otherwise 0. */
  private int directionFor(Index index) {
    List<SortKey> keys = new ArrayList<>(index.keys());
    if (!index.isPrimary()) {
      keys.addAll(source.table.primaryIndex().keys());
    }
    keys.removeIf(key -> source.where.pinned(key.column()) != null);
    int direction = 0;
    int next = 0;
    for (ColumnOrder wanted : wish.order()) {
      Column<?> column = source.table.columns().get(wanted.position());
      if (source.where.pinned(column) != null) {
        continue;
      }
      if (next == keys.size() || !keys.get(next).column().equals(column)) {
        return 0;
      }
      SortKey key = keys.get(next++);
      boolean reversed = key.isDescending() != wanted.descending();
      boolean nullsAgree = (key.isNullsFirst() != wanted.nullsFirst()) == reversed;
      if (direction == (reversed ? 1 : -1) || (!nullsAgree && column.isNullable())) {
        return 0;
      }
      direction = reversed ? -1 : 1;
    }
    return direction == 0 ? 1 : direction;
  }

  private static boolean holds(Index index, List<Column<?>> columns) {
    return columns.stream()
        .allMatch(column -> index.included().contains(column)
            || index.table().primaryKey().contains(column)
            || index.keys().stream().anyMatch(key -> key.column().equals(column)));
  }

  private static void addRows(Report report, List<String> lines) {
    for (List<@Nullable Object> row : report.rows()) {
      lines.add(IntStream.range(0, row.size())
          .mapToObj(i -> report.columns().get(i) + "=" + row.get(i))
          .collect(joining(" ", "  ", "")));
    }
  }
}
