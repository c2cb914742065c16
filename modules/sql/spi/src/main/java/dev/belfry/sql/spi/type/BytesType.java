package dev.belfry.sql.spi.type;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.api.Type;
import dev.belfry.sql.spi.error.SqlError;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;

/** {@code bytea}. Its text is hexadecimal, or has octal escapes. */
final class BytesType extends StoredType {
  BytesType() {
    super("bytea", Type.BYTEA, 17, 1001, "bytea");
  }

  @Override
  public Object parse(String text, TextContext context) {
    return text.startsWith("\\x") ? parseHex(text) : parseEscaped(text);
  }

  @Override
  public String format(Object value, TextContext context) {
    if (!context.style().escapesBytes()) {
      return "\\x" + HexFormat.of().formatHex((byte[]) value);
    }
    StringBuilder out = new StringBuilder();
    for (byte one : (byte[]) value) {
      if (one < ' ' || one > '~') {
        out.append('\\').append(one >> 6 & 3).append(one >> 3 & 7).append(one & 7);
      } else {
        out.append(one == '\\' ? "\\" : "").append((char) one);
      }
    }
    return out.toString();
  }

  @Override
  protected Object decode(ByteBuffer in) {
    byte[] copy = new byte[in.remaining()];
    in.get(copy);
    return copy;
  }

  @Override
  public byte[] encode(Object value) {
    return (byte[]) value;
  }

  @Override
  public int hash(Object value) {
    return Arrays.hashCode((byte[]) value);
  }

  @Override
  int compare(Object first, Object second) {
    return Arrays.compareUnsigned((byte[]) first, (byte[]) second);
  }

  @Override
  public long heapBytes(Object value) {
    return (long) OBJECT_BYTES + ((byte[]) value).length;
  }

  private static byte[] parseHex(String text) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(text.length() / 2);
    int at = 2;
    while (at < text.length()) {
      if (" \t\r\n".indexOf(text.charAt(at)) >= 0) {
        at++;
      } else if (at + 1 < text.length()
          && HexFormat.isHexDigit(text.charAt(at))
          && HexFormat.isHexDigit(text.charAt(at + 1))) {
        bytes.write(HexFormat.fromHexDigits(text, at, at + 2));
        at += 2;
      } else {
        throw SqlError.BAD_PARAMETER.because(quote(text) + " is not pairs of hexadecimal digits");
      }
    }
    return bytes.toByteArray();
  }

  private byte[] parseEscaped(String text) {
    byte[] in = text.getBytes(UTF_8);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(in.length);
    int at = 0;
    while (at < in.length) {
      if (in[at] != '\\') {
        bytes.write(in[at++]);
      } else if (at + 1 < in.length && in[at + 1] == '\\') {
        bytes.write('\\');
        at += 2;
      } else if (at + 3 < in.length && new String(in, at + 1, 3, UTF_8).matches("[0-3][0-7]{2}")) {
        bytes.write(Integer.parseInt(new String(in, at + 1, 3, UTF_8), 8));
        at += 4;
      } else {
        throw invalid(text);
      }
    }
    return bytes.toByteArray();
  }
}
