package dev.belfry.sql.catalog;

import static dev.belfry.sql.spi.type.Types.UNKNOWN;

import dev.belfry.sql.spi.CallTypes;
import dev.belfry.sql.spi.type.SqlType;
import java.util.List;

/**
 * The types in one call.
 *
 * @param object what the routine's {@code Object} stands for
 * @param arguments the last of which also stands for any further ones
 * @param given those of the arguments before they were converted
 */
record ActualTypes(SqlType object, List<SqlType> arguments, List<SqlType> given, SqlType result)
    implements CallTypes {
  @Override
  public boolean isUntyped(int index) {
    return index < given.size() && given.get(index) == UNKNOWN;
  }

  @Override
  public SqlType argument(int index) {
    return arguments.get(Math.min(index, arguments.size() - 1));
  }

  ActualTypes withResult(SqlType type) {
    return new ActualTypes(object, arguments, given, type);
  }
}
