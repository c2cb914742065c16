package dev.belfry.sql.executor.join;

import com.google.common.collect.Lists;
import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.operator.Batch;
import dev.belfry.sql.executor.operator.Demand;
import dev.belfry.sql.executor.operator.Operator;
import dev.belfry.sql.executor.operator.Rounds;
import dev.belfry.sql.executor.operator.RowStream;
import dev.belfry.sql.executor.operator.SharedRows;
import dev.belfry.sql.executor.operator.StepCompiler;
import dev.belfry.sql.executor.spill.HashTable;
import dev.belfry.sql.executor.spill.RowSource;
import dev.belfry.sql.executor.spill.WorkMemory;
import dev.belfry.sql.planner.bound.Correlation;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.plan.Join;
import dev.belfry.sql.planner.plan.Plans;
import dev.belfry.sql.spi.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Gathers a batch of left rows, scans the right table for all their keys as one list, and joins the
 * two by hashing.
 */
public final class IndexJoinOperator implements Operator {
  private static final int MAX_KEYS = 1024;

  /**
   * Lists for several columns match more than the pairs that are sought. This much more is fine.
   */
  private static final int MAX_ROWS_PER_KEY = 16;

  private final Operator left;
  private final Operator right;
  private final JoinShape shape;
  private final List<SqlType> leftTypes;
  private final int[] slots;
  private final Evaluator[] listed;
  private final boolean suitsWorkers;
  private final boolean readsAhead;

  public IndexJoinOperator(Join join, StepCompiler compiler) {
    left = compiler.compile(join.left());
    right = compiler.compile(join.right());
    shape = new JoinShape(join, compiler);
    leftTypes = Expressions.typesOf(join.left().outputs());
    slots = join.lateral().stream().mapToInt(one -> one.value().slot()).toArray();
    listed = compiler
        .expressions(join.left().outputs())
        .compileAll(Lists.transform(join.lateral(), Correlation::argument));
    suitsWorkers =
        Plans.suitWorkers(Expressions.concat(join.expressions(), join.right().expressions()));
    readsAhead = !Plans.isVolatile(join.left());
  }

  @Override
  public RowStream open(Frame frame, Demand demand) {
    return new Batches(left.open(frame, demand.roughly()), frame, demand.rows(), MAX_KEYS).joined();
  }

  @Override
  public void readInParts(Frame frame, BiConsumer<RowStream, Frame> reader) {
    left.read(frame, suitsWorkers, (rows, part) -> {
      if (suitsWorkers && readsAhead && !part.isInWorker()) {
        SharedRows shared = new SharedRows(rows, leftTypes, part);
        shared.read((share, worker) -> join(share, shared.pieceRows(), worker, reader));
      } else {
        join(rows, MAX_KEYS, part, reader);
      }
    });
  }

  private void join(RowStream rows, int maxKeys, Frame frame, BiConsumer<RowStream, Frame> reader) {
    reader.accept(new Batches(rows, frame, maxKeys, maxKeys).joined(), frame);
  }

  /** One pass over the left rows. */
  private final class Batches {
    private final RowStream rows;
    private final Frame frame;
    private final Rounds rounds;
    private final List<@Nullable Object[]> gathered = new ArrayList<>();
    private final int maxSize;
    private int size;

    Batches(RowStream rows, Frame frame, long firstSize, int maxSize) {
      this.rows = rows;
      this.frame = frame;
      this.rounds = new Rounds(frame);
      this.maxSize = Math.min(maxSize, MAX_KEYS);
      this.size = (int) Math.max(1, Math.min(firstSize, this.maxSize));
    }

    RowStream joined() {
      return RowStream.inTurn(this::next);
    }

    private @Nullable RowStream next() {
      gather();
      if (gathered.isEmpty()) {
        return null;
      }
      Frame round = rounds.next();
      for (int i = 0; i < slots.length; i++) {
        Evaluator key = listed[i];
        List<@Nullable Object> keys =
            Expressions.map(gathered, row -> key.evaluate(frame.at(row, 0)));
        round.setOuterValue(slots[i], keys);
      }
      HashTable.Builder builder = new HashTable.Builder(shape.keys, shape.heldTypes, round);
      right.read(round, frame.isInWorker(), (found, part) -> shape.addAll(found, part, builder));
      HashTable table = builder.build();
      boolean isWasteful =
          slots.length > 1 && table.size() > (long) MAX_ROWS_PER_KEY * gathered.size();
      size = isWasteful ? Math.max(1, size / 2) : Math.min(maxSize, 2 * size);
      return new JoinStream(
          shape,
          RowStream.of(RowSource.of(gathered), leftTypes, round),
          Matches.in(table, null, round),
          round);
    }

    private void gather() {
      gathered.clear();
      long bytes = 0;
      do {
        Batch batch = rows.next(Math.min(size - gathered.size(), Batch.MAX_ROWS));
        if (batch == null) {
          return;
        }
        for (int row = 0; row < batch.size(); row++) {
          gathered.add(batch.copyOf(row));
        }
        bytes += batch.size() * WorkMemory.sizeOf(Expressions.last(gathered), leftTypes);
      } while (readsAhead && gathered.size() < size && bytes < 4 * Batch.MAX_BYTES);
    }
  }
}
