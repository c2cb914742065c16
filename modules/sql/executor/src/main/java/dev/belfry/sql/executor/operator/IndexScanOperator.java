package dev.belfry.sql.executor.operator;

import dev.belfry.api.Condition;
import dev.belfry.api.Cursor;
import dev.belfry.api.Scan;
import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.spill.WorkMemory;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.plan.IndexScan;
import dev.belfry.sql.planner.plan.Plans;
import dev.belfry.sql.planner.plan.TableScan;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Scans an index, filters its rows, and sorts them unless they come in order. */
public final class IndexScanOperator implements Operator {
  private final IndexScan step;
  private final IndexChoice choice;
  private final @Nullable Evaluator filter;
  private final boolean isVolatile;
  private final boolean suitsWorkers;
  private final int width;

  /**
   * The values that the filter reads, and those that are decoded only for the rows that pass it.
   */
  private final CursorReader tested;

  private final CursorReader others;

  public IndexScanOperator(IndexScan step, StepCompiler compiler) {
    TableScan scan = step.scan();
    BoundExpression condition = scan.filter();
    Set<Variable> read = Expressions.variablesOf(condition);
    this.step = step;
    choice = new IndexChoice(step, compiler);
    filter = condition == null ? null : compiler.expressions(scan.outputs()).compile(condition);
    isVolatile = condition != null && Expressions.isVolatile(condition);
    suitsWorkers = Plans.suitWorkers(Expressions.conjunctsOf(condition));
    width = scan.outputs().size();
    tested = new CursorReader(scan, read::contains);
    others = new CursorReader(scan, variable -> !read.contains(variable));
  }

  @Override
  public Operator narrowed(Variable column, List<@Nullable Object> values) {
    IndexChoice listed = choice.where(
        Condition.any(step.scan().table().columnOf(column), Condition.Operator.EQUAL, values));
    return new Operator() {
      @Override
      public RowStream open(Frame frame, Demand demand) {
        return IndexScanOperator.this.open(listed, frame, demand);
      }

      @Override
      public void readInParts(Frame frame, BiConsumer<RowStream, Frame> reader) {
        new Unsorted(listed.choose(frame, Long.MAX_VALUE).scan()).readInParts(frame, reader);
      }
    };
  }

  @Override
  public RowStream open(Frame frame, Demand demand) {
    return open(choice, frame, demand);
  }

  private RowStream open(IndexChoice among, Frame frame, Demand demand) {
    IndexChoice.Chosen chosen = among.choose(frame, demand.rows());
    if (!chosen.candidate().isOrdered()) {
      return SortOperator.sort(
          new Unsorted(chosen.scan()), step.order(), step.outputs(), frame, demand);
    }
    // A limit is passed on only if every row that the scan gives will count towards it.
    boolean isExact = filter == null && demand.limit() < Long.MAX_VALUE;
    return new Unsorted(isExact ? chosen.scan().limit(demand.limit()) : chosen.scan())
        .open(frame, demand);
  }

  @Override
  public void readInParts(Frame frame, BiConsumer<RowStream, Frame> reader) {
    if (step.order().isEmpty()) {
      new Unsorted(choice.choose(frame, Long.MAX_VALUE).scan()).readInParts(frame, reader);
    } else {
      read(frame, false, reader);
    }
  }

  private RowStream rows(Cursor cursor, Frame frame) {
    Batch batch = new Batch(width);
    WorkMemory memory = new WorkMemory("the rows of a scan", frame);
    return wanted -> {
      batch.clear();
      long bytes = 0;
      while (batch.size() < (isVolatile ? 1 : wanted) && bytes < Batch.MAX_BYTES && cursor.next()) {
        int offset = batch.add();
        long rowBytes = tested.read(cursor, batch.values(), offset);
        if (filter == null || filter.isTrue(frame.at(batch.values(), offset))) {
          bytes += rowBytes + others.read(cursor, batch.values(), offset);
        } else {
          batch.removeLast();
        }
      }
      memory.resize(bytes);
      return batch.orNull();
    };
  }

  /** The filtered rows of one scan, as the engine gives them. */
  private final class Unsorted implements Operator {
    private final Scan scan;

    Unsorted(Scan scan) {
      this.scan = scan;
    }

    @Override
    public RowStream open(Frame frame, Demand demand) {
      Cursor cursor = frame.view().scan(frame.isInWorker() ? scan.parallel(1) : scan);
      frame.onClose(cursor::close);
      return rows(cursor, frame);
    }

    @Override
    public void readInParts(Frame frame, BiConsumer<RowStream, Frame> reader) {
      if (!suitsWorkers) {
        read(frame, false, reader);
        return;
      }
      var unused = frame
          .view()
          .scanInParts(frame.isInWorker() ? scan.parallel(1) : scan, cursor -> {
            try (Frame part = cursor.isPart() ? frame.forWorker() : frame.inner()) {
              reader.accept(rows(cursor, part), part);
              return true;
            }
          });
    }
  }
}
