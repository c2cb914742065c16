package dev.belfry.sql.executor.operator;

import static java.util.Objects.requireNonNull;

import dev.belfry.sql.catalog.JavaMethod;
import dev.belfry.sql.catalog.Routine;
import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.bound.BoundExpression.Call;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Source.SetCall;
import dev.belfry.sql.spi.type.SqlType;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A call that gives rows. Any other expression gives a single one. */
final class SetFunction {
  private final Routine.@Nullable Tabular body;
  private final Evaluator call;
  private final List<SqlType> types;

  SetFunction(SetCall source, ExpressionCompiler expressions) {
    if (source.call() instanceof Call function
        && function.routine().body() instanceof Routine.Tabular tabular) {
      body = tabular;
      call = expressions.invocation(tabular.method(), function);
    } else {
      body = null;
      call = expressions.compile(source.call());
    }
    types = Expressions.typesOf(source.columns());
  }

  int width() {
    return types.size();
  }

  /** Calls it for the row at hand. */
  Iterator<?> start(Frame frame) {
    Object result = call.evaluate(frame);
    if (body == null) {
      return Collections.singleton(result).iterator();
    }
    if (result instanceof AutoCloseable resource) {
      frame.onCloseOfRoutine(() -> close(resource));
    }
    return result == null ? Collections.emptyIterator() : (Iterator<?>) result;
  }

  /**
   * Puts the next row's values at an offset. Returns about how much heap they take; -1 at the end.
   */
  long readNext(Iterator<?> items, @Nullable Object[] values, int offset, Frame frame) {
    Object item;
    try {
      if (!items.hasNext()) {
        return -1;
      }
      item = items.next();
    } catch (RuntimeException | LinkageError e) {
      throw requireNonNull(body).method().failure(e);
    }
    long bytes = 0;
    for (int i = 0; i < types.size() && item != null; i++) {
      JavaMethod accessor = body == null ? null : body.columns().get(i).accessor();
      Object value = accessor == null ? item : accessor.call(frame, item, null);
      values[offset + i] = value;
      bytes += value == null ? 0 : types.get(i).heapBytes(value);
    }
    return bytes;
  }

  private void close(AutoCloseable resource) {
    try {
      resource.close();
    } catch (Exception e) {
      throw requireNonNull(body).method().failure(e);
    }
  }
}
