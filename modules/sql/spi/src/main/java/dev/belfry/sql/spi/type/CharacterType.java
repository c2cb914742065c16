package dev.belfry.sql.spi.type;

import static dev.belfry.sql.spi.error.SqlError.quote;

import com.google.common.base.CharMatcher;
import dev.belfry.sql.spi.error.SqlError;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** {@code character(n)}: text that is padded with spaces, which do not count in a comparison. */
final class CharacterType extends SqlType {
  private static final CharMatcher PADDING = CharMatcher.is(' ');

  CharacterType() {
    super("bpchar", String.class, 1042, 1014);
  }

  @Override
  public Category category() {
    return Category.STRING;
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
    return Types.TEXT.decode(in);
  }

  @Override
  public byte[] encode(Object value) {
    return Types.TEXT.encode(value);
  }

  @Override
  public Optional<Comparator<Object>> order() {
    return Optional.of((first, second) -> compare((String) first, (String) second));
  }

  @Override
  public int hash(Object value) {
    return unpadded(value).hashCode();
  }

  @Override
  public int modifier(List<String> written) {
    return Types.VARCHAR.modifier(written);
  }
  /** A cast cuts a text that is too long, where storing it would fail. */
  @Override
  public Object fit(Object value, int modifier) {
    String text = (String) value;
    int missing = modifier - StoredType.MODIFIER_BIAS - text.codePointCount(0, text.length());
    return missing >= 0 ? text.concat(" ".repeat(missing)) : Types.VARCHAR.fit(text, modifier);
  }

  @Override
  public Object assign(Object value, int modifier) {
    Object fitted = fit(value, modifier);
    if (unpadded(value).length() > ((String) fitted).length()) {
      throw SqlError.TEXT_TOO_LONG.because(
          "value too long for type " + spelling(modifier) + ": " + quote((String) value));
    }
    return fitted;
  }

  @Override
  public Optional<KeyForm> keyForm() {
    return Optional.of((value, key) -> key.text(unpadded(value)));
  }

  @Override
  public String spelling(int modifier) {
    return modifier == NO_MODIFIER
        ? name()
        : "character(" + (modifier - StoredType.MODIFIER_BIAS) + ")";
  }

  @Override
  public long heapBytes(Object value) {
    return Types.TEXT.heapBytes(value);
  }

  /** The first difference mostly decides, which spares removing the padding. */
  private static int compare(String first, String second) {
    char a = first.isEmpty() ? ' ' : first.charAt(0);
    char b = second.isEmpty() ? ' ' : second.charAt(0);
    int shared = Math.min(first.length(), second.length());
    for (int i = 1; i < shared && a == b; i++) {
      a = first.charAt(i);
      b = second.charAt(i);
    }
    boolean isDecided = a != b && Math.min(a, b) > ' ' && Math.max(a, b) < Character.MIN_SURROGATE;
    return isDecided ? a - b : Types.TEXT.compare(unpadded(first), unpadded(second));
  }

  private static String unpadded(Object value) {
    return PADDING.trimTrailingFrom((String) value);
  }
}
