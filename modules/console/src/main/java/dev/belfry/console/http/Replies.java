package dev.belfry.console.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.stream.JsonWriter;
import dev.belfry.api.Report;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes whole responses. */
public final class Replies {
  /** Beyond this, JavaScript's numbers lose digits. */
  private static final long MAX_EXACT = 1L << 53;

  private Replies() {}

  public static void send(HttpServletResponse response, int status, String type, String body)
      throws IOException {
    byte[] bytes = body.getBytes(UTF_8);
    response.setStatus(status);
    response.setContentType(type + ";charset=utf-8");
    response.setContentLength(bytes.length);
    response.getOutputStream().write(bytes);
  }

  /** Sends maps, lists and plain values. A report becomes a list of objects. */
  public static void json(HttpServletResponse response, int status, Object value)
      throws IOException {
    StringWriter text = new StringWriter();
    try (JsonWriter json = new JsonWriter(text)) {
      json.setHtmlSafe(true);
      write(json, value);
    }
    send(response, status, "application/json", text.toString());
  }

  public static void redirect(HttpServletResponse response, String path) {
    response.setStatus(HttpServletResponse.SC_SEE_OTHER);
    response.setHeader("Location", path);
  }

  /** A text file that lies beside a class. */
  public static String resource(Class<?> neighbour, String name) {
    try (InputStream in = Objects.requireNonNull(neighbour.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void write(JsonWriter json, @Nullable Object value) throws IOException {
    if (value instanceof Report report) {
      json.beginArray();
      for (List<@Nullable Object> row : report.rows()) {
        json.beginObject();
        for (int i = 0; i < row.size(); i++) {
          write(json.name(report.columns().get(i)), row.get(i));
        }
        json.endObject();
      }
      json.endArray();
    } else if (value instanceof Map<?, ?> map) {
      json.beginObject();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        write(json.name(String.valueOf(entry.getKey())), entry.getValue());
      }
      json.endObject();
    } else if (value instanceof List<?> list) {
      json.beginArray();
      for (Object item : list) {
        write(json, item);
      }
      json.endArray();
    } else if (value instanceof Boolean flag) {
      json.value(flag);
    } else if (value instanceof Number number && Math.abs(number.doubleValue()) < MAX_EXACT) {
      json.value(number);
    } else {
      json.value(value == null ? null : value.toString());
    }
  }
}
