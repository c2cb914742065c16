package dev.belfry.sql.text;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;

import com.google.common.base.Ascii;
import com.google.common.base.Utf8;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.SqlCast;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;

/** Functions of one text or byte string. Under collation C, only ASCII letters have a case. */
@SqlTraits(volatility = IMMUTABLE, quick = true)
final class TextFunctions {
  private TextFunctions() {}

  @SqlFunction({"length", "char_length"})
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

  /** A boolean is printed as one letter, but cast to a word. */
  @SqlCast(SqlCast.Context.ASSIGNMENT)
  static String toText(boolean value) {
    return Boolean.toString(value);
  }
}
