package dev.belfry.sql.executor.live;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The rows that a result has lost and gained, each with its count. No row is among both, so however
 * many changes are added, it is never larger than the results on its two sides together. For one
 * thread at a time.
 */
public final class RowChanges {

  /** An entry of a linked map, with its place in the table. */
  public static final int ENTRY_BYTES = 64;

  private final Map<ResultRow, Integer> lost = new LinkedHashMap<>(2);
  private final Map<ResultRow, Integer> gained = new LinkedHashMap<>(2);
  private long heapBytes;

  /** Gains a row so many times, or with a negative count loses it. */
  public void add(ResultRow row, int count) {
    Map<ResultRow, Integer> same = count > 0 ? gained : lost;
    Map<ResultRow, Integer> opposite = count > 0 ? lost : gained;
    int entries = lost.size() + gained.size();
    Integer undone = opposite.isEmpty() ? null : opposite.remove(row);
    int left = Math.abs(count) - (undone == null ? 0 : undone);
    if (left > 0) {
      same.merge(row, left, Math::addExact);
    } else if (left < 0) {
      opposite.put(row, -left);
    }
    heapBytes += (lost.size() + gained.size() - entries) * (ENTRY_BYTES + row.heapBytes());
  }

  /** Adds the changes that have followed these. */
  public void addAll(RowChanges later) {
    later.lost.forEach((row, count) -> add(row, -count));
    later.gained.forEach(this::add);
  }

  /** In the order in which they were added. */
  public Map<ResultRow, Integer> lost() {
    return lost;
  }

  public Map<ResultRow, Integer> gained() {
    return gained;
  }

  public boolean isEmpty() {
    return lost.isEmpty() && gained.isEmpty();
  }

  public long heapBytes() {
    return heapBytes;
  }
}
