package dev.belfry.sql.spi.type;

import static dev.belfry.sql.spi.error.SqlError.quote;

import com.google.common.base.Ascii;
import dev.belfry.api.BelfryException;
import dev.belfry.sql.spi.error.SqlError;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the text of a one-dimensional array, such as <code>{1,"a b",NULL}</code>. */
final class ArrayParser {
  private final String text;
  private int at = 1;

  private ArrayParser(String text) {
    this.text = text;
  }

  static List<@Nullable Object> parse(
      SqlType element, String text, TextContext context, ArrayType.Elements values) {
    return new ArrayParser(StoredType.SPACES.trimFrom(text)).read(element, context, values);
  }

  static BelfryException manyDimensions() {
    return SqlError.NOT_SUPPORTED.because("arrays of more than one dimension are not supported");
  }

  static boolean isNull(String item) {
    return Ascii.equalsIgnoreCase(item, "null");
  }

  private List<@Nullable Object> read(
      SqlType element, TextContext context, ArrayType.Elements values) {
    if (!text.startsWith("{")) {
      throw malformed();
    }
    char delimiter = peek() == '}' ? take() : ',';
    while (delimiter == ',') {
      String item = peek() == '"' ? readQuoted() : readBare();
      values.add(item == null ? null : element.parse(item, context));
      peek();
      delimiter = take();
    }
    if (delimiter != '}' || at < text.length()) {
      throw malformed();
    }
    return values.list;
  }

  private String readQuoted() {
    StringBuilder item = new StringBuilder();
    at++;
    for (char c = take(); c != '"'; c = take()) {
      item.append(c == '\\' ? take() : c);
    }
    return item.toString();
  }

  private @Nullable String readBare() {
    if (peek() == '{') {
      throw manyDimensions();
    }
    StringBuilder item = new StringBuilder();
    int kept = 0;
    boolean escaped = false;
    for (char c = take(); c != ',' && c != '}'; c = take()) {
      if (c == '"' || c == '{') {
        throw malformed();
      }
      escaped |= c == '\\';
      item.append(c == '\\' ? take() : c);
      kept = StoredType.SPACES.matches(c) ? kept : item.length();
    }
    at--;
    if (kept == 0) {
      throw malformed();
    }
    String bare = item.substring(0, kept);
    return !escaped && isNull(bare) ? null : bare;
  }

  /** Skips white space, and returns the next character without taking it. */
  private char peek() {
    char next = take();
    while (StoredType.SPACES.matches(next)) {
      next = take();
    }
    at--;
    return next;
  }

  private char take() {
    if (at >= text.length()) {
      throw malformed();
    }
    return text.charAt(at++);
  }

  private BelfryException malformed() {
    return SqlError.BAD_TEXT.because(quote(text) + " is not a valid array; spell it like {1,2,3}");
  }
}
