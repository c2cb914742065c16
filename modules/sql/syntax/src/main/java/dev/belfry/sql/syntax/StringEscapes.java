package dev.belfry.sql.syntax;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.Types;
import java.io.ByteArrayOutputStream;
import java.util.HexFormat;

/** Resolves backslash escapes, in {@code E'...'} strings and in COPY's text format. */
public final class StringEscapes {
  private static final String LETTERS = "bfnrtv";
  private static final String CONTROLS = "\b\f\n\r\t\u000b";

  private final byte[] in;
  private final int end;
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private int at;

  private StringEscapes(byte[] in, int start, int end) {
    this.in = in;
    this.at = start;
    this.end = end;
  }

  static String resolve(String escaped) {
    byte[] bytes = escaped.getBytes(UTF_8);
    byte[] resolved = new StringEscapes(bytes, 0, bytes.length).resolveAll(true);
    return (String) Types.TEXT.decode(resolved, 0, resolved.length);
  }

  /** Resolves the escapes of {@code U&'...'}: four hexadecimal digits, or a plus and six. */
  static String resolveUnicode(String escaped, char escape) {
    StringBuilder out = new StringBuilder();
    for (int at = 0; at < escaped.length(); ) {
      char next = escaped.charAt(at++);
      if (next != escape) {
        out.append(next);
      } else if (at < escaped.length() && escaped.charAt(at) == escape) {
        out.append(escaped.charAt(at++));
      } else {
        boolean wide = escaped.startsWith("+", at);
        int start = wide ? at + 1 : at;
        at = start + (wide ? 6 : 4);
        boolean valid = at <= escaped.length()
            && escaped.substring(start, at).chars().allMatch(HexFormat::isHexDigit);
        int point = valid ? HexFormat.fromHexDigits(escaped, start, at) : 0;
        if (point == 0 || !Character.isValidCodePoint(point)) {
          throw SqlError.SYNTAX.because("a Unicode escape does not name a character");
        }
        out.appendCodePoint(point);
      }
    }
    if (out.codePoints().anyMatch(point -> Character.getType(point) == Character.SURROGATE)) {
      throw SqlError.SYNTAX.because("a Unicode escape names half of a surrogate pair");
    }
    return out.toString();
  }

  /** The bytes of one field of COPY, which has no escapes for code points. */
  public static byte[] resolveCopyField(byte[] bytes, int start, int end) {
    return new StringEscapes(bytes, start, end).resolveAll(false);
  }

  private byte[] resolveAll(boolean codePoints) {
    while (at < end) {
      byte next = in[at++];
      if (next != '\\') {
        out.write(next);
      } else if (at == end) {
        break; // COPY's data may end in a backslash, which then stands for nothing
      } else if (codePoints && (in[at] == 'u' || in[at] == 'U')) {
        out.writeBytes(Character.toString(readCodePoint()).getBytes(UTF_8));
      } else {
        out.write(readByte());
      }
    }
    return out.toByteArray();
  }

  private int readByte() {
    if (digitAt(at, 8) >= 0) {
      return readDigits(8, 3);
    }
    byte letter = in[at++];
    if (letter == 'x' && digitAt(at, 16) >= 0) {
      return readDigits(16, 2);
    }
    int control = LETTERS.indexOf(letter);
    return control < 0 ? letter : CONTROLS.charAt(control);
  }

  private int readCodePoint() {
    int first = readUnit();
    boolean pair = first >= Character.MIN_HIGH_SURROGATE && first <= Character.MAX_HIGH_SURROGATE;
    if (pair && at + 1 < end && in[at] == '\\' && in[++at] == 'u') {
      int second = readUnit();
      if (Character.isLowSurrogate((char) second)) {
        return Character.toCodePoint((char) first, (char) second);
      }
    }
    if (first == 0
        || !Character.isValidCodePoint(first)
        || Character.getType(first) == Character.SURROGATE) {
      throw SqlError.SYNTAX.because("a Unicode escape does not name a character");
    }
    return first;
  }

  private int readUnit() {
    int digits = in[at++] == 'u' ? 4 : 8;
    int start = at;
    int value = readDigits(16, digits);
    if (at - start < digits) {
      throw SqlError.BAD_ESCAPE.because("a Unicode escape needs " + digits + " hexadecimal digits");
    }
    return value;
  }

  private int readDigits(int radix, int maxDigits) {
    int value = 0;
    for (int count = 0; count < maxDigits && digitAt(at, radix) >= 0; count++) {
      value = value * radix + digitAt(at++, radix);
    }
    return value;
  }

  private int digitAt(int offset, int radix) {
    return offset < end && HexFormat.isHexDigit(in[offset])
        ? Character.digit(in[offset], radix)
        : -1;
  }
}
