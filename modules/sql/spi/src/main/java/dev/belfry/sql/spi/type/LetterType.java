package dev.belfry.sql.spi.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Pattern;

/** {@code "char"}: one byte, which is spelled in octal unless it is ASCII. */
final class LetterType extends SqlType {
  private static final Pattern OCTAL = Pattern.compile("\\\\[0-7]{3}");

  LetterType() {
    super("char", Byte.class, 18, 1002);
  }

  @Override
  public int size() {
    return 1;
  }

  @Override
  public Object parse(String text, TextContext context) {
    if (OCTAL.matcher(text).matches()) {
      return (byte) Integer.parseInt(text.substring(1), 8);
    }
    return text.isEmpty() ? (byte) 0 : Character.toString(text.codePointAt(0)).getBytes(UTF_8)[0];
  }

  @Override
  public String format(Object value, TextContext context) {
    int letter = Byte.toUnsignedInt((Byte) value);
    if (letter > Ascii.MAX) {
      return "\\" + Integer.toOctalString(letter);
    }
    return letter == 0 ? "" : Character.toString(letter);
  }

  @Override
  protected Object decode(ByteBuffer in) {
    return in.get();
  }

  @Override
  public byte[] encode(Object value) {
    return new byte[] {(Byte) value};
  }

  @Override
  public Optional<Comparator<Object>> order() {
    return Optional.of((first, second) -> Byte.compareUnsigned((Byte) first, (Byte) second));
  }

  @Override
  public int hash(Object value) {
    return value.hashCode();
  }

  @Override
  public Optional<KeyForm> keyForm() {
    return Optional.of((value, key) -> key.integer(Byte.toUnsignedInt((Byte) value)));
  }

  @Override
  public String spelling(int modifier) {
    return "\"char\"";
  }
}
