package dev.belfry.sql.types;

import static dev.belfry.sql.spi.Volatility.STABLE;
import static dev.belfry.sql.spi.type.Types.UNKNOWN;

import dev.belfry.api.BelfryException;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.CallTypes;
import dev.belfry.sql.spi.OfType;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import org.jspecify.annotations.Nullable;

/** Between the names of a database's objects and their OIDs. */
@SqlTraits(volatility = STABLE)
final class NameLookups {
  private NameLookups() {}

  @SqlFunction
  @SqlTraits(volatility = STABLE, acceptsNull = true)
  @OfType("regtype")
  static long pgTypeof(@OfType("any") @Nullable Object value, CallTypes types) {
    return Integer.toUnsignedLong((types.isUntyped(0) ? UNKNOWN : types.argument(0)).oid());
  }

  @SqlFunction
  @SqlTraits(volatility = STABLE, acceptsNull = true)
  static @Nullable String formatType(
      @OfType("oid") @Nullable Long oid, @Nullable Integer modifier, CallContext context) {
    if (oid == null) {
      return null;
    }
    return context.names().typeName(oid, modifier).orElse(oid == 0 ? "-" : "???");
  }

  @SqlFunction
  @OfType("regclass")
  static @Nullable Long toRegclass(String name, CallContext context) {
    return find(Types.REGCLASS, name, context);
  }

  @SqlFunction
  @OfType("regtype")
  static @Nullable Long toRegtype(String name, CallContext context) {
    return find(Types.REGTYPE, name, context);
  }

  @SqlFunction
  @OfType("regproc")
  static @Nullable Long toRegproc(String name, CallContext context) {
    return find(Types.REGPROC, name, context);
  }

  @SqlFunction
  @OfType("regprocedure")
  static @Nullable Long toRegprocedure(String name, CallContext context) {
    return find(Types.REGPROCEDURE, name, context);
  }

  @SqlFunction
  @OfType("regnamespace")
  static @Nullable Long toRegnamespace(String name, CallContext context) {
    return find(Types.REGNAMESPACE, name, context);
  }

  @SqlFunction
  @OfType("regrole")
  static @Nullable Long toRegrole(String name, CallContext context) {
    return find(Types.REGROLE, name, context);
  }

  /** Null for a name that means no one object. */
  private static @Nullable Long find(SqlType type, String name, CallContext context) {
    try {
      return (Long) type.parse(name, context);
    } catch (BelfryException e) {
      if (e.code().matches("42(?!601)...|3F000")) {
        return null;
      }
      throw e;
    }
  }
}
