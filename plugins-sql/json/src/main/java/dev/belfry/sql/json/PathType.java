package dev.belfry.sql.json;

import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.TextContext;
import java.nio.ByteBuffer;

/** {@code jsonpath}. */
final class PathType extends SqlType {
  static final PathType JSONPATH = new PathType();

  private PathType() {
    super("jsonpath", JsonPath.class, 4072, 4073);
  }

  @Override
  public Object parse(String text, TextContext context) {
    return PathParser.parse(text);
  }

  @Override
  public String format(Object value, TextContext context) {
    return value.toString();
  }

  @Override
  protected Object decode(ByteBuffer in) {
    return PathParser.parse(JsonType.versionedText(in));
  }

  @Override
  public byte[] encode(Object value) {
    return JsonType.versioned(value.toString());
  }

  @Override
  public long heapBytes(Object value) {
    return heapBytesOfForm(value.toString().length());
  }

  @Override
  public long heapBytesOfForm(int length) {
    return (long) OBJECT_BYTES * length;
  }
}
