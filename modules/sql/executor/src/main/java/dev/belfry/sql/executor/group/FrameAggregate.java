package dev.belfry.sql.executor.group;

import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.spill.RowBuffer;
import dev.belfry.sql.executor.spill.WorkMemory;
import dev.belfry.sql.spi.type.SqlType;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate over the frames of a partition. A frame that only grows keeps its state. Any other
 * gets a new one, which takes whole blocks of rows at once if states can be merged, so a wide frame
 * costs little more than a narrow one.
 */
final class FrameAggregate {
  /** A block has this many rows, or blocks of the level below. */
  private static final int BLOCK_BITS = 5;

  /** The last digits of a sum of floats depend on its order, so blocks are kept for wide frames. */
  private static final int MIN_FLOAT_ROWS = 1024;

  private final Accumulator accumulator;
  private final RowBuffer.Reader rows;
  private final Frame frame;
  private final long minRowsForBlocks;
  private final WorkMemory stateMemory;
  private final WorkMemory blockMemory;
  private final Map<Block, Object> blocks = new HashMap<>();

  private @Nullable Object state;
  private @Nullable Object result;
  private long[] covered = {};

  private record Block(long first, long size) {}

  FrameAggregate(Accumulator accumulator, SqlType type, RowBuffer.Reader rows, Frame frame) {
    this.accumulator = accumulator;
    this.rows = rows;
    this.frame = frame;
    this.minRowsForBlocks = accumulator.body.merge() == null
        ? Long.MAX_VALUE
        : type.name().startsWith("float") ? MIN_FLOAT_ROWS : 2 << BLOCK_BITS;
    this.stateMemory = new WorkMemory("a window's aggregate", frame);
    this.blockMemory = new WorkMemory("a window's aggregate", frame);
  }

  void restart() {
    state = null;
    blocks.clear();
    blockMemory.resize(0);
  }

  /** {@code ranges} has pairs of a first row and an end. */
  @Nullable
  Object over(long[] ranges) {
    Object sum = state;
    if (sum != null && Arrays.equals(ranges, covered)) {
      return result;
    }
    if (sum != null && ranges.length == 2 && ranges[0] == covered[0] && ranges[1] > covered[1]) {
      add(sum, covered[1], ranges[1], 1);
    } else {
      stateMemory.resize(0);
      sum = accumulator.start(frame);
      for (int i = 0; i < ranges.length; i += 2) {
        long count = ranges[i + 1] - ranges[i];
        add(sum, ranges[i], ranges[i + 1], count >= minRowsForBlocks ? count : 1);
      }
    }
    state = sum;
    covered = ranges;
    result = accumulator.result(sum, frame);
    return result;
  }

  /** Adds some rows, in blocks of at most {@code largest}. */
  private void add(Object sum, long from, long to, long largest) {
    for (long row = from; row < to; ) {
      long size = 1;
      for (long larger = 1 << BLOCK_BITS;
          row % larger == 0 && larger <= Math.min(largest, to - row);
          larger <<= BLOCK_BITS) {
        size = larger;
      }
      if (size == 1) {
        stateMemory.take(accumulator.add(sum, frame.at(rows.get(row), 0)));
      } else {
        accumulator.merge(sum, stateOf(new Block(row, size)), frame);
      }
      row += size;
    }
  }

  private Object stateOf(Block block) {
    Object known = blocks.get(block);
    if (known == null) {
      frame.checkStatement();
      known = accumulator.start(frame);
      add(known, block.first, block.first + block.size, block.size - 1);
      if (block.size > 1 << BLOCK_BITS) {
        blockMemory.take(2 * Accumulator.STATE_BYTES);
      } else if (!blockMemory.tryTake(2 * Accumulator.STATE_BYTES)) {
        return known;
      }
      blocks.put(block, known);
    }
    return known;
  }
}
