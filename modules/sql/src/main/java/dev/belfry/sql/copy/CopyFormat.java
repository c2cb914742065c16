package dev.belfry.sql.copy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.time.ZoneOffset.UTC;

import com.google.common.base.Ascii;
import dev.belfry.sql.error.Failure;
import dev.belfry.sql.type.SqlType;
import java.util.Map;
import java.util.Set;

/** COPY's options. */
public record CopyFormat(
    Kind kind, byte delimiter, String nullText, boolean header, byte quote, byte escape) {
  /** What binary data starts with; flags (4) and the length of an extension (4) follow. */
  static final String SIGNATURE = "PGCOPY\n\377\r\n\0";

  private static final Set<String> OPTIONS =
      Set.of("format", "delimiter", "null", "header", "quote", "escape", "encoding", "freeze");

  /** The three formats. */
  public enum Kind {
    TEXT,
    CSV,
    BINARY
  }

  public static CopyFormat of(Map<String, String> options) {
    for (String option : options.keySet()) {
      if (!OPTIONS.contains(option)) {
        throw Failure.NOT_SUPPORTED.because(
            "COPY option " + Failure.quote(option) + " is not supported");
      }
    }
    if (!options.getOrDefault("encoding", "utf8").matches("(?i)utf-?8")) {
      throw Failure.NOT_SUPPORTED.because("COPY in an encoding other than UTF8 is not supported");
    }
    Kind kind = kindOf(options.getOrDefault("format", "text"));
    boolean csv = kind == Kind.CSV;
    String quote = options.getOrDefault("quote", "\"");
    CopyFormat format = new CopyFormat(
        kind,
        oneByte("delimiter", options.getOrDefault("delimiter", csv ? "," : "\t")),
        options.getOrDefault("null", csv ? "" : "\\N"),
        (Boolean) SqlType.BOOL.parse(options.getOrDefault("header", "off"), UTC),
        oneByte("quote", quote),
        oneByte("escape", options.getOrDefault("escape", quote)));
    if (format.delimiter == (csv ? format.quote : '\\')
        || format.nullText.indexOf(format.delimiter) >= 0) {
      throw Failure.BAD_PARAMETER.because(
          "COPY's delimiter cannot also quote, escape or spell NULL");
    }
    return format;
  }

  static byte[] signature() {
    return SIGNATURE.getBytes(ISO_8859_1);
  }

  private static Kind kindOf(String name) {
    if (!name.matches("(?i)text|csv|binary")) {
      throw Failure.BAD_PARAMETER.because("COPY has no format " + Failure.quote(name));
    }
    return Kind.valueOf(Ascii.toUpperCase(name));
  }

  private static byte oneByte(String option, String text) {
    if (text.length() != 1 || text.charAt(0) > Ascii.MAX || "\r\n".contains(text)) {
      throw Failure.BAD_PARAMETER.because(
          "COPY's " + option + " must be one ASCII character, and no line end");
    }
    return (byte) text.charAt(0);
  }
}
