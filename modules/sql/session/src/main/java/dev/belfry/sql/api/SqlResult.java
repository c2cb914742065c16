package dev.belfry.sql.api;

import dev.belfry.api.SqlState;
import dev.belfry.sql.session.Result;
import dev.belfry.sql.session.ResultColumn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of one statement of {@link Sql#run}. Rows are computed as they are read. It is for the
 * thread of that call, until the callback returns. A {@link dev.belfry.api.BelfryException} from
 * {@link #next} is a failure of the statement.
 */
public final class SqlResult {
  private final Result result;

  SqlResult(Result result) {
    this.result = result;
  }

  /** The names of the columns; none for a statement without rows. */
  public List<String> columns() {
    return result.columns().stream().map(ResultColumn::name).toList();
  }

  /** Moves to the next row; false at the end. It may wait for locks and for the disk. */
  public boolean next() {
    return result.next();
  }

  /**
   * A value of this row, by its position from 0; null for NULL. Fails with
   * {@link SqlState#WRONG_STATE} unless it is on a row.
   */
  public @Nullable Object get(int position) {
    return result.javaValue(position);
  }

  /** The same value as PostgreSQL would print it, in the session's time zone. */
  public @Nullable String text(int position) {
    return result.text(position);
  }

  /** The command tag, such as {@code UPDATE 3}. That of a query counts the rows read so far. */
  public String tag() {
    return result.tag();
  }
}
