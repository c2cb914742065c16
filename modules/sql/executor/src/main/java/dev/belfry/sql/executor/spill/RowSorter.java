package dev.belfry.sql.executor.spill;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.spi.type.SqlType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Sorts rows, and keeps equal ones in the order they came. Under a limit it holds about twice that
 * many. For one thread at a time.
 */
public final class RowSorter {
  private static final int MAX_MERGED_RUNS = 256;
  private static final int MIN_TRIMMED_ROWS = 256;
  private static final int COMPARISONS_PER_CHECK = 1 << 16;

  private final List<SqlType> types;
  private final Comparator<@Nullable Object[]> order;
  private final long limit;
  private final Frame frame;
  private final WorkMemory memory;
  private List<@Nullable Object[]> held = new ArrayList<>();
  private List<RowFile> runs = new ArrayList<>(0);

  /** Once enough rows are known that come no later than this, one that does is dropped. */
  private @Nullable Object @Nullable [] last;

  private int comparisons;

  public RowSorter(
      List<SqlType> types, Comparator<@Nullable Object[]> order, long limit, Frame frame) {
    this.types = types;
    this.order = order;
    this.limit = Math.max(1, limit);
    this.frame = frame;
    this.memory = new WorkMemory("the sort", frame);
  }

  /** It keeps the array. */
  public void add(@Nullable Object[] row) {
    if (last != null && order.compare(row, last) >= 0) {
      return;
    }
    long bytes = WorkMemory.sizeOf(row, types);
    if (!memory.tryTake(bytes)) {
      spill();
      memory.take(bytes);
    }
    held.add(row);
    if (held.size() >= MIN_TRIMMED_ROWS && held.size() / 2 > limit) {
      sortHeld();
      memory.resize(
          held.stream().mapToLong(one -> WorkMemory.sizeOf(one, types)).sum());
    }
  }

  /** The rows in order. What they take is given back after the last. */
  public RowSource finish() {
    if (runs.isEmpty()) {
      sortHeld();
      RowSource rows = RowSource.of(held);
      return () -> {
        @Nullable Object[] row = held.isEmpty() ? null : rows.next();
        if (row == null) {
          held.clear();
          memory.resize(0);
        }
        return row;
      };
    }
    spill();
    long perRun = runs.stream().mapToLong(RowFile::readingBytes).max().orElseThrow();
    int width = Ints.constrainToRange(
        Ints.saturatedCast(frame.workMemory() / 4 / perRun), 4, MAX_MERGED_RUNS);
    while (runs.size() > width) {
      runs = Expressions.map(Lists.partition(runs, width), some -> write(merge(some)));
    }
    memory.take(runs.size() * 2L * RowFile.USUAL_CHUNK_BYTES);
    return merge(runs);
  }

  private void sortHeld() {
    Comparator<@Nullable Object[]> checked = (first, second) -> {
      if (++comparisons % COMPARISONS_PER_CHECK == 0) {
        frame.checkStatement();
      }
      return order.compare(first, second);
    };
    if (order instanceof RowOrder byKeys) {
      byKeys.sort(held, checked);
    } else {
      held.sort(checked);
    }
    if (held.size() > limit) {
      held.subList((int) limit, held.size()).clear();
      last = held.get(held.size() - 1);
    }
  }

  private void spill() {
    sortHeld();
    runs.add(write(RowSource.of(held)));
    held = new ArrayList<>();
    memory.resize(0);
  }

  private RowFile write(RowSource rows) {
    RowFile run = new RowFile(types, memory);
    for (@Nullable Object[] row = rows.next(); row != null; row = rows.next()) {
      run.append(row);
    }
    return run.seal();
  }

  private RowSource merge(List<RowFile> some) {
    PriorityQueue<Head> heads = new PriorityQueue<>((first, second) -> {
      int sign = order.compare(first.row, second.row);
      return sign != 0 ? sign : Integer.compare(first.run, second.run);
    });
    for (int run = 0; run < some.size(); run++) {
      advance(run, some.get(run).consume(frame), heads);
    }
    return () -> {
      Head head = heads.poll();
      if (head == null) {
        return null;
      }
      advance(head.run, head.rest, heads);
      return head.row;
    };
  }

  private static void advance(int run, RowSource rest, Queue<Head> heads) {
    @Nullable Object[] row = rest.next();
    if (row != null) {
      heads.add(new Head(run, row, rest));
    }
  }

  @SuppressWarnings("ArrayRecordComponent")
  private record Head(int run, @Nullable Object[] row, RowSource rest) {}
}
