package dev.belfry.sql.live.step;

import dev.belfry.api.Row;
import dev.belfry.sql.executor.Executable;
import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.plan.TableScan;
import dev.belfry.sql.spi.type.SqlType;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The changed rows of a table that pass its scan's conditions. */
final class ScanStep implements Step {

  private final TableScan scan;
  private final long tableOid;
  private final Executable all;
  private final RowShape shape;
  private final Evaluator test;

  /** The outputs, and after them what only the conditions read. */
  private final int[] positions;

  private final List<SqlType> types;

  ScanStep(TableScan scan, SubPlans plans) {
    Set<Variable> read = new LinkedHashSet<>(scan.outputs());
    read.addAll(Expressions.variablesOf(scan.conjuncts()));
    List<Variable> layout = List.copyOf(read);
    this.scan = scan;
    this.tableOid = plans.query.catalog().reader().oidOf(scan.table().table());
    this.all = plans.compile(scan, scan.outputs());
    this.shape = new RowShape(scan.outputs());
    this.test = new ExpressionCompiler(layout).condition(Expressions.allOf(scan.conjuncts()));
    this.positions = layout.stream().mapToInt(scan.table()::positionOf).toArray();
    this.types = Expressions.typesOf(layout);
  }

  @Override
  public List<Variable> layout() {
    return scan.outputs();
  }

  @Override
  public void load(Pass pass, Consumer<@Nullable Object[]> rows) {
    pass.run(all, Frame.NO_ROW, rows);
  }

  @Override
  public Delta change(Pass pass) {
    Delta delta = new Delta(shape, pass);
    for (TableChange change : pass.changes) {
      if (change.tableOid() == tableOid) {
        @Nullable Object[] row = read(change.row());
        if (test.isTrue(pass.at(row))) {
          delta.add(Arrays.copyOf(row, scan.outputs().size()), change.weight());
        }
      }
    }
    return delta;
  }

  @Override
  public Outline outline() {
    return Outline.of("Changes of " + scan.table().table().name(), List.of());
  }

  private @Nullable Object[] read(Row stored) {
    @Nullable Object[] row = new Object[positions.length];
    for (int i = 0; i < row.length; i++) {
      row[i] = types.get(i).fromEngine(stored.get(positions[i]));
    }
    return row;
  }
}
