package dev.belfry.sql.plpgsql;

import static dev.belfry.sql.spi.type.Types.TEXT;

import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.TextContext;
import java.nio.ByteBuffer;

/** {@code refcursor}: the name of one of the session's cursors. */
final class CursorNameType extends SqlType {
  CursorNameType() {
    super("refcursor", String.class, 1790, 2201);
  }

  @Override
  public Object parse(String text, TextContext context) {
    return text;
  }

  @Override
  public String format(Object value, TextContext context) {
    return (String) value;
  }

  @Override
  protected Object decode(ByteBuffer in) {
    byte[] bytes = new byte[in.remaining()];
    in.get(bytes);
    return TEXT.decode(bytes, 0, bytes.length);
  }

  @Override
  public byte[] encode(Object value) {
    return TEXT.encode(value);
  }

  @Override
  public long heapBytes(Object value) {
    return TEXT.heapBytes(value);
  }
}
