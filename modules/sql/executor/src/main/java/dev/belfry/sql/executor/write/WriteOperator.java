package dev.belfry.sql.executor.write;

import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.api.Row;
import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.operator.Demand;
import dev.belfry.sql.executor.operator.Operator;
import dev.belfry.sql.executor.operator.RowReader;
import dev.belfry.sql.executor.operator.RowStream;
import dev.belfry.sql.executor.operator.StepCompiler;
import dev.belfry.sql.executor.rules.InsteadWriter;
import dev.belfry.sql.executor.rules.TableWriter;
import dev.belfry.sql.executor.spill.RowBuffer;
import dev.belfry.sql.executor.spill.RowSource;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Output;
import dev.belfry.sql.planner.bound.Returning;
import dev.belfry.sql.planner.bound.Source;
import dev.belfry.sql.planner.bound.Source.TableSource;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.syntax.WriteKind;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A step that changes a table. It does all its work at once, and holds the rows of RETURNING. */
public abstract class WriteOperator implements Operator {
  final Operator input;
  final ExpressionCompiler expressions;

  /** What it may do. The constructors fill it. */
  final Set<WriteKind> writes = EnumSet.noneOf(WriteKind.class);

  private final TableSource target;
  private final BitSet assigned = new BitSet();
  private final List<SqlType> types;
  private final Evaluator[] returned;
  private final List<Returning.ViewCheck> checks;
  private final Evaluator[] checkers;

  /** For each value that RETURNING reads, its place in the input's row; negative if it has none. */
  private final int[] fromInput;

  private final List<RowReader> versions;
  private final int actionPosition;

  WriteOperator(Plan.Writing step, StepCompiler compiler) {
    Returning returning = step.returning();
    List<BoundExpression> values = Output.expressionsOf(returning.outputs());
    List<Variable> layout =
        List.copyOf(Expressions.variablesOf(Expressions.visitedBy(returning::map)));
    target = step.table();
    input = compiler.compile(step.input());
    expressions = compiler.expressions(step.input().outputs());
    types = Expressions.typesOf(values);
    returned = compiler.expressions(layout).compileAll(values);
    checks = returning.checks();
    checkers = compiler
        .expressions(layout)
        .compileAll(Expressions.map(checks, Returning.ViewCheck::condition));
    fromInput = layout.stream().mapToInt(expressions.layout()::indexOf).toArray();
    versions = Expressions.map(returning.versions(), version -> new RowReader(version, layout));
    actionPosition = returning.action() == null ? -1 : layout.indexOf(returning.action());
  }

  abstract void write(TableWriter writer, Frame frame, WrittenRows written);

  /** Notes an update that the step may make. */
  final RowAssigner updating(RowAssigner assigner) {
    writes.add(WriteKind.UPDATE);
    assigner.positions().forEach(assigned::set);
    return assigner;
  }

  public final WrittenRows run(Frame frame) {
    WrittenRows written = new WrittenRows(frame);
    Source.InsteadOf view = target.view();
    write(
        view == null
            ? TableWriter.open(target.table(), writes, assigned, frame)
            : InsteadWriter.open(view.viewOid(), writes, frame),
        frame,
        written);
    return written;
  }

  @Override
  public final RowStream open(Frame frame, Demand demand) {
    return RowStream.of(run(frame).rows(), types, frame);
  }

  /** Counts the rows that one run writes, and keeps what RETURNING makes of them. */
  public final class WrittenRows {
    private final Frame frame;
    private @Nullable RowBuffer results;
    private long count;

    private WrittenRows(Frame frame) {
      this.frame = frame;
    }

    public long count() {
      return count;
    }

    public RowSource rows() {
      return results == null ? () -> null : results.rows(frame);
    }

    /** Counts an insert or update, unless a trigger has had it left out. */
    void addUnlessNull(@Nullable Row before, @Nullable Row after) {
      if (after != null) {
        add(before, after);
      }
    }

    /** The input's row must be the one at hand, and is so no longer afterwards. */
    void add(@Nullable Row before, @Nullable Row after) {
      count++;
      if (!versions.isEmpty()) {
        @Nullable Object[] row = new Object[fromInput.length];
        Arrays.setAll(row, i -> fromInput[i] < 0 ? null : frame.value(fromInput[i]));
        versions.get(0).read(after == null ? before : after, row);
        versions.get(1).read(before, row);
        versions.get(2).read(after, row);
        if (actionPosition >= 0) {
          row[actionPosition] = before == null ? "INSERT" : after == null ? "DELETE" : "UPDATE";
        }
        for (int i = 0; after != null && i < checkers.length; i++) {
          if (!checkers[i].isTrue(frame.at(row, 0))) {
            throw SqlError.CHECK_OPTION_VIOLATION.because(
                "the new row would not be in view " + quote(checks.get(i).view()));
          }
        }
        if (returned.length > 0) {
          results = results == null ? new RowBuffer("RETURNING", types, frame) : results;
          results.add(Evaluator.evaluateAll(returned, frame.at(row, 0)));
        }
      }
      frame.releaseComputed();
      frame.checkStatement();
    }

    void addLoaded(long rows) {
      count += rows;
    }
  }
}
