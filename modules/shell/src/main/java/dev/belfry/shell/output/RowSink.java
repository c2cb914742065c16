package dev.belfry.shell.output;

import java.io.Closeable;
import java.io.Flushable;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes a result's rows as they come. Closing it ends the result, and leaves its writer open. */
public interface RowSink extends Closeable, Flushable {
  /** Adds a row, with one value per column. The sink may keep the list. */
  void add(List<? extends @Nullable Object> row) throws IOException;
}
