package dev.belfry.sql.plpgsql;

import static dev.belfry.sql.spi.type.Types.BOOL;

import dev.belfry.sql.spi.NestedSql.DeclaredType;
import dev.belfry.sql.spi.PreparedSql;
import dev.belfry.sql.spi.SqlRows;
import dev.belfry.sql.spi.SqlVariables;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement or expression of SQL in a body, with the names that it can use there. */
record Site(PreparedSql statement, Namespace names) {
  /** A value with its type. */
  record Value(@Nullable Object value, SqlType type) {}

  SqlRows run(Activation call) {
    return statement.run(variables(call));
  }

  /** The one value of an expression. That of a query without a row is NULL. */
  Value evaluate(Activation call) {
    try (SqlRows rows = run(call)) {
      List<RowType.Field> columns = rows.type().fields();
      if (columns.size() != 1) {
        throw SqlError.SYNTAX.because("an expression has one column, not " + columns.size());
      }
      Object value = rows.next() ? rows.get(0) : null;
      if (rows.next()) {
        throw SqlError.TOO_MANY_ROWS.because("an expression has given more than one row");
      }
      return new Value(value, columns.get(0).type());
    }
  }

  @Nullable
  Object evaluateAs(SqlType type, Activation call) {
    Value result = evaluate(call);
    return call.sql.convert(result.value, result.type, new DeclaredType(type, SqlType.NO_MODIFIER));
  }

  /** {@code what} names it, if it is NULL. */
  Object require(SqlType type, String what, Activation call) {
    Object value = evaluateAs(type, call);
    if (value == null) {
      throw SqlError.NULL_NOT_ALLOWED.because(what + " cannot be NULL");
    }
    return value;
  }

  boolean isTrue(Activation call) {
    return Boolean.TRUE.equals(evaluateAs(BOOL, call));
  }

  /** Null for NULL. */
  @Nullable
  String text(Activation call) {
    Value result = evaluate(call);
    return result.value == null ? null : result.type.format(result.value, call.context);
  }

  SqlVariables variables(Activation call) {
    return new SqlVariables() {
      @Override
      public int find(@Nullable String qualifier, String name) {
        Variable variable = names.find(qualifier, name);
        return variable == null ? -1 : variable.number();
      }

      @Override
      public SqlType typeOf(int variable) {
        return call.typeOf(call.program.variables.get(variable));
      }

      @Override
      public @Nullable Object valueOf(int variable) {
        return call.get(call.program.variables.get(variable));
      }

      @Override
      public Conflict conflict() {
        return call.program.conflict;
      }
    };
  }
}
