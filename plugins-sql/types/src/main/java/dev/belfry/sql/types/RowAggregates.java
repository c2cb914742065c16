package dev.belfry.sql.types;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;

import dev.belfry.sql.spi.Extreme;
import dev.belfry.sql.spi.SqlAggregate;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.type.SqlType;

/** The least and the greatest of rows and of identifiers. */
@SqlTraits(volatility = IMMUTABLE, quick = true)
final class RowAggregates {
  private RowAggregates() {}

  @SqlAggregate(forEach = {"record", "oid"})
  static Extreme min(SqlType type) {
    return Extreme.smallest(type);
  }

  @SqlAggregate(forEach = {"record", "oid"})
  static Extreme max(SqlType type) {
    return Extreme.largest(type);
  }
}
