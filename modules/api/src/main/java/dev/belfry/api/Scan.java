package dev.belfry.api;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What to read: an index, conditions, a direction and a limit. Rows come in the index's order
 * unless {@link #unordered} is given. Immutable: each option returns a new scan, and one scan may
 * be run any number of times, by any thread. A limit or a number of workers that is out of range
 * fails with {@link SqlState#INVALID_PARAMETER}; columns are checked when the scan runs.
 */
public final class Scan {
  /** The most workers in one scan. */
  public static final int MAX_WORKERS = 256;

  private final Index index;
  private List<Condition> conditions = List.of();
  private @Nullable Predicate<Row> filter;
  private List<Column<?>> columns;
  private boolean backward;
  private boolean ordered = true;
  private long limit = Long.MAX_VALUE;
  private int workers;

  private Scan(Index index) {
    this.index = index;
    this.columns = index.table().columns();
  }

  /** Every row of an index. */
  public static Scan of(Index index) {
    return new Scan(index);
  }

  /** Every row of a table, in the order of its primary key. */
  public static Scan of(Table table) {
    return new Scan(table.primaryIndex());
  }

  /** Adds a condition, on any column of the table. A row must pass them all. */
  public Scan where(Condition condition) {
    List<Condition> all = new ArrayList<>(conditions);
    all.add(condition);
    Scan copy = copy();
    copy.conditions = List.copyOf(all);
    return copy;
  }

  /**
   * Adds a test in Java, for rows that pass the conditions. It runs inside the workers, so it must
   * be thread-safe, and it may see rows beyond a limit. What it throws ends the scan and reaches
   * the caller. Using the scan's own transaction from it fails with {@link SqlState#WRONG_STATE}.
   */
  public Scan filter(Predicate<? super Row> test) {
    Predicate<Row> earlier = filter;
    Scan copy = copy();
    copy.filter = earlier == null ? test::test : earlier.and(test);
    return copy;
  }

  /** Chooses the cursor's columns. If the index holds them all, the table is not visited. */
  public Scan select(List<? extends Column<?>> chosen) {
    Scan copy = copy();
    copy.columns = List.copyOf(chosen);
    return copy;
  }

  /** Chooses the cursor's columns. If the index holds them all, the table is not visited. */
  public Scan select(Column<?>... chosen) {
    return select(List.of(chosen));
  }

  /** Reads against the index's order. */
  public Scan backward() {
    Scan copy = copy();
    copy.backward = true;
    return copy;
  }

  /** Lets rows come in any order, which spares parallel workers from waiting their turn. */
  public Scan unordered() {
    Scan copy = copy();
    copy.ordered = false;
    return copy;
  }

  /** Stops after this many rows. */
  public Scan limit(long rows) {
    if (rows < 0) {
      throw new BelfryException(SqlState.INVALID_PARAMETER, "a limit cannot be " + rows);
    }
    Scan copy = copy();
    copy.limit = rows;
    return copy;
  }

  /**
   * Uses this many workers, the caller among them. With 0, the default, the scan's size decides.
   */
  public Scan parallel(int count) {
    if (count < 0 || count > MAX_WORKERS) {
      throw new BelfryException(
          SqlState.INVALID_PARAMETER,
          "a scan takes 0 to %d workers, not %d".formatted(MAX_WORKERS, count));
    }
    Scan copy = copy();
    copy.workers = count;
    return copy;
  }

  /** The index that is read. */
  public Index index() {
    return index;
  }

  /** The conditions. */
  public List<Condition> conditions() {
    return conditions;
  }

  /** The tests in Java, as one, if there are any. */
  public Optional<Predicate<Row>> rowFilter() {
    return Optional.ofNullable(filter);
  }

  /** The cursor's columns; all the table's unless some were chosen. */
  public List<Column<?>> columns() {
    return columns;
  }

  /** Whether it reads against the index's order. */
  public boolean isBackward() {
    return backward;
  }

  /** Whether rows must come in order. */
  public boolean isOrdered() {
    return ordered;
  }

  /** The most rows; {@link Long#MAX_VALUE} if there is no limit. */
  public long maxRows() {
    return limit;
  }

  /** The workers asked for, or 0. */
  public int workers() {
    return workers;
  }

  private Scan copy() {
    Scan copy = new Scan(index);
    copy.conditions = conditions;
    copy.filter = filter;
    copy.columns = columns;
    copy.backward = backward;
    copy.ordered = ordered;
    copy.limit = limit;
    copy.workers = workers;
    return copy;
  }
}
