package dev.belfry.sql.catalog;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;
import static dev.belfry.sql.spi.Volatility.STABLE;
import static dev.belfry.sql.spi.type.Types.TIMESTAMPTZ;

import dev.belfry.sql.spi.Volatility;
import dev.belfry.sql.spi.type.SqlType;

/** How a value of one type becomes one of another. */
public sealed interface Conversion {
  /** The types share their values. */
  record Relabel() implements Conversion {}

  record ByRoutine(Routine routine) implements Conversion {}

  /** The one type prints it, and the other reads that. */
  record ByText(SqlType from, SqlType to) implements Conversion {}

  record OfElements(Conversion each) implements Conversion {}

  default Volatility volatility() {
    if (this instanceof ByRoutine by) {
      return by.routine().traits().volatility();
    } else if (this instanceof OfElements elements) {
      return elements.each().volatility();
    }
    boolean readsSession = this instanceof ByText text
        && (text.from() == TIMESTAMPTZ || text.to().category() == SqlType.Category.TIME);
    return readsSession ? STABLE : IMMUTABLE;
  }
}
