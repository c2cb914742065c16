package dev.belfry.engine.feed;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.CharacterEscapes;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import dev.belfry.api.Column;
import dev.belfry.api.CustomType;
import dev.belfry.api.CustomValue;
import dev.belfry.api.Notification;
import dev.belfry.api.Numeric;
import dev.belfry.spi.codec.StoredRow;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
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

  private static final JsonFactory JSON = new JsonFactoryBuilder()
      .characterEscapes(new Escapes())
      .disable(JsonWriteFeature.WRITE_HEX_UPPER_CASE)
      .recyclerPool(JsonRecyclerPools.newBoundedPool(Runtime.getRuntime().availableProcessors()))
      .build();

  /** Only the common control characters get a letter. */
  private static final class Escapes extends CharacterEscapes {
    private static final long serialVersionUID = 1;

    private final int[] codes = standardAsciiEscapesForJSON();

    Escapes() {
      codes['\b'] = ESCAPE_STANDARD;
      codes['\f'] = ESCAPE_STANDARD;
    }

    @Override
    public int[] getEscapeCodesForAscii() {
      return codes;
    }

    @Override
    public @Nullable SerializableString getEscapeSequence(int character) {
      return null;
    }
  }

  private interface Fields {
    void write(JsonGenerator json) throws IOException;
  }

  private EventJson() {}

  /** An event of the whole table. */
  static byte[] of(EventKind op) {
    return event(op, json -> {
      json.writeNullField("key");
      json.writeNullField("row");
    });
  }

  /** An event of one row, which is left out if the payload would pass its limit. */
  static byte[] of(EventKind op, StoredRow row) {
    if (op == EventKind.DELETE) {
      return event(op, row, json -> json.writeNullField("row"));
    }
    if (row.value().length <= 2 * Notification.MAX_PAYLOAD_BYTES) { // else it is not worth trying
      byte[] whole = event(op, row, json -> writeColumns("row", row, row.table().columns(), json));
      if (whole.length <= Notification.MAX_PAYLOAD_BYTES) {
        return whole;
      }
    }
    return event(op, row, json -> json.writeBooleanField("oversized", true));
  }

  private static byte[] event(EventKind op, StoredRow row, Fields rest) {
    return event(op, json -> {
      if (row.layout().hasRowId()) {
        json.writeObjectFieldStart("key");
        json.writeNumberField(ROW_ID, row.layout().rowId(row.key()));
        json.writeEndObject();
      } else {
        writeColumns("key", row, row.table().primaryKey(), json);
      }
      rest.write(json);
    });
  }

  private static byte[] event(EventKind op, Fields rest) {
    StringWriter text = new StringWriter(128);
    try (JsonGenerator json = JSON.createGenerator(text)) {
      json.writeStartObject();
      json.writeStringField("op", op.text);
      rest.write(json);
      json.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString().getBytes(UTF_8);
  }

  private static void writeColumns(
      String name, StoredRow row, List<Column<?>> columns, JsonGenerator json) throws IOException {
    json.writeObjectFieldStart(name);
    for (Column<?> column : columns) {
      json.writeFieldName(column.name());
      Object value = row.get(column);
      if (value == null) {
        json.writeNull();
      } else if (value instanceof Boolean flag) {
        json.writeBoolean(flag);
      } else if (value instanceof CustomValue custom) {
        CustomType type = custom.type();
        writeCustom(type.isArray() ? custom.elements() : custom.toString(), type.notation(), json);
      } else if (isFiniteNumber(value)) {
        json.writeNumber(value.toString());
      } else {
        json.writeString(textOf(value));
      }
    }
    json.writeEndObject();
  }

  /** Writes a text, or a list of such items. */
  private static void writeCustom(
      @Nullable Object item, CustomType.Notation notation, JsonGenerator json) throws IOException {
    if (item instanceof List<?> list) {
      json.writeStartArray();
      for (Object element : list) {
        writeCustom(element, notation, json);
      }
      json.writeEndArray();
    } else if (!(item instanceof String text)) {
      json.writeNull();
    } else if (notation == CustomType.Notation.BOOLEAN) {
      json.writeBoolean(text.equals("t"));
    } else if (notation == CustomType.Notation.JSON
        || (notation == CustomType.Notation.NUMBER
            && Character.isDigit(text.charAt(text.length() - 1)))) {
      json.writeRawValue(text);
    } else {
      json.writeString(text);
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
}
