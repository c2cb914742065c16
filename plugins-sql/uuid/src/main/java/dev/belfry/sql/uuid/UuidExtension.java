package dev.belfry.sql.uuid;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;

import dev.belfry.sql.spi.SqlExtension;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;

/** Makes UUIDs, and reads what they tell. */
@Component(service = SqlExtension.class)
@SqlTraits(quick = true)
public final class UuidExtension implements SqlExtension {
  /** Version 7 has milliseconds and then, after its version, 12 bits for a fraction of one. */
  private static final int FRACTION_BITS = 12;

  private static final int RFC_VARIANT = 2;
  static final Instant GREGORIAN_REFORM = Instant.parse("1582-10-15T00:00:00Z");

  private final AtomicLong lastTick = new AtomicLong();

  @Override
  public String name() {
    return "uuid";
  }

  @SqlFunction({"gen_random_uuid", "uuidv4"})
  static UUID genRandomUuid() {
    return UUID.randomUUID();
  }
  /** Each is greater than the last, even if the clock stands still or goes back. */
  @SqlFunction
  UUID uuidv7() {
    Instant now = Instant.now();
    long clock = (now.toEpochMilli() << FRACTION_BITS)
        + ((now.getLong(ChronoField.NANO_OF_SECOND) % 1_000_000) << FRACTION_BITS) / 1_000_000;
    long tick = lastTick.updateAndGet(last -> Math.max(last + 1, clock));
    long high = ((tick >> FRACTION_BITS) << Short.SIZE)
        | (7 << FRACTION_BITS)
        | (tick & ((1 << FRACTION_BITS) - 1));
    return new UUID(high, UUID.randomUUID().getLeastSignificantBits());
  }

  @SqlFunction
  @SqlTraits(volatility = IMMUTABLE, quick = true)
  static @Nullable Short uuidExtractVersion(UUID id) {
    return id.variant() == RFC_VARIANT ? (short) id.version() : null;
  }

  @SqlFunction
  @SqlTraits(volatility = IMMUTABLE, quick = true)
  static @Nullable Instant uuidExtractTimestamp(UUID id) {
    return switch (id.variant() == RFC_VARIANT ? id.version() : 0) {
      case 1 -> GREGORIAN_REFORM.plus(id.timestamp() / 10, ChronoUnit.MICROS);
      case 7 -> Instant.ofEpochMilli(id.getMostSignificantBits() >>> Short.SIZE);
      default -> null;
    };
  }
}
