package dev.belfry.sql.json;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static java.time.ZoneOffset.UTC;

import com.google.common.base.Ascii;
import dev.belfry.api.BelfryException;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.TextContext;
import dev.belfry.sql.spi.type.TimeParser;
import dev.belfry.sql.spi.type.TimePrinter;
import dev.belfry.sql.spi.type.Times;
import dev.belfry.sql.spi.type.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A date or time that a JSON path has made of a string. It becomes a string again in the result.
 *
 * @param time a time of day is on 1970-01-01, and what has no zone is in UTC
 */
record Moment(Form form, OffsetDateTime time) implements Jsonb {
  private static final Pattern ISO = Pattern.compile(
      "(\\d{1,6}-\\d\\d?-\\d\\d?)?(?:(?:^|[ T])(\\d\\d?:\\d\\d?:\\d\\d?(?:\\.\\d{1,6})?)( ?[-+]\\d\\d?(?::\\d\\d)?| ?[a-zA-Z]{1,6})?)?");

  /** The types, each named as the method that makes it. */
  enum Form {
    DATE("date"),
    TIME("time without time zone"),
    TIME_TZ("time with time zone"),
    TIMESTAMP("timestamp without time zone"),
    TIMESTAMP_TZ("timestamp with time zone");

    final String spelling;

    Form(String spelling) {
      this.spelling = spelling;
    }

    boolean hasZone() {
      return this == TIME_TZ || this == TIMESTAMP_TZ;
    }

    boolean hasDate() {
      return this != TIME && this != TIME_TZ;
    }
  }

  /** Applies {@code datetime()}, or the method of one form. */
  static Moment of(PathStep.Method method, Jsonb item, boolean mayUseZone, TextContext context) {
    if (!(item instanceof Jsonb.Text text)) {
      throw PathError.BAD_TIME.because(method + " needs a string, not a JSON " + item.kind());
    }
    Moment read = parse(text.value());
    if (method.name().equals("datetime")) {
      return read;
    }
    Form wanted = Form.valueOf(Ascii.toUpperCase(method.name()));
    if (wanted.hasDate()
        ? !read.form.hasDate()
        : read.form == Form.DATE || (read.form == Form.TIMESTAMP && wanted == Form.TIME_TZ)) {
      throw PathError.BAD_TIME.because(method + " cannot convert " + quote(text.value()));
    }
    Moment converted = read.as(wanted, mayUseZone, context);
    if (method.arguments().isEmpty()) {
      return converted;
    }
    long micros = converted.time.getLong(ChronoField.MICRO_OF_SECOND);
    return new Moment(
        wanted,
        converted.time.plus(
            Times.round(micros, Times.precision(method.arguments(), Types.TIMESTAMP)) - micros,
            ChronoUnit.MICROS));
  }
  /** Null if only one of them has a date. */
  @Nullable
  Integer compareTo(Moment other, boolean mayUseZone, TextContext context) {
    if (form.hasDate() != other.form.hasDate()) {
      return null;
    }
    Form wider = Collections.max(List.of(form, other.form));
    OffsetDateTime first = as(wider, mayUseZone, context).time;
    OffsetDateTime second = other.as(wider, mayUseZone, context).time;
    int order = first.toInstant().compareTo(second.toInstant());
    return order != 0 || wider != Form.TIME_TZ
        ? order
        : first.getOffset().compareTo(second.getOffset());
  }

  @Override
  public Kind kind() {
    return Kind.STRING;
  }

  @Override
  public String unquoted() {
    String date = Types.DATE.format(time.toLocalDate(), TextContext.in(UTC));
    String clock = TimePrinter.clock(
        form.hasDate()
            ? time.getLong(ChronoField.MICRO_OF_DAY)
            : ChronoUnit.MICROS.between(LocalDate.EPOCH.atStartOfDay(), time.toLocalDateTime()));
    String zone = !form.hasZone()
        ? ""
        : time.getOffset().equals(UTC) ? "+00:00" : time.getOffset().getId();
    return form == Form.DATE ? date : (form.hasDate() ? date + "T" : "") + clock + zone;
  }

  private static Moment parse(String text) {
    Matcher parts = ISO.matcher(text);
    if (text.isEmpty() || !parts.matches()) {
      throw PathError.BAD_TIME.because(quote(text) + " is no date or time of ISO 8601");
    }
    TextContext utc = TextContext.in(UTC);
    try {
      OffsetDateTime clock = TimeParser.parseClock(
          Types.TIMESTAMP, parts.group(2) == null ? "0:0" : text.substring(parts.start(2)), utc);
      boolean zoned = parts.group(3) != null;
      if (parts.group(1) == null) {
        return new Moment(zoned ? Form.TIME_TZ : Form.TIME, clock);
      }
      LocalDate date = (LocalDate) Types.DATE.parse("00" + parts.group(1), utc);
      return new Moment(
          parts.group(2) == null ? Form.DATE : zoned ? Form.TIMESTAMP_TZ : Form.TIMESTAMP,
          clock.plusDays(date.toEpochDay()));
    } catch (BelfryException e) {
      throw PathError.BAD_TIME.because(quote(text) + " is no date or time of ISO 8601");
    }
  }

  private Moment as(Form wanted, boolean mayUseZone, TextContext context) {
    if (wanted == form) {
      return this;
    }
    if (wanted.hasZone() != form.hasZone() && !mayUseZone) {
      throw SqlError.NOT_SUPPORTED.because("a " + form.spelling + " becomes a " + wanted.spelling
          + " only in the jsonb_path functions that end in _tz");
    }
    ZoneId zone = context.zone();
    OffsetDateTime shown =
        form == Form.TIMESTAMP_TZ ? OffsetDateTime.ofInstant(time.toInstant(), zone) : time;
    LocalDateTime local = shown.toLocalDateTime();
    return new Moment(
        wanted,
        switch (wanted) {
          case DATE -> local.truncatedTo(ChronoUnit.DAYS).atOffset(UTC);
          case TIME -> local.with(LocalDate.EPOCH).atOffset(UTC);
          case TIME_TZ ->
            local
                .with(LocalDate.EPOCH)
                .atOffset(
                    form.hasZone() ? shown.getOffset() : zone.getRules().getOffset(context.now()));
          case TIMESTAMP -> local.atOffset(UTC);
          case TIMESTAMP_TZ -> local.atZone(zone).withLaterOffsetAtOverlap().toOffsetDateTime();
        });
  }
}
