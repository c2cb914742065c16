package dev.belfry.sql.executor.operator;

import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.spill.RowKeys;
import dev.belfry.sql.executor.spill.RowSource;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.plan.Branch;
import dev.belfry.sql.planner.plan.SetCount;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.syntax.SetOperator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** INTERSECT and EXCEPT, of rows that come with their equals. */
public final class SetCountOperator implements Operator {
  private final SetCount step;
  private final Operator input;
  private final List<SqlType> types;

  public SetCountOperator(SetCount step, StepCompiler compiler) {
    this.step = step;
    input = compiler.compile(
        new Branch(step.input(), Expressions.concat(step.outputs(), List.of(step.isRight()))));
    types = Expressions.typesOf(step.outputs());
  }

  @Override
  public RowStream open(Frame frame, Demand demand) {
    RowCursor rows = new RowCursor(input, frame, Demand.ALL);
    RowKeys keys = new RowKeys(types);
    RowSource counted = new RowSource() {
      private @Nullable Object @Nullable [] following = rows.nextCopy();
      private @Nullable Object @Nullable [] current;
      private long copies;

      @Override
      public @Nullable Object @Nullable [] next() {
        while (copies <= 0 && following != null) {
          @Nullable Object[] first = following;
          long[] sides = new long[2];
          for (; following != null && keys.equal(first, following); following = rows.nextCopy()) {
            sides[Boolean.TRUE.equals(following[types.size()]) ? 1 : 0]++;
          }
          current = first;
          copies = copiesOf(sides[0], sides[1]);
        }
        return copies-- > 0 ? current : null;
      }
    };
    return RowStream.of(counted, types, frame);
  }

  private long copiesOf(long left, long right) {
    long counted = step.all() ? left : Math.min(1, left);
    return step.operator() == SetOperator.INTERSECT ? Math.min(counted, right) : counted - right;
  }
}
