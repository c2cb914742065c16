package dev.belfry.shell.output;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.io.CharacterEscapes;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.core.util.MinimalPrettyPrinter;
import dev.belfry.shell.text.Values;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A JSON array with one object per line. */
final class JsonSink implements RowSink {
  private static final JsonFactory JSON = new JsonFactoryBuilder()
      .characterEscapes(new TerminalEscapes())
      .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
      .build();

  private final List<String> names;
  private final JsonGenerator json;

  JsonSink(List<String> columns, Writer out) {
    this.names = columns;
    try {
      json = JSON.createGenerator(out).setPrettyPrinter(new RowPerLine());
      json.writeStartArray();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void add(List<? extends @Nullable Object> row) throws IOException {
    json.writeStartObject();
    for (int i = 0; i < names.size(); i++) {
      json.writeFieldName(names.get(i));
      write(row.get(i));
    }
    json.writeEndObject();
  }

  @Override
  public void flush() throws IOException {
    json.flush();
  }

  @Override
  public void close() throws IOException {
    json.writeEndArray();
    json.writeRaw('\n');
    json.close();
  }

  private void write(@Nullable Object value) throws IOException {
    if (value == null) {
      json.writeNull();
      return;
    }
    String text = Values.print(value);
    // JSON has no NaN or Infinity, so they go as strings.
    if (value instanceof Number && Character.isDigit(text.charAt(text.length() - 1))) {
      json.writeNumber(text);
    } else if (value instanceof Boolean flag) {
      json.writeBoolean(flag);
    } else {
      json.writeString(text);
    }
  }

  private static final class RowPerLine extends MinimalPrettyPrinter {
    private static final long serialVersionUID = 1;

    @Override
    public void writeArrayValueSeparator(JsonGenerator json) throws IOException {
      json.writeRaw(",\n ");
    }

    @Override
    public void writeObjectEntrySeparator(JsonGenerator json) throws IOException {
      json.writeRaw(", ");
    }

    @Override
    public void writeObjectFieldValueSeparator(JsonGenerator json) throws IOException {
      json.writeRaw(": ");
    }
  }

  /** Escapes what a terminal would act on, as the other formats do. */
  private static final class TerminalEscapes extends CharacterEscapes {
    private static final long serialVersionUID = 1;

    private final int[] codes = standardAsciiEscapesForJSON();

    TerminalEscapes() {
      for (int character = 0; character < codes.length; character++) {
        if (getEscapeSequence(character) != null) {
          codes[character] = ESCAPE_CUSTOM;
        }
      }
    }

    @Override
    public int[] getEscapeCodesForAscii() {
      return codes;
    }

    @Override
    public @Nullable SerializableString getEscapeSequence(int character) {
      String plain = Character.toString(character);
      String escaped = Values.escape(plain);
      return escaped.equals(plain) ? null : new SerializedString(escaped);
    }
  }
}
