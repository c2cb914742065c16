package dev.belfry.sql.session;

import dev.belfry.sql.catalog.StoredRoutine;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.spill.RowBuffer;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The values of one call of a function that returns a set. It gives them all before the first is
 * read.
 */
final class ReturnedRows implements Iterator<@Nullable Object> {
  private final Frame frame;
  private final RowBuffer buffer;
  private RowBuffer.@Nullable Reader reader;
  private long read;

  /** They last as long as {@code caller} at most. */
  ReturnedRows(StoredRoutine routine, Frame caller) {
    frame = caller.inner();
    buffer =
        new RowBuffer("the rows of function " + routine.name(), List.of(routine.result()), frame);
  }

  void add(@Nullable Object value) {
    buffer.add(new Object[] {value});
  }

  @Override
  public boolean hasNext() {
    if (read >= 0 && read == buffer.size()) {
      read = -1;
      frame.close();
    }
    return read >= 0;
  }

  @Override
  public @Nullable Object next() {
    reader = reader == null ? buffer.reader(frame) : reader;
    return reader.get(read++)[0];
  }
}
