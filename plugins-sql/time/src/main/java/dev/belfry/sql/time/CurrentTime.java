package dev.belfry.sql.time;

import static dev.belfry.sql.spi.Volatility.STABLE;
import static java.util.Objects.requireNonNull;

import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.Named;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.type.Types;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.UUID;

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

  /** For the statement that starts a transaction, that is the transaction's start. */
  @SqlFunction
  static Instant statementTimestamp(CallContext context) {
    return Collections.max(List.of(context.now(), context.statementStart()));
  }

  @SqlFunction
  @SqlTraits
  static void pgSleepFor(Interval span, CallContext context) {
    pgSleepUntil(TimeArithmetic.plus(clockTimestamp(), span, context), context);
  }

  @SqlFunction
  @SqlTraits
  static void pgSleepUntil(Instant end, CallContext context) {
    Duration left = Duration.between(Instant.now(), end);
    context.call(
        "pg_sleep",
        List.of(Types.FLOAT8),
        List.of((double) left.getSeconds() + left.getNano() / 1e9));
  }
  /** The bundle that makes UUIDs knows no intervals. */
  @SqlFunction
  @SqlTraits(quick = true)
  static UUID uuidv7(@Named("shift") Interval shift, CallContext context) {
    UUID present = (UUID) requireNonNull(context.call("uuidv7", List.of(), List.of()));
    long high = present.getMostSignificantBits();
    Instant shifted =
        TimeArithmetic.plus(Instant.ofEpochMilli(high >>> Short.SIZE), shift, context);
    if (shifted.isBefore(Instant.EPOCH)
        || shifted.isAfter(Instant.ofEpochMilli(-1L >>> Short.SIZE))) {
      throw TimeArithmetic.outOfRange();
    }
    return new UUID(
        (shifted.toEpochMilli() << Short.SIZE) | (high & 0xFFFF),
        present.getLeastSignificantBits());
  }

  @SqlFunction
  static ZonedTime currentTime(CallContext context) {
    return requireNonNull(ClockArithmetic.toZoned(context.now(), context));
  }

  @SqlFunction
  static TimeOfDay localtime(CallContext context) {
    return TimeOfDay.of(localtimestamp(context));
  }

  @SqlFunction
  @SqlTraits(quick = true)
  static String timeofday(CallContext context) {
    return requireNonNull(
        TimeFormatting.toChar(clockTimestamp(), "Dy Mon DD HH24:MI:SS.US YYYY TZ", context));
  }
}
