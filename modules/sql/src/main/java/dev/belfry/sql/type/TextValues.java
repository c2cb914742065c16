package dev.belfry.sql.type;

import static dev.belfry.sql.error.Failure.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Utf8;
import dev.belfry.api.BelfryException;
import dev.belfry.sql.error.Failure;
import java.io.ByteArrayOutputStream;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.HexFormat;
import java.util.UUID;
import java.util.regex.Pattern;

/** The text forms of single values. Numbers, times and intervals have classes of their own. */
final class TextValues {
  static final CharMatcher SPACES = CharMatcher.anyOf(" \t\n\r\f\u000b");

  private static final Pattern UUID_DIGITS =
      Pattern.compile("(?:\\p{XDigit}{4}-?){7}\\p{XDigit}{4}");

  private TextValues() {}

  static Object parse(SqlType type, String text, ZoneId zone) {
    return switch (type) {
      case BOOL -> parseBool(text);
      case INT2 -> (short) TextNumbers.parseInteger(type, text, Short.MAX_VALUE);
      case INT4 -> (int) TextNumbers.parseInteger(type, text, Integer.MAX_VALUE);
      case INT8 -> TextNumbers.parseInteger(type, text, Long.MAX_VALUE);
      case NUMERIC -> TextNumbers.parseNumeric(text);
      case FLOAT8 -> TextNumbers.parseFloat(text);
      case BYTEA -> parseBytes(text);
      case UUID -> parseUuid(text);
      case DATE, TIMESTAMP, TIMESTAMPTZ -> TimeParser.parse(type, text, zone);
      case INTERVAL -> IntervalParser.parse(text, -1);
      case VOID -> "";
      default -> text;
    };
  }

  static String format(SqlType type, Object value, ZoneId zone) {
    return switch (type) {
      case BOOL -> (Boolean) value ? "t" : "f";
      case FLOAT8 -> TextNumbers.formatFloat((Double) value);
      case BYTEA -> "\\x" + HexFormat.of().formatHex((byte[]) value);
      case DATE -> TimePrinter.date((LocalDate) value);
      case TIMESTAMP -> TimePrinter.timestamp((LocalDateTime) value);
      case TIMESTAMPTZ -> TimePrinter.instant((Instant) value, zone);
      case INTERVAL -> IntervalPrinter.format((Interval) value);
      default -> value.toString();
    };
  }

  static String decodeUtf8(byte[] bytes, int offset, int length) {
    boolean ascii = true;
    for (int i = offset; i < offset + length; i++) {
      if (bytes[i] <= 0) {
        if (bytes[i] == 0) {
          throw Failure.BAD_CHARACTER.because("text cannot hold a zero byte");
        }
        ascii = false;
      }
    }
    if (!ascii && !Utf8.isWellFormed(bytes, offset, length)) {
      throw Failure.BAD_CHARACTER.because("the text is not valid UTF-8");
    }
    return new String(bytes, offset, length, UTF_8);
  }

  static BelfryException invalid(SqlType type, String text) {
    return Failure.BAD_TEXT.because(quote(text) + " is not a valid " + type);
  }

  private static boolean parseBool(String text) {
    String word = Ascii.toLowerCase(trim(text));
    if (!word.isEmpty()) {
      if ("true".startsWith(word) || "yes".startsWith(word) || word.matches("on|1")) {
        return true;
      }
      if ("false".startsWith(word) || "no".startsWith(word) || word.matches("off?|0")) {
        return false;
      }
    }
    throw invalid(SqlType.BOOL, text);
  }

  private static UUID parseUuid(String text) {
    boolean braced = text.length() > 1 && text.startsWith("{") && text.endsWith("}");
    String digits = braced ? text.substring(1, text.length() - 1) : text;
    if (!UUID_DIGITS.matcher(digits).matches()) {
      throw invalid(SqlType.UUID, text);
    }
    String hex = digits.replace("-", "");
    return new UUID(
        HexFormat.fromHexDigitsToLong(hex, 0, 16), HexFormat.fromHexDigitsToLong(hex, 16, 32));
  }

  private static byte[] parseBytes(String text) {
    return text.startsWith("\\x") ? parseHexBytes(text) : parseEscapedBytes(text);
  }

  private static byte[] parseHexBytes(String text) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(text.length() / 2);
    int at = 2;
    while (at < text.length()) {
      if (" \t\r\n".indexOf(text.charAt(at)) >= 0) {
        at++;
      } else if (at + 1 < text.length()
          && HexFormat.isHexDigit(text.charAt(at))
          && HexFormat.isHexDigit(text.charAt(at + 1))) {
        bytes.write(HexFormat.fromHexDigits(text, at, at + 2));
        at += 2;
      } else {
        throw Failure.BAD_PARAMETER.because(quote(text) + " is not pairs of hexadecimal digits");
      }
    }
    return bytes.toByteArray();
  }

  private static byte[] parseEscapedBytes(String text) {
    byte[] in = text.getBytes(UTF_8);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(in.length);
    int at = 0;
    while (at < in.length) {
      if (in[at] != '\\') {
        bytes.write(in[at++]);
      } else if (at + 1 < in.length && in[at + 1] == '\\') {
        bytes.write('\\');
        at += 2;
      } else if (at + 3 < in.length && new String(in, at + 1, 3, UTF_8).matches("[0-3][0-7]{2}")) {
        bytes.write(Integer.parseInt(new String(in, at + 1, 3, UTF_8), 8));
        at += 4;
      } else {
        throw invalid(SqlType.BYTEA, text);
      }
    }
    return bytes.toByteArray();
  }

  /** Unlike {@link String#trim}, this leaves the control characters that are no spaces. */
  static String trim(String text) {
    return SPACES.trimFrom(text);
  }
}
