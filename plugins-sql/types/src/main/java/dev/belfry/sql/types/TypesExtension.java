package dev.belfry.sql.types;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;

import dev.belfry.sql.spi.Extreme;
import dev.belfry.sql.spi.SqlAggregate;
import dev.belfry.sql.spi.SqlExtension;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.type.SqlType;
import java.util.List;
import org.osgi.service.component.annotations.Component;

/** The functions of enums and rows, the casts of object identifiers, and {@code tid}. */
@Component(service = SqlExtension.class)
public final class TypesExtension implements SqlExtension {
  @Override
  public String name() {
    return "types";
  }

  @Override
  public List<SqlType> types() {
    return List.of(new RowAddressType());
  }

  @Override
  public List<Class<?>> routines() {
    return List.of(
        EnumFunctions.class,
        RowAggregates.class,
        InputChecks.class,
        IdentifierCasts.class,
        NameLookups.class,
        TypesExtension.class);
  }

  @SqlAggregate(forEach = "tid")
  @SqlTraits(volatility = IMMUTABLE, quick = true)
  static Extreme min(SqlType type) {
    return Extreme.smallest(type);
  }

  @SqlAggregate(forEach = "tid")
  @SqlTraits(volatility = IMMUTABLE, quick = true)
  static Extreme max(SqlType type) {
    return Extreme.largest(type);
  }
}
