package dev.belfry.sql.executor;

import dev.belfry.sql.executor.copy.CopyIn;
import dev.belfry.sql.executor.copy.CopyOut;
import org.jspecify.annotations.Nullable;

/**
 * What running a statement gave.
 *
 * @param command its tag, or the start of one that ends in the number of rows read or copied
 */
public record Outcome(
    ResultRows rows,
    String command,
    boolean countsRows,
    @Nullable CopyIn copyIn,
    @Nullable CopyOut copyOut) {

  public static Outcome of(String tag) {
    return of(tag, ResultRows.NONE);
  }

  public static Outcome of(String tag, ResultRows rows) {
    return new Outcome(rows, tag, false, null, null);
  }

  /** One whose tag ends in the number of rows that were read. */
  public static Outcome counting(String command, ResultRows rows) {
    return new Outcome(rows, command, true, null, null);
  }

  static Outcome selecting(ResultRows rows) {
    return counting("SELECT", rows);
  }

  public String tag(long rowCount) {
    return countsRows ? command + " " + rowCount : command;
  }
}
