package dev.belfry.sql.plan;

import dev.belfry.sql.copy.CopyIn;
import dev.belfry.sql.copy.CopyOut;
import dev.belfry.sql.expression.Frame;
import dev.belfry.sql.expression.Values;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * What running a statement gave.
 *
 * @param tag makes the command tag from the number of rows that were read or copied
 */
public record Outcome(
    Rows rows,
    LongFunction<String> tag,
    @Nullable CopyIn copyIn,
    @Nullable CopyOut copyOut) {
  public static Outcome of(String tag) {
    return of(tag, Rows.NONE);
  }

  public static Outcome of(String tag, Rows rows) {
    return new Outcome(rows, count -> tag, null, null);
  }

  static Outcome selecting(Rows rows) {
    return new Outcome(rows, count -> "SELECT " + count, null, null);
  }

  /** This, with rows whose closing also ends the run. */
  public Outcome thenClosing(Frame frame) {
    Rows closing = new Rows() {
      @Override
      public @Nullable Values next() {
        return rows.next();
      }

      @Override
      public void close() {
        rows.close();
        frame.close();
      }
    };
    return new Outcome(closing, tag, copyIn, copyOut);
  }
}
