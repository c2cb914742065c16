package dev.belfry.sql.executor.group;

import com.google.common.collect.ObjectArrays;
import com.google.common.primitives.Longs;
import dev.belfry.sql.catalog.Routine;
import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.spill.RowBuffer;
import dev.belfry.sql.planner.bound.AggregateCall;
import dev.belfry.sql.planner.bound.BoundExpression.Call;
import dev.belfry.sql.planner.bound.WindowCall;
import dev.belfry.sql.spi.WindowRows;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.syntax.WindowFrame.Exclusion;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One window call, compiled. */
final class WindowFunction {
  private final Call call;
  private final Evaluator[] arguments;
  private final FrameEdge start;
  private final FrameEdge end;
  private final Exclusion exclusion;

  /** Null unless it is an aggregate. */
  private final @Nullable Accumulator accumulator;

  WindowFunction(WindowCall window, ExpressionCompiler expressions) {
    call = window.call();
    arguments = expressions.compileAll(call.operands());
    start = new FrameEdge(window.window(), false, expressions);
    end = new FrameEdge(window.window(), true, expressions);
    exclusion = window.window().frame().exclusion();
    accumulator = call.routine().body() instanceof Routine.Aggregating
        ? new Accumulator(AggregateCall.plain(call, window.filter()), expressions)
        : null;
  }

  Running start(Partition partition, Frame frame) {
    return new Running(partition, frame);
  }

  /** It, in one run. */
  final class Running implements WindowRows {
    private final Partition partition;
    private final Frame frame;
    private final RowBuffer.Reader reader;
    private final FrameEdge.Follower starts;
    private final FrameEdge.Follower ends;
    private final @Nullable FrameAggregate aggregate;

    private Running(Partition partition, Frame frame) {
      this.partition = partition;
      this.frame = frame;
      this.reader = partition.newReader(frame);
      this.starts = start.new Follower(partition, frame);
      this.ends = end.new Follower(partition, frame);
      this.aggregate =
          accumulator == null ? null : new FrameAggregate(accumulator, call.type(), reader, frame);
    }

    SqlType type() {
      return call.type();
    }

    /** Call it for each new partition. */
    void restart() {
      starts.restart();
      ends.restart();
      if (aggregate != null) {
        aggregate.restart();
      }
    }

    /** That of the partition's current row. */
    @Nullable
    Object value() {
      if (aggregate != null) {
        return aggregate.over(ranges());
      }
      @Nullable
      Object[] values = Evaluator.evaluateAll(arguments, frame.at(partition.currentRow(), 0));
      if (!call.routine().traits().acceptsNull() && Arrays.asList(values).contains(null)) {
        return null;
      }
      return ((Routine.Windowed) call.routine().body())
          .method()
          .call(frame, ObjectArrays.concat(this, values));
    }

    @Override
    public long size() {
      return partition.size();
    }

    @Override
    public long current() {
      return partition.current;
    }

    @Override
    public long firstPeer() {
      return partition.firstPeer;
    }

    @Override
    public long endOfPeers() {
      return partition.endOfPeers;
    }

    @Override
    public long peerGroup() {
      return partition.peerGroup;
    }

    @Override
    public long frameSize() {
      long[] ranges = ranges();
      return IntStream.range(0, ranges.length / 2)
          .mapToLong(i -> ranges[2 * i + 1] - ranges[2 * i])
          .sum();
    }

    @Override
    public long frameRow(long n) {
      long[] ranges = ranges();
      long rest = n;
      for (int i = 0; i < ranges.length; i += 2) {
        if (rest >= 0 && rest < ranges[i + 1] - ranges[i]) {
          return ranges[i] + rest;
        }
        rest -= ranges[i + 1] - ranges[i];
      }
      throw new IndexOutOfBoundsException("the frame has no row " + n);
    }

    @Override
    public @Nullable Object argument(int position, long row) {
      return row < 0 || row >= size()
          ? null
          : arguments[position].evaluate(frame.at(reader.get(row), 0));
    }

    /** The frame without the rows that it excludes, as pairs of a first row and an end. */
    private long[] ranges() {
      long from = starts.position();
      long to = Math.max(from, ends.position());
      long[] ranges = switch (exclusion) {
        case NO_OTHERS -> new long[] {from, to};
        case CURRENT_ROW -> new long[] {from, current(), current() + 1, to};
        case GROUP -> new long[] {from, firstPeer(), endOfPeers(), to};
        case TIES -> new long[] {from, firstPeer(), current(), current() + 1, endOfPeers(), to};
      };
      Arrays.setAll(ranges, i -> Longs.constrainToRange(ranges[i], from, to));
      return ranges;
    }
  }
}
