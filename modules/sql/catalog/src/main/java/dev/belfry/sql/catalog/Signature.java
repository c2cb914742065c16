package dev.belfry.sql.catalog;

import static dev.belfry.sql.spi.type.Types.ANYARRAY;
import static dev.belfry.sql.spi.type.Types.ANYELEMENT;
import static dev.belfry.sql.spi.type.Types.ANYNONARRAY;
import static dev.belfry.sql.spi.type.Types.TEXT;
import static dev.belfry.sql.spi.type.Types.UNKNOWN;
import static java.util.stream.Collectors.joining;

import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import java.util.List;

/** Something that a call can resolve to. */
public sealed interface Signature permits Routine, Comparer {
  /** The types that it takes, of which some may stand for any type. */
  List<SqlType> parameters();

  /** Whether one of these types stands for any. */
  static boolean isPolymorphic(SqlType type) {
    return type == ANYELEMENT || type == ANYNONARRAY || type == ANYARRAY;
  }

  /** A call, for a message. */
  static String describe(String name, List<SqlType> types) {
    return name + types.stream().map(SqlType::toString).collect(joining(", ", "(", ")"));
  }

  /**
   * The type that the polymorphic parameters stand for beside these arguments; text if none says.
   */
  default SqlType elementFor(List<SqlType> arguments) {
    for (int i = 0; i < arguments.size(); i++) {
      SqlType given = arguments.get(i);
      if (isPolymorphic(parameters().get(i)) && given != UNKNOWN) {
        return parameters().get(i) == ANYARRAY ? given.element().orElse(given) : given;
      }
    }
    return TEXT;
  }

  /** A declared type, with {@code element} put in if it is polymorphic. */
  static SqlType actual(SqlType declared, SqlType element) {
    if (declared == ANYARRAY) {
      return element
          .array()
          .orElseThrow(
              () -> SqlError.NOT_SUPPORTED.because("an array of " + element + " is not supported"));
    }
    return isPolymorphic(declared) ? element : declared;
  }
}
