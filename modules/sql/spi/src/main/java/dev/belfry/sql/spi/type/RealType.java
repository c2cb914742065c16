package dev.belfry.sql.spi.type;

import com.google.common.primitives.Ints;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.Optional;

/** {@code real}. */
final class RealType extends SqlType {
  RealType() {
    super("float4", Float.class, 700, 1021);
  }

  @Override
  public Category category() {
    return Category.NUMBER;
  }

  @Override
  public int size() {
    return Float.BYTES;
  }

  @Override
  public Object parse(String text, TextContext context) {
    return (float) FloatForm.SINGLE.parse(text, this);
  }

  @Override
  public String format(Object value, TextContext context) {
    return FloatForm.SINGLE.format((Float) value, context.style());
  }

  @Override
  protected Object decode(ByteBuffer in) {
    return in.getFloat();
  }

  @Override
  public byte[] encode(Object value) {
    return Ints.toByteArray(Float.floatToIntBits((Float) value));
  }
  /** Adding zero makes -0 equal to 0. */
  @Override
  public Optional<Comparator<Object>> order() {
    return Optional.of((first, second) -> Float.compare((Float) first + 0f, (Float) second + 0f));
  }

  @Override
  public int hash(Object value) {
    return Float.hashCode((Float) value + 0f);
  }

  @Override
  public Optional<KeyForm> keyForm() {
    return Optional.of((value, key) -> key.float8((Float) value));
  }

  @Override
  public String spelling(int modifier) {
    return "real";
  }
}
