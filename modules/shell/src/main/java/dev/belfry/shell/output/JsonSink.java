package dev.belfry.shell.output;

import dev.belfry.shell.text.Values;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A JSON array with one object per line. */
final class JsonSink implements RowSink {
  private final List<String> names;
  private final Writer out;
  private boolean started;

  JsonSink(List<String> columns, Writer out) {
    this.names = columns.stream().map(JsonSink::string).toList();
    this.out = out;
  }

  @Override
  public void add(List<? extends @Nullable Object> row) throws IOException {
    out.write(started ? ",\n {" : "[{");
    started = true;
    for (int i = 0; i < names.size(); i++) {
      out.append(i == 0 ? "" : ", ").append(names.get(i)).append(": ").append(json(row.get(i)));
    }
    out.write('}');
  }

  @Override
  public void flush() throws IOException {
    out.flush();
  }

  @Override
  public void close() throws IOException {
    out.write(started ? "]\n" : "[]\n");
    flush();
  }

  private static String json(@Nullable Object value) {
    if (value == null) {
      return "null";
    }
    String text = Values.print(value);
    // JSON has no NaN or Infinity, so they go as strings.
    boolean finite = value instanceof Number && Character.isDigit(text.charAt(text.length() - 1));
    return finite || value instanceof Boolean ? text : string(text);
  }

  private static String string(String text) {
    return '"' + Values.escape(text.replace("\\", "\\\\").replace("\"", "\\\"")) + '"';
  }
}
