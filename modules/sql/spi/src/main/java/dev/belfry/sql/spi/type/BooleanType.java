package dev.belfry.sql.spi.type;

import com.google.common.base.Ascii;
import dev.belfry.api.CustomType;
import dev.belfry.api.Type;
import java.nio.ByteBuffer;

/** {@code boolean}. */
final class BooleanType extends StoredType {
  BooleanType() {
    super("bool", Type.BOOL, 16, 1000, "boolean");
  }

  @Override
  public Category category() {
    return Category.BOOLEAN;
  }

  @Override
  public boolean isPreferred() {
    return true;
  }

  @Override
  public CustomType.Notation notation() {
    return CustomType.Notation.BOOLEAN;
  }

  @Override
  public int size() {
    return 1;
  }

  @Override
  public Object parse(String text, TextContext context) {
    String word = Ascii.toLowerCase(SPACES.trimFrom(text));
    if (!word.isEmpty()) {
      if ("true".startsWith(word) || "yes".startsWith(word) || word.matches("on|1")) {
        return true;
      }
      if ("false".startsWith(word) || "no".startsWith(word) || word.matches("off?|0")) {
        return false;
      }
    }
    throw invalid(text);
  }

  @Override
  public String format(Object value, TextContext context) {
    return (Boolean) value ? "t" : "f";
  }

  @Override
  protected Object decode(ByteBuffer in) {
    return in.get() != 0;
  }

  @Override
  public byte[] encode(Object value) {
    return new byte[] {(byte) ((Boolean) value ? 1 : 0)};
  }
}
