package dev.belfry.sql.executor.join;

import com.google.common.primitives.Ints;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.operator.Batch;
import dev.belfry.sql.executor.operator.Demand;
import dev.belfry.sql.executor.operator.Operator;
import dev.belfry.sql.executor.operator.RowStream;
import dev.belfry.sql.executor.operator.StepCompiler;
import dev.belfry.sql.executor.spill.HashTable;
import dev.belfry.sql.executor.spill.WorkMemory;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.VariableFactory;
import dev.belfry.sql.planner.plan.Compute;
import dev.belfry.sql.planner.plan.IndexScan;
import dev.belfry.sql.planner.plan.Join;
import dev.belfry.sql.planner.plan.Plans;
import dev.belfry.sql.spi.type.StoredType;
import dev.belfry.sql.syntax.JoinKind;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Holds the right rows by their keys, if it has any, and searches them for each left row. */
public final class HashJoinOperator implements Operator {
  /** With no more right rows than this, a left scan seeks their keys in its index. */
  private static final int MAX_SOUGHT_KEYS = 4096;

  private final Operator left;
  private final Operator right;
  private final JoinShape shape;
  private final boolean suitsWorkers;

  /** Whether one table serves all the times that the join is started in a run. */
  private final boolean keepsTable;

  /** The first key, if the left side is a scan that can seek it. */
  private final @Nullable Variable indexedKey;

  public HashJoinOperator(Join join, StepCompiler compiler) {
    indexedKey = indexedKeyOf(join);
    left = compiler.compile(join.left());
    right = compiler.compile(join.right());
    shape = new JoinShape(join, compiler);
    suitsWorkers = Plans.suitWorkers(join.expressions());
    keepsTable = compiler.isRepeated()
        && Plans.isInvariant(Compute.over(
            join.right(),
            Expressions.map(join.keys(), key -> new VariableFactory().output("key", key.right()))));
  }

  @Override
  public RowStream open(Frame frame, Demand demand) {
    HashTable table = table(frame);
    if (isFutile(table)) {
      return RowStream.NONE;
    }
    boolean[] used = marks(table, frame);
    RowStream joined = new JoinStream(
        shape,
        leftOf(table, frame).open(frame, demand.roughly()),
        Matches.in(table, used, frame),
        frame);
    if (used == null) {
      return joined;
    }
    Iterator<RowStream> parts = List.of(joined, rest(table, used, frame)).iterator();
    return RowStream.inTurn(() -> parts.hasNext() ? parts.next() : null);
  }

  /** Workers that mark a row all write the same, and have ended before the marks are read. */
  @Override
  public void readInParts(Frame outer, BiConsumer<RowStream, Frame> reader) {
    try (Frame frame = outer.inner()) {
      HashTable table = table(frame);
      if (isFutile(table)) {
        reader.accept(RowStream.NONE, frame);
        return;
      }
      boolean[] used = marks(table, frame);
      leftOf(table, frame)
          .read(
              frame,
              suitsWorkers,
              (rows, part) -> reader.accept(
                  new JoinStream(shape, rows, Matches.in(table, used, part), part), part));
      if (used != null) {
        reader.accept(rest(table, used, frame), frame);
      }
    }
  }

  private static @Nullable Variable indexedKeyOf(Join join) {
    return join.left() instanceof IndexScan scan
            && scan.order().isEmpty()
            && !join.kind().keepsUnmatchedLeft()
            && !join.keys().isEmpty()
            && join.keys().get(0).left() instanceof Variable key
            && key.type() instanceof StoredType
            && scan.candidates().stream()
                .flatMap(candidate -> candidate.index().keys().stream().limit(1))
                .anyMatch(first -> key.equals(scan.scan().table().variableOf(first.column())))
        ? key
        : null;
  }

  /**
   * Where the planner expected too many right rows, this makes up for the index join that it passed
   * over.
   */
  private Operator leftOf(HashTable table, Frame frame) {
    if (indexedKey == null || table.size() > MAX_SOUGHT_KEYS || !table.isInMemory()) {
      return left;
    }
    List<@Nullable Object> keys = new ArrayList<>();
    HashTable.Search rows = table.search(frame);
    for (rows.seekAll(); rows.next(); ) {
      keys.add(rows.row()[0]);
    }
    return left.narrowed(indexedKey, keys);
  }

  private HashTable table(Frame frame) {
    return keepsTable ? frame.once(this, this::build) : build(frame);
  }

  private HashTable build(Frame frame) {
    HashTable.Builder table = new HashTable.Builder(shape.keys, shape.heldTypes, frame);
    right.read(frame, suitsWorkers, (rows, part) -> shape.addAll(rows, part, table));
    return table.build();
  }

  private boolean isFutile(HashTable table) {
    return table.size() == 0 && !shape.kind.keepsUnmatchedLeft();
  }

  private boolean @Nullable [] marks(HashTable table, Frame frame) {
    if (!shape.kind.endsWithRightRows()) {
      return null;
    }
    new WorkMemory("the matched rows of a join", frame).take(table.size());
    return new boolean[Ints.checkedCast(table.size())];
  }

  /** The right rows that the join ends with. */
  private RowStream rest(HashTable table, boolean[] used, Frame frame) {
    HashTable.Search rows = table.search(frame);
    rows.seekAll();
    Batch out = new Batch(shape.width());
    return wanted -> {
      frame.checkStatement();
      out.clear();
      for (long bytes = 0; out.size() < wanted && bytes < Batch.MAX_BYTES && rows.next(); ) {
        if (used[(int) rows.number()] == (shape.kind == JoinKind.RIGHT_SEMI)) {
          shape.emit(out, null, 0, rows.row());
          bytes += WorkMemory.sizeOf(rows.row(), shape.heldTypes);
        }
      }
      return out.orNull();
    };
  }
}
