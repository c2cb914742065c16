package dev.belfry.sql.catalog;

import static dev.belfry.sql.spi.type.Types.ANYARRAY;
import static dev.belfry.sql.spi.type.Types.ANYCOMPATIBLE;
import static dev.belfry.sql.spi.type.Types.ANYCOMPATIBLEARRAY;
import static dev.belfry.sql.spi.type.Types.ANYCOMPATIBLENONARRAY;
import static dev.belfry.sql.spi.type.Types.ANYENUM;
import static dev.belfry.sql.spi.type.Types.ANYNONARRAY;
import static dev.belfry.sql.spi.type.Types.TEXT;
import static dev.belfry.sql.spi.type.Types.UNKNOWN;
import static java.util.Objects.requireNonNull;

import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the polymorphic types of a signature stand for in one call.
 *
 * @param element that of {@code anyelement} and its family; unknown if no argument says
 * @param common that of {@code anycompatible} and its family
 */
record TypeBinding(SqlType element, SqlType common) {
  /** Null if the arguments do not suit the polymorphic parameters. It ignores the others. */
  static @Nullable TypeBinding of(Catalog catalog, List<SqlType> declared, List<SqlType> given) {
    SqlType element = UNKNOWN;
    List<SqlType> compatible = new ArrayList<>(0);
    for (int i = 0; i < given.size(); i++) {
      SqlType wanted = declared.get(i);
      SqlType type = given.get(i);
      if (type == UNKNOWN || !Signature.isPolymorphic(wanted)) {
        continue;
      }
      if (wanted == ANYARRAY || wanted == ANYCOMPATIBLEARRAY) {
        type = type.element().orElse(null);
      }
      if (type == null) {
        return null;
      } else if (isCompatibleFamily(wanted)) {
        compatible.add(type);
      } else if (element != UNKNOWN && element != type) {
        if (!Catalog.isRecord(element) || !Catalog.isRecord(type)) {
          return null;
        }
        element = Types.RECORD;
      } else {
        element = type;
      }
    }
    SqlType common = catalog.commonType(compatible).orElse(null);
    boolean suits = common != null
        && compatible.stream().allMatch(type -> catalog.convertsImplicitly(type, common))
        && (!declared.contains(ANYENUM) || element.category() == SqlType.Category.ENUM)
        && (!declared.contains(ANYNONARRAY) || element.element().isEmpty())
        && (!declared.contains(ANYCOMPATIBLENONARRAY) || common.element().isEmpty());
    return suits ? new TypeBinding(element, requireNonNull(common)) : null;
  }

  /** What a routine's {@code Object} stands for. A bare literal is text. */
  SqlType object(List<SqlType> declared) {
    if (element != UNKNOWN) {
      return element;
    }
    return declared.stream().anyMatch(TypeBinding::isCompatibleFamily) ? common : TEXT;
  }

  /** A declared type, with what it stands for put in. */
  SqlType actual(SqlType declared) {
    if (isCompatibleFamily(declared)) {
      return declared == ANYCOMPATIBLEARRAY ? Signature.arrayOf(common) : common;
    } else if (declared == ANYARRAY && element == UNKNOWN) {
      throw SqlError.TYPE_MISMATCH.because("the type of the array cannot be told; give it a cast");
    } else if (declared == ANYARRAY) {
      return Signature.arrayOf(element);
    }
    return !Signature.isPolymorphic(declared) ? declared : element == UNKNOWN ? TEXT : element;
  }

  static boolean isCompatibleFamily(SqlType type) {
    return type == ANYCOMPATIBLE || type == ANYCOMPATIBLEARRAY || type == ANYCOMPATIBLENONARRAY;
  }
}
