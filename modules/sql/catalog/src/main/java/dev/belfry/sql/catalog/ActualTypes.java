package dev.belfry.sql.catalog;

import dev.belfry.sql.spi.CallTypes;
import dev.belfry.sql.spi.type.SqlType;
import java.util.List;

/**
 * The types in one call.
 *
 * @param object what the routine's {@code Object} stands for
 * @param arguments the last of which also stands for any further ones
 */
record ActualTypes(SqlType object, List<SqlType> arguments, SqlType result) implements CallTypes {
  @Override
  public SqlType argument(int index) {
    return arguments.get(Math.min(index, arguments.size() - 1));
  }

  ActualTypes withResult(SqlType type) {
    return new ActualTypes(object, arguments, type);
  }
}
