package dev.belfry.sql.spi.type;

import static dev.belfry.sql.spi.error.SqlError.quote;

import com.google.common.base.Ascii;
import com.google.common.primitives.Ints;
import dev.belfry.api.BelfryException;
import dev.belfry.sql.spi.error.SqlError;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the text of an array, such as <code>{1,"a b",NULL}</code> or <code>[0:1]={7,8}</code>. */
final class ArrayParser {
  private static final int UNSEEN = -1;

  private final String text;
  private final Function<String, Object> reader;
  private final ArrayType.Elements values;
  private final int[] lengths = new int[SqlArray.MAX_DIMENSIONS];
  private final int[] lowerBounds = new int[SqlArray.MAX_DIMENSIONS];

  /** Settled by the bounds, or else by the depth of the first element. */
  private int dimensions;

  private int at;

  private ArrayParser(String text, Function<String, Object> reader, ArrayType.Elements values) {
    this.text = text;
    this.reader = reader;
    this.values = values;
    Arrays.fill(lengths, UNSEEN);
    Arrays.fill(lowerBounds, 1);
  }

  static List<?> parse(String text, Function<String, Object> reader, ArrayType.Elements values) {
    return new ArrayParser(text, reader, values).read();
  }

  static boolean isNull(String item) {
    return Ascii.equalsIgnoreCase(item, "null");
  }

  private List<?> read() {
    while (peek() == '[') {
      readBounds();
    }
    if (dimensions > 0) {
      expect('=');
    }
    readList(0);
    if (!StoredType.SPACES.matchesAllOf(text.substring(at))) {
      throw malformed();
    }
    return values.list.isEmpty() || (dimensions == 1 && lowerBounds[0] == 1)
        ? values.list
        : SqlArray.of(
            values.list,
            Arrays.copyOf(lengths, dimensions),
            Arrays.copyOf(lowerBounds, dimensions));
  }

  private void readBounds() {
    at++;
    SqlArray.checkDimensions(dimensions + 1);
    long lower = 1;
    long upper = readBound();
    if (text.startsWith(":", at)) {
      at++;
      lower = upper;
      upper = readBound();
    }
    if (take() != ']') {
      throw malformed();
    }
    if (upper < lower) {
      throw SqlError.BAD_SUBSCRIPT.because(quote(text) + " has an upper bound below its lower one");
    }
    lowerBounds[dimensions] = (int) lower;
    lengths[dimensions] = Ints.saturatedCast(upper - lower + 1);
    if (upper == Integer.MAX_VALUE || upper - lower >= Integer.MAX_VALUE) {
      throw boundTooLarge();
    }
    dimensions++;
  }

  private int readBound() {
    int start = at;
    at += text.startsWith("-", at) || text.startsWith("+", at) ? 1 : 0;
    int firstDigit = at;
    while (at < text.length() && StoredType.isDigit(text.charAt(at))) {
      at++;
    }
    if (at == firstDigit) {
      throw malformed();
    }
    try {
      return Integer.parseInt(text, start, at, 10);
    } catch (NumberFormatException tooLarge) {
      throw boundTooLarge();
    }
  }

  private void readList(int depth) {
    expect('{');
    SqlArray.checkDimensions(depth + 1);
    int count = 0;
    for (; count == 0 ? peek() != '}' : peek() == ','; count++) {
      at += count == 0 ? 0 : 1;
      if (peek() == '{') {
        readList(depth + 1);
      } else {
        settleDimensions(depth + 1);
        String item = peek() == '"' ? readQuoted() : readBare();
        values.add(item == null ? null : reader.apply(item));
      }
    }
    expect('}');
    if (count == 0) {
      settleDimensions(depth + 1);
    }
    if (lengths[depth] != UNSEEN && lengths[depth] != count) {
      throw malformed();
    }
    lengths[depth] = count;
  }

  private void settleDimensions(int seen) {
    if (dimensions != 0 && dimensions != seen) {
      throw malformed();
    }
    dimensions = seen;
  }

  private String readQuoted() {
    StringBuilder item = new StringBuilder();
    at++;
    for (char c = take(); c != '"'; c = take()) {
      item.append(c == '\\' ? take() : c);
    }
    if (peek() != ',' && peek() != '}') {
      throw malformed();
    }
    return item.toString();
  }

  private @Nullable String readBare() {
    StringBuilder item = new StringBuilder();
    int kept = 0;
    boolean escaped = false;
    for (char c = take(); c != ',' && c != '}'; c = take()) {
      if (c == '"' || c == '{') {
        throw malformed();
      }
      escaped |= c == '\\';
      item.append(c == '\\' ? take() : c);
      kept = isSpace(c) ? kept : item.length();
    }
    at--;
    if (kept == 0) {
      throw malformed();
    }
    String bare = item.substring(0, kept);
    return !escaped && isNull(bare) ? null : bare;
  }

  private void expect(char wanted) {
    if (peek() != wanted) {
      throw malformed();
    }
    at++;
  }

  /** Skips white space, and returns the next character without taking it. */
  private char peek() {
    char next = take();
    while (isSpace(next)) {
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

  private static boolean isSpace(char c) {
    return c <= ' ' && StoredType.SPACES.matches(c);
  }

  private BelfryException boundTooLarge() {
    return SqlError.LIMIT_EXCEEDED.because("a bound of " + quote(text) + " is out of range");
  }

  private BelfryException malformed() {
    return SqlError.BAD_TEXT.because(quote(text) + " is not a valid array; spell it like {1,2,3}");
  }
}
