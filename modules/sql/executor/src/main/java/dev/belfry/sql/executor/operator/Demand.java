package dev.belfry.sql.executor.operator;

/**
 * How many rows a step's reader expects to take.
 *
 * @param isLimit whether it is certain to take no more
 */
public record Demand(long rows, boolean isLimit) {
  public static final Demand ALL = new Demand(Long.MAX_VALUE, true);

  /** The most rows that can be taken. */
  public long limit() {
    return isLimit ? rows : Long.MAX_VALUE;
  }

  /** That of a step which drops some rows, though likely few. */
  public Demand roughly() {
    return isLimit && rows < Long.MAX_VALUE ? new Demand(rows, false) : this;
  }
}
