package dev.belfry.sql.spi.type;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static dev.belfry.sql.spi.type.Types.TEXT;
import static dev.belfry.sql.spi.type.Types.VOID;

import dev.belfry.api.Column;
import dev.belfry.sql.spi.error.SqlError;
import java.nio.ByteBuffer;

/** A type that only signatures and unresolved literals have. */
final class PseudoType extends SqlType {
  private final int size;

  PseudoType(String name, Class<?> valueClass, int oid, int size) {
    super(name, valueClass, oid, 0);
    this.size = size;
  }

  @Override
  public Category category() {
    return Category.PSEUDO;
  }

  @Override
  public Column<?> column(String name, int modifier) {
    throw SqlError.BAD_DEFINITION.because("column " + quote(name) + " cannot be of type " + this);
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public Object parse(String text, TextContext context) {
    if (valueClass() != String.class) {
      throw SqlError.NOT_SUPPORTED.because("no value has type " + this);
    }
    return this == VOID ? "" : text;
  }

  @Override
  public String format(Object value, TextContext context) {
    return value.toString();
  }

  @Override
  protected Object decode(ByteBuffer in) {
    return TEXT.decode(in);
  }

  @Override
  public byte[] encode(Object value) {
    return TEXT.encode(value);
  }
}
