package dev.belfry.sql.text;

import static dev.belfry.sql.spi.SqlCast.Context.ASSIGNMENT;
import static dev.belfry.sql.spi.SqlCast.Context.IMPLICIT;
import static dev.belfry.sql.spi.Volatility.IMMUTABLE;
import static dev.belfry.sql.spi.Volatility.STABLE;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Utf8;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.OfType;
import dev.belfry.sql.spi.SqlCast;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.error.SqlError;

/** Functions of one text or byte string. Under collation C, only ASCII letters have a case. */
@SqlTraits(volatility = IMMUTABLE, quick = true)
final class TextFunctions {
  private TextFunctions() {}

  @SqlFunction({"length", "char_length", "character_length"})
  static int length(String text) {
    return text.codePointCount(0, text.length());
  }

  @SqlFunction({"length", "octet_length"})
  static int length(byte[] bytes) {
    return bytes.length;
  }

  @SqlFunction
  static int octetLength(String text) {
    return Utf8.encodedLength(text);
  }

  @SqlFunction
  static String lower(String text, CallContext context) {
    context.reserve((long) Character.BYTES * text.length());
    return Ascii.toLowerCase(text);
  }

  @SqlFunction
  static String upper(String text, CallContext context) {
    context.reserve((long) Character.BYTES * text.length());
    return Ascii.toUpperCase(text);
  }

  @SqlFunction
  static int bitLength(String text) {
    return Byte.SIZE * octetLength(text);
  }

  @SqlFunction
  static int bitLength(byte[] bytes) {
    return Byte.SIZE * bytes.length;
  }

  @SqlFunction
  static String casefold(String text, CallContext context) {
    return lower(text, context);
  }

  @SqlFunction
  static String initcap(String text, CallContext context) {
    char[] letters = lower(text, context).toCharArray();
    for (int i = 0; i < letters.length; i++) {
      boolean inWord = i > 0 && letters[i - 1] <= 'z' && Character.isLetterOrDigit(letters[i - 1]);
      letters[i] = inWord ? letters[i] : Ascii.toUpperCase(letters[i]);
    }
    return new String(letters);
  }

  @SqlFunction
  static String reverse(String text, CallContext context) {
    Lengths.reserveText(text.length(), context);
    return new StringBuilder(text).reverse().toString();
  }

  @SqlFunction
  static int ascii(String text) {
    return text.isEmpty() ? 0 : text.codePointAt(0);
  }

  @SqlFunction
  static String chr(int point) {
    if (point < 0) {
      throw SqlError.BAD_PARAMETER.because("a character's number cannot be negative");
    }
    if (!isCharacter(point)) {
      throw SqlError.LIMIT_EXCEEDED.because("a text cannot hold the character " + point);
    }
    return Character.toString(point);
  }

  static boolean isCharacter(int point) {
    return point != 0
        && Character.isValidCodePoint(point)
        && Character.getType(point) != Character.SURROGATE;
  }

  @SqlFunction
  @SqlTraits(volatility = STABLE, quick = true)
  static String pgClientEncoding(CallContext context) {
    return context.setting("client_encoding");
  }

  @SqlCast(IMPLICIT)
  static String unpadded(@OfType("bpchar") String text) {
    return CharMatcher.is(' ').trimTrailingFrom(text);
  }

  @SqlCast(IMPLICIT)
  @OfType("bpchar")
  static String toPadded(String text) {
    return text;
  }

  @SqlFunction({"length", "char_length", "character_length"})
  static int paddedLength(@OfType("bpchar") String text) {
    return length(unpadded(text));
  }

  @SqlFunction("octet_length")
  static int paddedOctetLength(@OfType("bpchar") String text) {
    return octetLength(text);
  }

  @SqlCast(ASSIGNMENT)
  @OfType("bpchar")
  static String toPadded(boolean value) {
    return toText(value);
  }

  /** A boolean is printed as one letter, but cast to a word. */
  @SqlCast(SqlCast.Context.ASSIGNMENT)
  static String toText(boolean value) {
    return Boolean.toString(value);
  }
}
