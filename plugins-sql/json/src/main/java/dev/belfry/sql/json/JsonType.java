package dev.belfry.sql.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.api.CustomType;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.TextContext;
import dev.belfry.sql.spi.type.Types;
import java.nio.ByteBuffer;

/** {@code json}, which keeps its text. It has no order. */
final class JsonType extends SqlType {
  static final JsonType JSON = new JsonType();

  private JsonType() {
    super("json", Json.class, 114, 199);
  }

  @Override
  public Object parse(String text, TextContext context) {
    return JsonReader.validated(text);
  }

  @Override
  public String format(Object value, TextContext context) {
    return ((Json) value).text();
  }

  @Override
  protected Object decode(ByteBuffer in) {
    return JsonReader.validated(remainingText(in));
  }

  @Override
  public byte[] encode(Object value) {
    return ((Json) value).text().getBytes(UTF_8);
  }

  @Override
  public CustomType.Notation notation() {
    return CustomType.Notation.JSON;
  }

  @Override
  public long heapBytes(Object value) {
    return ((Json) value).heapBytes();
  }

  static String remainingText(ByteBuffer in) {
    byte[] bytes = new byte[in.remaining()];
    in.get(bytes);
    return (String) Types.TEXT.decode(bytes, 0, bytes.length);
  }
  /** The binary form of jsonb and jsonpath is a version, and then the text. */
  static byte[] versioned(String text) {
    return ("\1" + text).getBytes(UTF_8);
  }

  static String versionedText(ByteBuffer in) {
    if (in.get() != 1) {
      throw SqlError.BAD_BINARY.because("the binary form does not start with version 1");
    }
    return remainingText(in);
  }
}
