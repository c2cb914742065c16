package dev.belfry.sql.executor.group;

import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import com.google.common.primitives.Longs;
import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.sql.catalog.Comparer;
import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.spill.RowBuffer;
import dev.belfry.sql.planner.bound.BoundExpression.Comparison;
import dev.belfry.sql.planner.bound.OrderKey;
import dev.belfry.sql.planner.bound.Window;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.syntax.WindowFrame;
import dev.belfry.sql.syntax.WindowFrame.Place;
import dev.belfry.sql.syntax.WindowFrame.Unit;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds where the frames of one window call start, or where they end. */
final class FrameEdge {
  private static final Set<String> OVERFLOWS =
      Set.of(SqlState.NUMBER_OUT_OF_RANGE, SqlState.DATETIME_OUT_OF_RANGE);

  private final Unit unit;
  private final Place place;
  private final boolean isEnd;
  private final @Nullable Amount amount;
  private final @Nullable Reach reach;

  private record Amount(Evaluator value, SqlType type) {}

  /** For RANGE: a row's key, and that of the current row moved by the amount. */
  private record Reach(Evaluator key, Evaluator moved, Comparer comparer, OrderKey order) {}

  FrameEdge(Window window, boolean isEnd, ExpressionCompiler expressions) {
    WindowFrame.Bound<Window.Offset> bound =
        isEnd ? window.frame().end() : window.frame().start();
    Window.Offset offset = bound.offset();
    Comparison range = offset == null ? null : offset.reach();
    this.unit = window.frame().unit();
    this.place = bound.place();
    this.isEnd = isEnd;
    this.amount = offset == null
        ? null
        : new Amount(expressions.compile(offset.amount()), offset.amount().type());
    this.reach = range == null
        ? null
        : new Reach(
            expressions.compile(range.left()),
            expressions.compile(range.right()),
            range.comparer(),
            window.orderBy().get(0));
  }

  /** Follows the edge through the partitions of one run. It only ever moves forward in each. */
  final class Follower {
    private final Partition partition;
    private final Frame frame;
    private final RowBuffer.Reader reader;

    /** For ROWS and GROUPS, negative if it lies before the current row. */
    private final long count;

    private long row;
    private long group;

    Follower(Partition partition, Frame frame) {
      this.partition = partition;
      this.frame = frame;
      this.reader = partition.newReader(frame);
      long steps = amount != null && checked(amount, frame) instanceof Long given ? given : 0;
      this.count = place == Place.PRECEDING ? -steps : steps;
    }

    void restart() {
      row = 0;
      group = 0;
    }

    /** The first row of the current row's frame, or the one after its last. */
    long position() {
      long beyond = isEnd ? 1 : 0;
      if (place == Place.UNBOUNDED_PRECEDING || place == Place.UNBOUNDED_FOLLOWING) {
        return beyond * partition.size();
      } else if (unit == Unit.ROWS) {
        return Longs.constrainToRange(
            LongMath.saturatedAdd(partition.current + beyond, count), 0, partition.size());
      } else if (reach != null && reach.key.evaluate(frame.at(partition.currentRow(), 0)) != null) {
        return inRange(reach);
      } else if (unit == Unit.RANGE) {
        return isEnd ? partition.endOfPeers : partition.firstPeer;
      }
      long wanted = LongMath.saturatedAdd(partition.peerGroup + beyond, count);
      for (; group < wanted && row < partition.size(); group++) {
        row = partition.endOfPeersOf(row, reader);
      }
      return row;
    }

    private long inRange(Reach range) {
      Object limit = limit(range);
      int outwards = place == Place.PRECEDING ? 1 : -1;
      boolean isUndefined =
          isNaN(limit) && !isNaN(range.key.evaluate(frame)); // infinity less infinity
      for (; row < partition.size(); row++) {
        Object key = range.key.evaluate(frame.at(reader.get(row), 0));
        int sign = key == null
            ? (range.order.nullsFirst() ? -1 : 1)
            : isUndefined
                ? signOfUndefined(range, key)
                : limit == null ? outwards : signOf(range, key, limit);
        if (sign > 0 || (sign == 0 && !isEnd)) {
          break;
        }
      }
      return row;
    }

    /** Null if it lies beyond every value, as after an overflow. */
    private @Nullable Object limit(Reach range) {
      Object key = requireNonNull(range.key.evaluate(frame));
      try {
        Object moved = requireNonNull(range.moved.evaluate(frame));
        int sign = signOf(range, key, moved);
        return !isNaN(moved) && (place == Place.PRECEDING ? sign < 0 : sign > 0) ? null : moved;
      } catch (BelfryException e) {
        if (OVERFLOWS.contains(e.code())) {
          return null;
        }
        throw e;
      }
    }

    /** Every number counts as reaching such a limit, and NaN as beyond it. */
    private int signOfUndefined(Reach range, Object key) {
      return !isNaN(key) ? 0 : range.order.descending() ? -1 : 1;
    }

    /** In the window's order. */
    private int signOf(Reach range, Object key, Object limit) {
      return Integer.signum(range.comparer.compare(key, limit, frame))
          * (range.order.descending() ? -1 : 1);
    }
  }

  private static boolean isNaN(@Nullable Object value) {
    return value instanceof Number number && Double.isNaN(number.doubleValue());
  }

  private static Object checked(Amount amount, Frame frame) {
    Object value = amount.value.evaluate(frame);
    if (value == null) {
      throw SqlError.NULL_NOT_ALLOWED.because("the offset of a frame cannot be NULL");
    }
    if (amount.type.requireOrder().compare(value, amount.type.parse("0", frame)) < 0
        || isNaN(value)) {
      throw SqlError.BAD_FRAME_OFFSET.because("the offset of a frame cannot be negative");
    }
    return value;
  }
}
