package dev.belfry.sql.catalog;

import static dev.belfry.sql.spi.type.Types.ANYARRAY;
import static dev.belfry.sql.spi.type.Types.ANYELEMENT;
import static dev.belfry.sql.spi.type.Types.ANYENUM;
import static dev.belfry.sql.spi.type.Types.ANYNONARRAY;

import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import java.util.List;

/** Something that a call can resolve to. */
public sealed interface Signature permits Routine, Comparer, Candidate {
  /** The types that it takes, of which some may stand for any type. */
  List<SqlType> parameters();

  /** Whether this stands for a type that the other arguments and the result must agree with. */
  static boolean isPolymorphic(SqlType type) {
    return type == ANYELEMENT
        || type == ANYNONARRAY
        || type == ANYARRAY
        || type == ANYENUM
        || TypeBinding.isCompatibleFamily(type);
  }

  /** Whether an argument for one polymorphic type tells what another stands for. */
  static boolean decides(SqlType parameter, SqlType other) {
    return isPolymorphic(parameter)
        && TypeBinding.isCompatibleFamily(parameter) == TypeBinding.isCompatibleFamily(other);
  }

  /** A call, for a message. */
  static String describe(String name, List<SqlType> types) {
    return CallShape.of(types).describe(name);
  }

  /** The type of arrays of a type. Fails if it has none, as an array itself does. */
  static SqlType arrayOf(SqlType element) {
    return element
        .array()
        .orElseThrow(
            () -> SqlError.UNKNOWN_OBJECT.because("type " + element + " has no array type"));
  }
}
