package dev.belfry.sql.spi;

import dev.belfry.sql.spi.type.SqlType;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * The variables that a routine's statement can name. Each has a number, which stays the same at
 * every run of that statement.
 */
@ConsumerType
public interface SqlVariables {
  /** What a name means if both a variable and a column have it. */
  enum Conflict {
    ERROR,
    USE_VARIABLE,
    USE_COLUMN
  }

  /** The number of a variable, or of a parameter such as {@code $1}; negative if there is none. */
  int find(@Nullable String qualifier, String name);

  /** The type of the value that a variable has now. */
  SqlType typeOf(int variable);

  @Nullable
  Object valueOf(int variable);

  default Conflict conflict() {
    return Conflict.ERROR;
  }

  /** Just the parameters {@code $1}, {@code $2} and so on. */
  static SqlVariables of(List<SqlType> types, List<@Nullable Object> values) {
    return new SqlVariables() {
      @Override
      public int find(@Nullable String qualifier, String name) {
        return qualifier != null
            ? -1
            : IntStream.range(0, types.size())
                .filter(i -> name.equals("$" + (i + 1)))
                .findAny()
                .orElse(-1);
      }

      @Override
      public SqlType typeOf(int variable) {
        return types.get(variable);
      }

      @Override
      public @Nullable Object valueOf(int variable) {
        return values.get(variable);
      }
    };
  }
}
