package dev.belfry.sql.executor.operator;

import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.Frame;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Rows of one width, side by side in one array, so that a row needs no object of its own. */
public final class Batch {
  public static final int MAX_ROWS = 256;

  /** A batch ends with the row that takes it beyond this. */
  public static final long MAX_BYTES = 64 << 10;

  /** Storing into an array that has grown old costs the collector a fence for each value. */
  private static final int CLEARS_PER_ARRAY = 64;

  private final int width;
  private @Nullable Object[] values;
  private int size;
  private int clears;

  public Batch(int width) {
    this.width = width;
    this.values = new Object[width];
  }

  /** A batch of one row, whose array it takes over. */
  public Batch(@Nullable Object[] row) {
    this.width = row.length;
    this.values = row;
    this.size = 1;
  }

  public int size() {
    return size;
  }

  /** The array, which {@link #add()} may replace. */
  public @Nullable Object[] values() {
    return values;
  }

  public int offsetOf(int row) {
    return row * width;
  }

  /** Makes a row the one at hand. */
  public Frame focus(int row, Frame frame) {
    return frame.at(values, row * width);
  }

  /** Adds a row of NULLs, and returns its offset. */
  public int add() {
    int offset = size++ * width;
    if (offset + width > values.length) {
      values = Arrays.copyOf(values, Math.max(offset + width, 4 * offset));
    }
    return offset;
  }

  /** Adds a row that starts with these values, and returns its offset. */
  public int add(@Nullable Object[] source, int from, int count) {
    int offset = add();
    System.arraycopy(source, from, values, offset, count);
    return offset;
  }

  public void removeLast() {
    size--;
    Arrays.fill(values, size * width, (size + 1) * width, null);
  }

  /** A row in an array of its own. */
  public @Nullable Object[] copyOf(int row) {
    return Arrays.copyOfRange(values, row * width, (row + 1) * width);
  }

  /** The rows {@code [from, to)}, in a copy unless they are all. */
  public Batch slice(int from, int to) {
    if (to - from == size) {
      return this;
    }
    Batch slice = new Batch(width);
    slice.values = Arrays.copyOfRange(values, from * width, to * width);
    slice.size = to - from;
    return slice;
  }

  /** One value of each row, in an array of their own. */
  public @Nullable Object[] column(int position) {
    @Nullable Object[] column = new Object[size];
    for (int row = 0; row < column.length; row++) {
      column[row] = values[row * width + position];
    }
    return column;
  }

  /** Drops the rows for which a test, with each at hand in turn, does not hold. */
  public void keepIf(Evaluator test, Frame frame) {
    int kept = 0;
    for (int row = 0; row < size; row++) {
      if (test.isTrue(focus(row, frame))) {
        System.arraycopy(values, row * width, values, kept++ * width, width);
      }
    }
    Arrays.fill(values, kept * width, size * width, null);
    size = kept;
  }

  public void clear() {
    if (++clears % CLEARS_PER_ARRAY == 0) {
      values = new Object[values.length];
    } else {
      Arrays.fill(values, 0, size * width, null);
    }
    size = 0;
  }

  /** As a stream gives it. */
  public @Nullable Batch orNull() {
    return size == 0 ? null : this;
  }
}
