package dev.belfry.sql.catalog;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;
import static dev.belfry.sql.spi.Volatility.STABLE;

import dev.belfry.sql.spi.Volatility;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.SqlType;
import java.util.Comparator;
import java.util.List;

/** How a value of one type becomes one of another. */
public sealed interface Conversion {
  /** The types share their values. */
  record Relabel() implements Conversion {}

  record ByRoutine(Routine routine) implements Conversion {}

  /** The one type prints it, and the other reads that. */
  record ByText(SqlType from, SqlType to) implements Conversion {}

  record OfElements(Conversion each) implements Conversion {}

  /** Converts each field of a row, and fits it as a cast or else as storing does. */
  record OfFields(RowType to, List<Conversion> each, boolean isExplicit) implements Conversion {}

  /** Checks that a row whose fields only the run can tell has those of a type. */
  record OfRecord(RowType to) implements Conversion {}

  default Volatility volatility() {
    if (this instanceof ByRoutine by) {
      return by.routine().traits().volatility();
    } else if (this instanceof OfElements elements) {
      return elements.each().volatility();
    } else if (this instanceof OfFields fields) {
      return fields.each().stream()
          .map(Conversion::volatility)
          .max(Comparator.naturalOrder())
          .orElse(IMMUTABLE);
    }
    return this instanceof ByText text && (readsSession(text.from()) || readsSession(text.to()))
        ? STABLE
        : IMMUTABLE;
  }

  private static boolean readsSession(SqlType type) {
    return type.namesObjects()
        || switch (type.element().orElse(type).category()) {
          case TIME, TIMESPAN, COMPOSITE, ENUM -> true;
          default -> false;
        };
  }
}
