package dev.belfry.sql.json;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import java.util.HexFormat;
import java.util.Map;

/** Writes a jsonb on one line, or indented. */
record JsonbPrinter(StringBuilder out, boolean indents) {
  private static final String CONTROLS = "\"\\\b\f\n\r\t";
  private static final String LETTERS = "\"\\bfnrt";

  static String plain(Jsonb value) {
    return new JsonbPrinter(new StringBuilder(), false).append(value, 0).toString();
  }

  static String indented(Jsonb value) {
    return new JsonbPrinter(new StringBuilder(), true).append(value, 0).toString();
  }

  static String quoted(String text) {
    return appendQuoted(new StringBuilder(text.length() + 2), text).toString();
  }

  static StringBuilder appendQuoted(StringBuilder out, String text) {
    out.append('"');
    for (int at = 0; at < text.length(); at++) {
      char next = text.charAt(at);
      if (next >= ' ' && next != '"' && next != '\\') {
        out.append(next);
      } else if (CONTROLS.indexOf(next) >= 0) {
        out.append('\\').append(LETTERS.charAt(CONTROLS.indexOf(next)));
      } else {
        out.append("\\u").append(HexFormat.of().toHexDigits(next));
      }
    }
    return out.append('"');
  }

  private StringBuilder append(Jsonb value, int level) {
    if (value.kind() == JsonValue.Kind.STRING) {
      return appendQuoted(out, requireNonNull(value.unquoted()));
    } else if (value instanceof Jsonb.Decimal number) {
      return out.append(number.value());
    } else if (value instanceof Jsonb.Literal word) {
      return out.append(Ascii.toLowerCase(word.name()));
    }
    boolean isArray = value instanceof Jsonb.Array;
    out.append(isArray ? '[' : '{');
    int start = out.length();
    for (Jsonb element : value.elements()) {
      separate(out.length() > start, level + 1);
      append(element, level + 1);
    }
    for (Map.Entry<String, Jsonb> member : value.members()) {
      separate(out.length() > start, level + 1);
      appendQuoted(out, member.getKey()).append(": ");
      append(member.getValue(), level + 1);
    }
    separate(false, level);
    return out.append(isArray ? ']' : '}');
  }

  private void separate(boolean afterItem, int level) {
    out.append(!afterItem ? "" : indents ? "," : ", ");
    if (indents) {
      out.append('\n').append("    ".repeat(level));
    }
  }
}
