package dev.belfry.sql.spi.type;

import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.api.BelfryException;
import dev.belfry.sql.spi.error.SqlError;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Splits the text of a row, such as {@code (1,"a b",)}, into those of its fields. */
final class RowParser {
  private final String text;
  private int at;

  private RowParser(String text) {
    this.text = text;
  }

  /** At most {@code most} fields, with null for an empty one. */
  static List<@Nullable String> split(String text, int most) {
    return new RowParser(StoredType.SPACES.trimLeadingFrom(text)).read(most);
  }

  static BelfryException malformed(String text) {
    return SqlError.BAD_TEXT.because(quote(text) + " is not a valid row; spell it like (1,abc)");
  }

  private List<@Nullable String> read(int most) {
    List<@Nullable String> fields = new ArrayList<>();
    char delimiter = take();
    if (delimiter != '(') {
      throw malformed(text);
    }
    while (delimiter != ')' && fields.size() < most) {
      fields.add(readField());
      delimiter = take();
    }
    if ((most == 0 ? take() : delimiter) != ')'
        || !StoredType.SPACES.matchesAllOf(text.substring(at))) {
      throw malformed(text);
    }
    return fields;
  }

  private @Nullable String readField() {
    int start = at;
    StringBuilder field = new StringBuilder();
    boolean quoted = false;
    for (char c = take(); quoted || (c != ',' && c != ')'); c = take()) {
      if (c == '\\' || (c == '"' && quoted && text.startsWith("\"", at))) {
        field.append(take());
      } else if (c == '"') {
        quoted = !quoted;
      } else {
        field.append(c);
      }
    }
    return --at == start ? null : field.toString();
  }

  private char take() {
    if (at >= text.length()) {
      throw malformed(text);
    }
    return text.charAt(at++);
  }
}
