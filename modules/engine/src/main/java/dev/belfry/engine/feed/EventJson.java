package dev.belfry.engine.feed;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.api.Column;
import dev.belfry.api.Notification;
import dev.belfry.api.Numeric;
import dev.belfry.spi.codec.StoredRow;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.SignStyle;
import java.time.temporal.ChronoField;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Writes an event as JSON, with values spelled as PostgreSQL's {@code to_json} does in UTC. */
final class EventJson {
  /** Stands for the key's column in a table that has no primary key. */
  private static final String ROW_ID = "_row";

  private static final DateTimeFormatter DATE = new DateTimeFormatterBuilder()
      .appendValue(ChronoField.YEAR_OF_ERA, 4, 10, SignStyle.NOT_NEGATIVE)
      .appendPattern("-MM-dd")
      .toFormatter(Locale.ROOT);

  private EventJson() {}

  /** An event of the whole table. */
  static byte[] of(EventKind op) {
    return ("{\"op\":\"" + op.text + "\",\"key\":null,\"row\":null}").getBytes(UTF_8);
  }

  /** An event of one row, which is left out if the payload would pass its limit. */
  static byte[] of(EventKind op, StoredRow row) {
    StringBuilder json =
        new StringBuilder(128).append("{\"op\":\"").append(op.text).append("\",\"key\":");
    if (row.layout().hasRowId()) {
      json.append("{\"" + ROW_ID + "\":").append(row.layout().rowId(row.key())).append('}');
    } else {
      appendColumns(row, row.table().primaryKey(), json);
    }
    if (op == EventKind.DELETE) {
      return json.append(",\"row\":null}").toString().getBytes(UTF_8);
    }
    int keyEnd = json.length();
    if (row.value().length <= 2 * Notification.MAX_PAYLOAD_BYTES) { // else it is not worth trying
      appendColumns(row, row.table().columns(), json.append(",\"row\":"));
      byte[] whole = json.append('}').toString().getBytes(UTF_8);
      if (whole.length <= Notification.MAX_PAYLOAD_BYTES) {
        return whole;
      }
    }
    return (json.substring(0, keyEnd) + ",\"oversized\":true}").getBytes(UTF_8);
  }

  private static void appendColumns(StoredRow row, List<Column<?>> columns, StringBuilder json) {
    json.append('{');
    for (int i = 0; i < columns.size(); i++) {
      appendText(columns.get(i).name(), i == 0 ? json : json.append(','));
      appendValue(row.get(columns.get(i)), json.append(':'));
    }
    json.append('}');
  }

  private static void appendValue(@Nullable Object value, StringBuilder json) {
    if (value == null || value instanceof Boolean || isFiniteNumber(value)) {
      json.append(value);
    } else {
      appendText(textOf(value), json);
    }
  }

  private static boolean isFiniteNumber(Object value) {
    if (value instanceof Numeric numeric) {
      return numeric.isFinite();
    }
    return value instanceof Number number && Double.isFinite(number.doubleValue());
  }

  private static String textOf(Object value) {
    if (value instanceof byte[] bytes) {
      return "\\x" + HexFormat.of().formatHex(bytes);
    }
    if (value.equals(LocalDate.MAX)
        || value.equals(LocalDateTime.MAX)
        || value.equals(Instant.MAX)) {
      return "infinity";
    }
    if (value.equals(LocalDate.MIN)
        || value.equals(LocalDateTime.MIN)
        || value.equals(Instant.MIN)) {
      return "-infinity";
    }
    if (value instanceof LocalDate date) {
      return textOf(date, "");
    }
    if (value instanceof LocalDateTime time) {
      return textOf(time, "");
    }
    return value instanceof Instant instant
        ? textOf(LocalDateTime.ofInstant(instant, ZoneOffset.UTC), "+00:00")
        : value.toString();
  }

  private static String textOf(LocalDateTime time, String zone) {
    return textOf(time.toLocalDate(), "T" + DateTimeFormatter.ISO_LOCAL_TIME.format(time) + zone);
  }

  private static String textOf(LocalDate date, String time) {
    return DATE.format(date) + time + (date.getYear() > 0 ? "" : " BC");
  }

  private static void appendText(String text, StringBuilder json) {
    json.append('"');
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      switch (c) {
        case '"', '\\' -> json.append('\\').append(c);
        case '\n' -> json.append("\\n");
        case '\r' -> json.append("\\r");
        case '\t' -> json.append("\\t");
        default -> {
          if (c < ' ') {
            json.append("\\u00").append(HexFormat.of().toHexDigits((byte) c));
          } else {
            json.append(c);
          }
        }
      }
    }
    json.append('"');
  }
}
