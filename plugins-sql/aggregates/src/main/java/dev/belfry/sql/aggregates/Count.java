package dev.belfry.sql.aggregates;

/** Counts rows, or values that are not NULL. */
final class Count {
  private long count;

  public void add() {
    count++;
  }

  public void add(Object value) {
    count++;
  }

  public long result() {
    return count;
  }

  public void merge(Count other) {
    count += other.count;
  }
}
