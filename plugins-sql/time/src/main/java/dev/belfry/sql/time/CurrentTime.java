package dev.belfry.sql.time;

import static dev.belfry.sql.spi.Volatility.STABLE;

import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;

/** The present time. All but the clock's is the start of the transaction. */
@SqlTraits(volatility = STABLE, quick = true)
final class CurrentTime {
  private CurrentTime() {}

  @SqlFunction({"now", "current_timestamp", "transaction_timestamp"})
  static Instant now(CallContext context) {
    return context.now();
  }

  @SqlFunction
  static LocalDateTime localtimestamp(CallContext context) {
    return LocalDateTime.ofInstant(context.now(), context.zone());
  }

  @SqlFunction
  static LocalDate currentDate(CallContext context) {
    return LocalDate.ofInstant(context.now(), context.zone());
  }

  @SqlFunction
  @SqlTraits(quick = true)
  static Instant clockTimestamp() {
    return Instant.now().truncatedTo(ChronoUnit.MICROS);
  }
}
