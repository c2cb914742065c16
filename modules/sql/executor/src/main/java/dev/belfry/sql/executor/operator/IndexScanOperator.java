package dev.belfry.sql.executor.operator;

import static java.util.stream.Collectors.joining;

import dev.belfry.api.Cursor;
import dev.belfry.api.Explanation;
import dev.belfry.api.Index;
import dev.belfry.api.Report;
import dev.belfry.api.Scan;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.plan.Plan.IndexScan;
import dev.belfry.sql.planner.plan.Plan.TableScan;
import dev.belfry.sql.spi.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Scans an index, filters its rows, and sorts them unless they come in order. */
final class IndexScanOperator implements Operator {
  private final TableScan step;
  private final IndexChoice choice;
  private final @Nullable RowFilter filter;
  private final RowSorter sorter;

  /** Null unless the stored rows themselves are wanted. */
  private final @Nullable RowReader wholeRows;

  /** For each value, its type if its size varies. */
  private final @Nullable SqlType[] measured;

  IndexScanOperator(IndexScan scan) {
    step = scan.scan();
    ExpressionCompiler expressions = new ExpressionCompiler(step.outputs());
    choice = new IndexChoice(scan);
    filter = step.filter() == null ? null : new RowFilter(step.filter(), expressions);
    sorter = new RowSorter(scan.order(), expressions);
    wholeRows = step.outputs().contains(step.table().row())
        ? new RowReader(step.table(), step.outputs())
        : null;
    measured = step.outputs().stream()
        .map(one -> one.type().size() < 0 ? one.type() : null)
        .toArray(SqlType[]::new);
  }

  @Override
  public RowStream open(Frame frame, Demand demand) {
    IndexChoice.Chosen chosen = choice.choose(frame, demand.rows());
    Cursor cursor = frame.transaction().scan(limited(chosen, demand));
    frame.onClose(cursor::close);
    RowStream rows = wholeRows == null ? values(cursor, frame) : storedRows(cursor, wholeRows);
    rows = filter == null ? rows : filter.apply(rows, frame);
    return chosen.candidate().isOrdered() ? rows : sorter.sort(rows, frame, demand);
  }

  @Override
  public List<String> explain(Frame frame, Demand demand, boolean analyze) {
    IndexChoice.Chosen chosen = choice.choose(frame, demand.rows());
    Index index = chosen.candidate().index();
    List<String> lines = new ArrayList<>();
    lines.add("Index %sScan%s using %s on %s  (estimated entries=%d)"
        .formatted(
            chosen.candidate().isCovering() && !index.isPrimary() ? "Only " : "",
            chosen.candidate().isBackward() ? " Backward" : "",
            index.name(),
            index.table().name(),
            frame.transaction().estimate(chosen.scan())));
    if (!step.conditions().isEmpty()) {
      lines.add(step.conditions().stream()
          .map(one -> (one.isExact() ? "" : "the prefix of ") + RowFilter.show(one.source()))
          .collect(joining(" AND ", "  Conditions: ", "")));
    }
    if (filter != null) {
      lines.add("  " + filter);
    }
    if (analyze) {
      Explanation run = frame.transaction().explain(limited(chosen, demand));
      addRows(run.summary(), lines);
      addRows(run.workers(), lines);
    }
    return chosen.candidate().isOrdered() ? lines : Operator.above("Sort", lines);
  }

  /** A limit is passed on only if every row that the scan gives will count towards it. */
  private Scan limited(IndexChoice.Chosen chosen, Demand demand) {
    boolean exact =
        chosen.candidate().isOrdered() && filter == null && demand.limit() < Long.MAX_VALUE;
    return exact ? chosen.scan().limit(demand.limit()) : chosen.scan();
  }

  private RowStream values(Cursor cursor, Frame frame) {
    Batch batch = new Batch(measured.length);
    WorkMemory memory = WorkMemory.unlimited("the rows of a scan", frame);
    return wanted -> {
      batch.clear();
      long bytes = 0;
      while (batch.size() < wanted && bytes < Batch.MAX_BYTES && cursor.next()) {
        int offset = batch.add();
        bytes += read(cursor, batch.values(), offset);
      }
      memory.resize(bytes);
      return batch.orNull();
    };
  }

  /** Returns about how much heap the values take. */
  private long read(Cursor cursor, @Nullable Object[] values, int offset) {
    long bytes = 0;
    for (int i = 0; i < measured.length; i++) {
      Object value = cursor.get(i);
      SqlType type = measured[i];
      values[offset + i] = value;
      bytes += value == null || type == null ? 3 * Long.BYTES : type.heapBytes(value);
    }
    return bytes;
  }

  /** One at a time, since each is about to be locked and its size is not known. */
  private RowStream storedRows(Cursor cursor, RowReader reader) {
    Batch batch = new Batch(measured.length);
    return wanted -> {
      batch.clear();
      if (cursor.next()) {
        int offset = batch.add();
        reader.read(cursor.row(), batch.values(), offset);
      }
      return batch.orNull();
    };
  }

  private static void addRows(Report report, List<String> lines) {
    for (List<@Nullable Object> row : report.rows()) {
      lines.add(IntStream.range(0, row.size())
          .mapToObj(i -> report.columns().get(i) + "=" + row.get(i))
          .collect(joining(" ", "  ", "")));
    }
  }
}
