package dev.belfry.sql.text;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;
import static dev.belfry.sql.spi.error.SqlError.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableMap;
import dev.belfry.api.BelfryException;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.Types;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Base64;
import java.util.HexFormat;

/** Converts between texts and byte strings. */
@SqlTraits(volatility = IMMUTABLE, quick = true)
final class Encodings {
  private static final int BASE64_LINE = 76;
  private static final CharMatcher BASE64_SPACES = CharMatcher.anyOf(" \t\r\n");

  /** Java's names for the encodings whose names there do not follow from PostgreSQL's. */
  private static final ImmutableMap<String, String> CHARSETS =
      ImmutableMap.<String, String>builder()
          .put("UTF8", "UTF-8")
          .put("UNICODE", "UTF-8")
          .put("SQLASCII", "UTF-8")
          .put("LATIN1", "ISO-8859-1")
          .put("LATIN2", "ISO-8859-2")
          .put("LATIN3", "ISO-8859-3")
          .put("LATIN4", "ISO-8859-4")
          .put("LATIN5", "ISO-8859-9")
          .put("LATIN7", "ISO-8859-13")
          .put("LATIN9", "ISO-8859-15")
          .put("LATIN10", "ISO-8859-16")
          .put("WIN866", "IBM866")
          .put("KOI8R", "KOI8-R")
          .put("KOI8U", "KOI8-U")
          .put("EUCJP", "EUC-JP")
          .put("EUCKR", "EUC-KR")
          .put("EUCCN", "GB2312")
          .put("SJIS", "windows-31j")
          .put("GBK", "GBK")
          .put("GB18030", "GB18030")
          .put("BIG5", "Big5")
          .buildOrThrow();

  private Encodings() {}

  @SqlFunction
  static String encode(byte[] bytes, String format, CallContext context) {
    Lengths.reserveText(2L * bytes.length, context);
    return switch (Ascii.toLowerCase(format)) {
      case "hex" -> HexFormat.of().formatHex(bytes);
      case "base64" ->
        Base64.getMimeEncoder(BASE64_LINE, new byte[] {'\n'}).encodeToString(bytes)
            + (bytes.length > 0 && bytes.length % (BASE64_LINE / 4 * 3) == 0 ? "\n" : "");
      case "escape" -> escaped(bytes, context);
      default -> throw unknownFormat(format);
    };
  }

  @SqlFunction
  static byte[] decode(String text, String format, CallContext context) {
    context.reserve(3L * text.length());
    return switch (Ascii.toLowerCase(format)) {
      case "hex" -> (byte[]) Types.BYTEA.parse("\\x" + text, context);
      case "base64" -> fromBase64(BASE64_SPACES.removeFrom(text));
      case "escape" -> {
        if (text.startsWith("\\x")) {
          throw SqlError.BAD_TEXT.because(quote(text) + " has an escape that is not octal");
        }
        yield (byte[]) Types.BYTEA.parse(text, context);
      }
      default -> throw unknownFormat(format);
    };
  }

  @SqlFunction
  static String convertFrom(byte[] bytes, String encoding, CallContext context) {
    context.reserve(4L * bytes.length);
    try {
      String text =
          charset(encoding).newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      if (text.indexOf(0) >= 0) {
        throw SqlError.BAD_CHARACTER.because("text cannot hold a zero byte");
      }
      return text;
    } catch (CharacterCodingException e) {
      throw SqlError.BAD_CHARACTER.because("the bytes are not valid in encoding " + encoding);
    }
  }

  @SqlFunction
  static byte[] convertTo(String text, String encoding, CallContext context) {
    context.reserve(4L * text.length());
    Charset charset = charset(encoding);
    if (!charset.equals(UTF_8) && !charset.newEncoder().canEncode(text)) {
      throw SqlError.UNTRANSLATABLE.because(
          "encoding " + encoding + " lacks a character of " + quote(text));
    }
    return text.getBytes(charset);
  }

  @SqlFunction
  static byte[] convert(byte[] bytes, String from, String to, CallContext context) {
    return convertTo(convertFrom(bytes, from, context), to, context);
  }

  @SqlFunction
  static int length(byte[] bytes, String encoding, CallContext context) {
    return TextFunctions.length(convertFrom(bytes, encoding, context));
  }

  private static Charset charset(String encoding) {
    String key = Ascii.toUpperCase(encoding).replaceAll("[-_ ]", "");
    String name = key.matches("WIN(DOWS)?125[0-8]")
        ? "windows-" + key.substring(key.length() - 4)
        : key.matches("ISO8859\\d\\d?") ? "ISO-8859-" + key.substring(7) : CHARSETS.get(key);
    if (name == null || !Charset.isSupported(name)) {
      throw SqlError.BAD_PARAMETER.because("there is no encoding " + quote(encoding));
    }
    return Charset.forName(name);
  }

  private static String escaped(byte[] bytes, CallContext context) {
    Lengths.reserveText(4L * bytes.length, context);
    StringBuilder out = new StringBuilder();
    for (byte one : bytes) {
      if (one <= 0) {
        out.append('\\').append((one >> 6) & 3).append((one >> 3) & 7).append(one & 7);
      } else {
        out.append(one == '\\' ? "\\" : "").append((char) one);
      }
    }
    return out.toString();
  }

  private static byte[] fromBase64(String digits) {
    try {
      if (digits.length() % 4 == 0) {
        return Base64.getDecoder().decode(digits);
      }
    } catch (IllegalArgumentException e) {
      throw SqlError.BAD_PARAMETER.because(quote(digits) + " is not base64");
    }
    throw SqlError.BAD_PARAMETER.because("the base64 text " + quote(digits) + " is cut short");
  }

  private static BelfryException unknownFormat(String format) {
    return SqlError.BAD_PARAMETER.because(
        "the format is hex, base64 or escape, not " + quote(format));
  }
}
