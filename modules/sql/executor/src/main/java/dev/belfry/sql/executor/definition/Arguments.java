package dev.belfry.sql.executor.definition;

import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.bind.Binder;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.syntax.Expression;
import dev.belfry.sql.syntax.TypeName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Resolves the parameters that PREPARE declares, and computes what EXECUTE gives for them. */
public final class Arguments {
  private final Binder binder;
  private final Frame frame;

  public Arguments(StatementCatalog catalog, Frame frame) {
    this.binder = new Binder(catalog, List.of(), frame, frame::reserve);
    this.frame = frame;
  }

  public List<SqlType> types(List<TypeName> written) {
    return written.stream().map(binder::parameterType).toList();
  }

  /** The value for the parameter at an index from 0. */
  public @Nullable Object value(Expression written, SqlType type, int index) {
    return ExpressionCompiler.WITHOUT_ROW
        .compile(binder.argument(written, type, index))
        .evaluate(frame);
  }
}
