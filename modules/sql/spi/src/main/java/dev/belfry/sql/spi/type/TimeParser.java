package dev.belfry.sql.spi.type;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static java.time.ZoneOffset.UTC;

import com.google.common.base.Strings;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.TimeFields.Part;
import dev.belfry.sql.spi.type.TimeToken.Kind;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.JulianFields;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads dates and times in the spellings that PostgreSQL takes. Thread-safe. */
public final class TimeParser {
  private static final int MAX_OFFSET_HOURS = 15;

  /** Beyond every date, and far from the years that Java takes for infinities. */
  private static final int LAST_YEAR = 9_999_999;

  private static final Pattern OFFSET = Pattern.compile("([-+])(\\d+)(?::(\\d*)(?::(\\d*))?)?");

  private final String text;
  private final TextContext context;
  private final TimeFields fields;
  private final List<TimeToken> tokens;
  private final boolean clockOnly;

  /** A letter that announces the next piece: T for a time, and J for a Julian day. */
  private String label = "";

  private ZoneId zone;
  private @Nullable String abbreviation;
  private @Nullable PosixZone posix;
  private @Nullable Instant special;

  private TimeParser(SqlType type, String text, TextContext context, boolean clockOnly) {
    this.text = text;
    this.context = context;
    this.clockOnly = clockOnly;
    this.fields = new TimeFields(type, text, context.style().order());
    this.tokens = TimeToken.split(text);
    this.zone = context.zone();
  }
  /** Reads a date or a timestamp. */
  static Object parse(SqlType type, String text, TextContext context) {
    Object usual = UsualTimes.parse(type, text, context.zone());
    if (usual != null) {
      return usual;
    }
    TimeParser parser = new TimeParser(type, text, context, false);
    parser.readAll();
    if (parser.special != null) {
      parser.fields.require(parser.tokens.size() == 1);
      return Times.convert(parser.special, type, UTC);
    }
    LocalDate date = parser.fields.date();
    if (date.getYear() > LAST_YEAR || date.getYear() < -LAST_YEAR) {
      throw parser.fields.outOfRange();
    }
    LocalDateTime time = date.atStartOfDay().plusNanos(parser.fields.microOfDay() * 1000);
    ZoneId zone = parser.zoneAt(time);
    return type == Types.DATE ? Times.checked(date) : Times.convert(time, type, zone);
  }
  /** Reads a time of day with its offset, as a time on 1970-01-01; 24:00 is the end of that day. */
  public static OffsetDateTime parseClock(SqlType type, String text, TextContext context) {
    TimeParser parser = new TimeParser(type, text, context, true);
    parser.readAll();
    TimeFields fields = parser.fields;
    LocalDate date =
        fields.hasAnyOfDate() ? Times.checked(fields.date()) : LocalDate.now(context.zone());
    long nanos = fields.microOfDay() * 1000;
    boolean needsDate = fields.has(Part.ZONE)
        && !parser.zone.getRules().isFixedOffset()
        && parser.abbreviation == null;
    fields.require(fields.has(Part.CLOCK) && (fields.hasDate() || !needsDate));
    LocalDateTime time = date.atStartOfDay().plusNanos(nanos);
    ZoneId zone = parser.zoneAt(time);
    ZoneOffset offset = zone.getRules().getValidOffsets(time).isEmpty()
        ? zone.getRules().getOffset(time)
        : time.atZone(zone).withLaterOffsetAtOverlap().getOffset();
    return LocalDate.EPOCH.atStartOfDay().plusNanos(nanos).atOffset(offset);
  }

  private void readAll() {
    for (int at = 0; at < tokens.size(); at++) {
      TimeToken token = tokens.get(at);
      if (!label.isEmpty()) {
        readLabelled(token);
        continue;
      }
      switch (token.kind()) {
        case CLOCK -> fields.readClock(token.text());
        case OFFSET -> readOffset(token.text());
        case WORD -> readWord(token.text());
        case COMPOUND -> readCompound(token.text(), at);
        case NUMBER -> readNumber(token.text(), at);
      }
    }
    fields.require(label.isEmpty());
  }

  private void readLabelled(TimeToken token) {
    String piece = token.text();
    if (label.equals("t") && token.kind() == Kind.CLOCK) {
      fields.readClock(piece);
    } else {
      int sign = token.kind() == Kind.COMPOUND ? piece.indexOf('-') : -1;
      String number = sign < 0 ? piece : piece.substring(0, sign);
      if (label.equals("t")) {
        fields.readPackedClock(number);
      } else {
        readJulianDay(number);
      }
      if (sign >= 0) {
        readOffset(piece.substring(sign));
      }
    }
    label = "";
  }

  private void readJulianDay(String number) {
    fields.require(number.matches("\\d+(\\.\\d*)?"));
    int point = number.contains(".") ? number.indexOf('.') : number.length();
    fields.setDate(
        LocalDate.EPOCH.with(JulianFields.JULIAN_DAY, fields.integer(number.substring(0, point))));
    if (point < number.length()) {
      fields.setClock(
          (long) (Double.parseDouble("0" + number.substring(point)) * TimeFields.MICROS_PER_DAY));
    }
  }

  private void readCompound(String piece, int at) {
    if (clockOnly ? isLeadingDate(at) : !(fields.has(Part.MONTH) && fields.has(Part.DAY))) {
      fields.readDate(piece);
    } else if (StoredType.isDigit(piece.charAt(0))) {
      int sign = piece.indexOf('-');
      fields.require(sign > 0 && !fields.has(Part.CLOCK));
      readOffset(piece.substring(sign));
      fields.readPackedClock(piece.substring(0, sign));
    } else {
      posix = Zones.unnamed(piece).orElse(null);
      setZone(posix == null ? Zones.named(piece) : posix.standard());
    }
  }

  private void readNumber(String number, int at) {
    boolean hasPoint = number.contains(".");
    if (hasPoint && (clockOnly ? isLeadingDate(at) : !fields.hasAnyOfDate())) {
      fields.readDate(number);
    } else if (clockOnly) {
      fields.readPackedClock(number);
    } else if (!hasPoint
        && number.length() >= 6
        && (!fields.hasAnyOfDate() || !fields.has(Part.CLOCK))) {
      fields.readPacked(number);
    } else {
      fields.readNumber(number);
    }
  }
  /** A time of day may have a date before it, which decides its zone's offset. */
  private boolean isLeadingDate(int at) {
    return at == 0
        && tokens.size() > 1
        && (tokens.get(1).kind() == Kind.CLOCK
            || tokens.get(tokens.size() - 1).kind() == Kind.COMPOUND);
  }

  private void readWord(String word) {
    switch (word) {
      case "at", "on" -> {}
      case "am", "pm" -> fields.setMeridiem(word.equals("pm"));
      case "ad", "bc" -> fields.setEra(word.equals("bc"));
      case "dst" -> fields.give(Part.SUMMER);
      case "j", "jd", "julian" -> label = "j";
      case "t" -> {
        fields.require(clockOnly || fields.hasDate());
        label = "t";
      }
      case "allballs" -> {
        fields.setClock(0);
        setZone(UTC);
      }
      case "now" -> {
        OffsetDateTime now = OffsetDateTime.ofInstant(context.now(), context.zone());
        fields.setDate(now.toLocalDate());
        fields.setClock(now.getLong(ChronoField.MICRO_OF_DAY));
        setZone(now.getOffset());
      }
      default -> {
        if (clockOnly || !readCalendarWord(word)) {
          readZoneWord(word);
        }
      }
    }
  }

  private boolean readCalendarWord(String word) {
    switch (word) {
      case "epoch" -> special = Instant.EPOCH;
      case "infinity", "+infinity" -> special = Instant.MAX;
      case "-infinity" -> special = Instant.MIN;
      case "yesterday" -> setDaysFromToday(-1);
      case "today" -> setDaysFromToday(0);
      case "tomorrow" -> setDaysFromToday(1);
      default -> {
        if (MonthNames.isWeekday(word)) {
          fields.give(Part.WEEKDAY);
        } else if (MonthNames.month(word) > 0) {
          fields.setNamedMonth(MonthNames.month(word));
        } else {
          return false;
        }
      }
    }
    return true;
  }

  private void setDaysFromToday(int days) {
    fields.setDate(LocalDate.ofInstant(context.now(), context.zone()).plusDays(days));
  }

  private void readZoneWord(String word) {
    Optional<ZoneId> abbreviated = Zones.abbreviated(word, context.zone(), Instant.now());
    setZone(abbreviated.or(() -> Zones.find(word)).orElseThrow(fields::invalid));
    abbreviation = abbreviated.isPresent() ? word : null;
  }

  private void readOffset(String offset) {
    Matcher parts = OFFSET.matcher(offset);
    fields.require(parts.lookingAt());
    boolean packed = parts.group(3) == null && parts.group(2).length() > 2;
    double first = Double.parseDouble(parts.group(2));
    double hours = packed ? Math.floor(first / 100) : first;
    double minutes =
        packed ? first % 100 : Double.parseDouble("0" + Strings.nullToEmpty(parts.group(3)));
    double seconds = Double.parseDouble("0" + Strings.nullToEmpty(parts.group(4)));
    if (hours > MAX_OFFSET_HOURS || minutes > 59 || seconds > 59) {
      throw SqlError.BAD_ZONE_OFFSET.because("the offset in " + quote(text) + " is out of range");
    }
    fields.require(parts.end() == offset.length());
    int total = (int) (hours * 3600 + minutes * 60 + seconds);
    setZone(ZoneOffset.ofTotalSeconds(parts.group(1).equals("-") ? -total : total));
  }

  private void setZone(ZoneId given) {
    fields.give(Part.ZONE);
    zone = given;
  }
  /** What an abbreviation means may depend on the date, which can come after it. */
  private ZoneId zoneAt(LocalDateTime time) {
    if (posix != null) {
      fields.require(!fields.has(Part.SUMMER) && (posix.isFixed() || fields.hasDate()));
      return posix.offsetAt(time);
    }
    ZoneId meant = abbreviation == null
        ? zone
        : Zones.abbreviated(abbreviation, context.zone(), time).orElse(zone);
    if (!fields.has(Part.SUMMER)) {
      return meant;
    }
    if (fields.has(Part.ZONE) && meant instanceof ZoneOffset offset) {
      return ZoneOffset.ofTotalSeconds(offset.getTotalSeconds() + 3600);
    }
    throw fields.invalid();
  }
}
