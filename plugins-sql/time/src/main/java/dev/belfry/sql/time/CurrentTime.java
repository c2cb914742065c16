package dev.belfry.sql.time;

import static dev.belfry.sql.spi.Volatility.STABLE;
import static java.util.Objects.requireNonNull;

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

  @SqlFunction
  static ZonedTime currentTime(CallContext context) {
    return requireNonNull(ClockArithmetic.toZoned(context.now(), context));
  }

  @SqlFunction
  static TimeOfDay localtime(CallContext context) {
    return currentTime(context).time();
  }

  @SqlFunction
  @SqlTraits(quick = true)
  static String timeofday(CallContext context) {
    return requireNonNull(
        TimeFormatting.toChar(clockTimestamp(), "Dy Mon DD HH24:MI:SS.US YYYY TZ", context));
  }
}
