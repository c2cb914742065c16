package dev.belfry.sql.spi.type;

import static dev.belfry.sql.spi.type.Types.TEXT;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.api.BelfryException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.Comparator;
import java.util.Optional;

/** {@code name}: a text that is cut to the length of an identifier. */
final class NameType extends SqlType {
  private static final int MAX_BYTES = 63;

  NameType() {
    super("name", String.class, 19, 1003);
  }

  @Override
  public Category category() {
    return Category.STRING;
  }

  @Override
  public int size() {
    return MAX_BYTES + 1;
  }

  @Override
  public Object parse(String text, TextContext context) {
    CharBuffer fitting = CharBuffer.wrap(text);
    UTF_8.newEncoder().encode(fitting, ByteBuffer.allocate(MAX_BYTES), true);
    return text.substring(0, fitting.position());
  }

  @Override
  public String format(Object value, TextContext context) {
    return (String) value;
  }

  @Override
  protected Object decode(ByteBuffer in) {
    if (in.remaining() > MAX_BYTES) {
      throw new BelfryException("42622", "a name has at most " + MAX_BYTES + " bytes");
    }
    return TEXT.decode(in);
  }

  @Override
  public byte[] encode(Object value) {
    return TEXT.encode(value);
  }

  @Override
  public Optional<Comparator<Object>> order() {
    return TEXT.order();
  }

  @Override
  public int hash(Object value) {
    return TEXT.hash(value);
  }

  @Override
  public Optional<KeyForm> keyForm() {
    return TEXT.keyForm();
  }

  @Override
  public long heapBytes(Object value) {
    return TEXT.heapBytes(value);
  }
}
