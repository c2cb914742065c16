package dev.belfry.sql.type;

import static dev.belfry.sql.error.Failure.quote;

import com.google.common.base.Ascii;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Condition;
import dev.belfry.sql.error.Failure;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The text form of one-dimensional arrays, such as <code>{1,"a b",NULL}</code>. */
final class TextArrays {
  private static final Pattern NEEDS_QUOTES = Pattern.compile("[{},\"\\\\\\s]");

  private final String text;
  private int at = 1;

  private TextArrays(String text) {
    this.text = text;
  }

  static List<@Nullable Object> parse(SqlType element, String text, ZoneId zone) {
    return new TextArrays(TextValues.trim(text)).read(element, zone);
  }

  static String format(SqlType element, Object array, ZoneId zone) {
    StringJoiner out = new StringJoiner(",", "{", "}");
    for (Object value : (List<?>) array) {
      out.add(value == null ? "NULL" : quoteIfNeeded(element.format(value, zone)));
    }
    return out.toString();
  }

  static void checkLength(int elements) {
    if (elements > Condition.MAX_OPERANDS) {
      throw Failure.LIMIT_EXCEEDED.because(
          "an array has at most " + Condition.MAX_OPERANDS + " elements");
    }
  }

  static BelfryException manyDimensions() {
    return Failure.NOT_SUPPORTED.because("arrays of more than one dimension are not supported");
  }

  private static String quoteIfNeeded(String item) {
    return item.isEmpty() || isNull(item) || NEEDS_QUOTES.matcher(item).find()
        ? '"' + item.replace("\\", "\\\\").replace("\"", "\\\"") + '"'
        : item;
  }

  private static boolean isNull(String item) {
    return Ascii.equalsIgnoreCase(item, "null");
  }

  private List<@Nullable Object> read(SqlType element, ZoneId zone) {
    if (!text.startsWith("{")) {
      throw malformed();
    }
    List<@Nullable Object> values = new ArrayList<>();
    char delimiter = peek() == '}' ? take() : ',';
    while (delimiter == ',') {
      checkLength(values.size() + 1);
      String item = peek() == '"' ? readQuoted() : readBare();
      values.add(item == null ? null : element.parse(item, zone));
      peek();
      delimiter = take();
    }
    if (delimiter != '}' || at < text.length()) {
      throw malformed();
    }
    return values;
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
      kept = TextValues.SPACES.matches(c) ? kept : item.length();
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
    while (TextValues.SPACES.matches(next)) {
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
    return Failure.BAD_TEXT.because(quote(text) + " is not a valid array; spell it like {1,2,3}");
  }
}
