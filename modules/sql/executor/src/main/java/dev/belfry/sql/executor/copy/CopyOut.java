package dev.belfry.sql.executor.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import com.google.common.primitives.Bytes;
import dev.belfry.sql.executor.copy.CopyFormat.Kind;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.spi.CallContext;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Writes rows in one of COPY's formats. */
public record CopyOut(CopyFormat format, List<Variable> columns, CallContext context) {
  private static final String CONTROLS = "\b\f\n\r\t\u000b\\";
  private static final String LETTERS = "bfnrtv\\";

  /** What comes before the rows, if anything does. */
  public byte @Nullable [] header() {
    if (format.kind() == Kind.BINARY) {
      return Bytes.concat(CopyFormat.signature(), new byte[2 * Integer.BYTES]);
    }
    return format.header() ? line(i -> columns.get(i).name()) : null;
  }

  /** What comes after the rows, if anything does. */
  public byte @Nullable [] trailer() {
    return format.kind() == Kind.BINARY ? new byte[] {-1, -1} : null;
  }

  public byte[] row(@Nullable Object[] row) {
    for (int i = 0; i < row.length; i++) {
      Object value = row[i];
      context.reserve(value == null ? 0 : 2 * columns.get(i).type().heapBytes(value));
    }
    if (format.kind() != Kind.BINARY) {
      return line(i -> {
        Object value = row[i];
        return value == null ? null : columns.get(i).type().format(value, context);
      });
    }
    ByteArrayDataOutput out = ByteStreams.newDataOutput();
    out.writeShort(columns.size());
    for (int i = 0; i < columns.size(); i++) {
      Object value = row[i];
      byte[] bytes = value == null ? new byte[0] : columns.get(i).type().encode(value);
      out.writeInt(value == null ? -1 : bytes.length);
      out.write(bytes);
    }
    return out.toByteArray();
  }

  private byte[] line(IntFunction<@Nullable String> fields) {
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < columns.size(); i++) {
      if (i > 0) {
        line.append((char) format.delimiter());
      }
      String field = fields.apply(i);
      if (field == null) {
        line.append(format.nullText());
      } else if (format.kind() == Kind.CSV) {
        appendCsv(field, line);
      } else {
        appendText(field, line);
      }
    }
    return line.append('\n').toString().getBytes(UTF_8);
  }

  private void appendText(String field, StringBuilder line) {
    for (int i = 0; i < field.length(); i++) {
      char c = field.charAt(i);
      int control = CONTROLS.indexOf(c);
      if (control >= 0 || c == format.delimiter()) {
        line.append('\\');
      }
      line.append(control >= 0 ? LETTERS.charAt(control) : c);
    }
  }

  private void appendCsv(String field, StringBuilder line) {
    boolean special = field.equals(format.nullText())
        || (columns.size() == 1 && field.equals("\\."))
        || field
            .chars()
            .anyMatch(
                c -> c == format.delimiter() || c == format.quote() || c == '\n' || c == '\r');
    if (!special) {
      line.append(field);
      return;
    }
    line.append((char) format.quote());
    for (int i = 0; i < field.length(); i++) {
      char c = field.charAt(i);
      if (c == format.quote() || c == format.escape()) {
        line.append((char) format.escape());
      }
      line.append(c);
    }
    line.append((char) format.quote());
  }
}
