package dev.belfry.sql.executor.operator;

import static dev.belfry.sql.spi.Volatility.VOLATILE;

import dev.belfry.sql.catalog.JavaMethod;
import dev.belfry.sql.catalog.Routine;
import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.bound.BoundStatement.FunctionSource;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.spi.type.SqlType;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of a function in FROM. One that gives a single value gives a single row. */
final class FunctionScanOperator implements Operator {
  private final Routine routine;
  private final JavaMethod method;
  private final Evaluator call;
  private final List<Routine.ResultField> fields;
  private final List<SqlType> types;

  FunctionScanOperator(FunctionSource source) {
    routine = source.call().routine();
    if (routine.body() instanceof Routine.Tabular tabular) {
      method = tabular.method();
      fields = tabular.columns();
    } else {
      method = ((Routine.Scalar) routine.body()).method();
      fields = List.of(new Routine.ResultField(source.alias(), source.call().type(), null));
    }
    call = ExpressionCompiler.WITHOUT_ROW.invocation(method, source.call());
    types = Expressions.typesOf(source.columns());
  }

  @Override
  public RowStream open(Frame frame, Demand demand) {
    Iterator<?> items = start(frame);
    frame.keepComputed();
    Batch batch = new Batch(fields.size());
    return wanted -> {
      frame.checkStatement();
      int most = routine.traits().volatility() == VOLATILE ? 1 : wanted;
      batch.clear();
      try {
        for (long bytes = 0; batch.size() < most && bytes < Batch.MAX_BYTES && items.hasNext(); ) {
          bytes += add(items.next(), batch, frame);
        }
      } catch (RuntimeException | LinkageError e) {
        throw method.failure(e);
      }
      return batch.orNull();
    };
  }

  @Override
  public List<String> explain(Frame frame, Demand demand, boolean analyze) {
    return List.of("Function Scan on " + routine.name());
  }

  private Iterator<?> start(Frame frame) {
    Object result = call.evaluate(frame);
    if (routine.body() instanceof Routine.Scalar) {
      return Collections.singleton(result).iterator();
    }
    if (result instanceof AutoCloseable resource) {
      frame.onCloseOfRoutine(() -> close(resource));
    }
    return result == null ? Collections.emptyIterator() : (Iterator<?>) result;
  }

  /** Returns about how much heap the row takes. */
  private long add(@Nullable Object item, Batch batch, Frame frame) {
    int offset = batch.add();
    long bytes = 0;
    for (int i = 0; i < fields.size() && item != null; i++) {
      JavaMethod accessor = fields.get(i).accessor();
      Object value = accessor == null ? item : accessor.call(frame, types.get(i), item, null);
      batch.values()[offset + i] = value;
      bytes += value == null ? 0 : types.get(i).heapBytes(value);
    }
    return bytes;
  }

  private void close(AutoCloseable resource) {
    try {
      resource.close();
    } catch (Exception e) {
      throw method.failure(e);
    }
  }
}
