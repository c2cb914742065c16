package dev.belfry.sql.time;

import static dev.belfry.sql.spi.Volatility.STABLE;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Times;
import dev.belfry.sql.spi.type.Types;
import dev.belfry.sql.spi.type.Zones;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import org.jspecify.annotations.Nullable;

/** Writes and reads dates and times by a template. */
@SqlTraits(volatility = STABLE, quick = true)
final class TimeFormatting {
  private static final Cache<String, TimeTemplate> TEMPLATES = CacheBuilder.newBuilder()
      .maximumWeight(1 << 14)
      .<String, TimeTemplate>weigher((text, template) -> text.length() + 1)
      .build();

  private TimeFormatting() {}

  @SqlFunction
  static @Nullable String toChar(LocalDateTime time, String template) {
    return template.isEmpty() || Times.infinitySign(time) != 0
        ? null
        : TemplateWriter.of(time, 0, () -> "").write(parsed(template));
  }

  @SqlFunction
  static @Nullable String toChar(Instant instant, String template, CallContext context) {
    if (template.isEmpty() || Times.infinitySign(instant) != 0) {
      return null;
    }
    OffsetDateTime time = OffsetDateTime.ofInstant(instant, context.zone());
    return TemplateWriter.of(
            time.toLocalDateTime(),
            time.getOffset().getTotalSeconds(),
            () -> Zones.abbreviationOf(context.zone(), instant))
        .write(parsed(template));
  }

  @SqlFunction
  static @Nullable String toChar(Interval span, String template) {
    return template.isEmpty() || span.infinitySign() != 0
        ? null
        : TemplateWriter.of(span).write(parsed(template));
  }

  @SqlFunction
  static Instant toTimestamp(String text, String template, CallContext context) {
    TemplateFields fields = TemplateReader.read(text, parsed(template), context);
    Instant instant = fields.instant(context);
    return fields.precision == SqlType.NO_MODIFIER
        ? instant
        : (Instant) Types.TIMESTAMPTZ.fit(instant, fields.precision);
  }

  @SqlFunction
  static LocalDate toDate(String text, String template, CallContext context) {
    return TimeCasts.toDate(TemplateReader.read(text, parsed(template), context).time());
  }

  private static TimeTemplate parsed(String template) {
    return TEMPLATES.asMap().computeIfAbsent(template, TimeTemplate::of);
  }
}
