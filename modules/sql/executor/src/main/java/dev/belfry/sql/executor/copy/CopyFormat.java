package dev.belfry.sql.executor.copy;

import static dev.belfry.sql.spi.type.Types.BOOL;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.time.ZoneOffset.UTC;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.TextContext;
import java.util.Map;

/** COPY's options. */
public record CopyFormat(
    Kind kind, byte delimiter, String nullText, boolean header, byte quote, byte escape) {
  /** What binary data starts with; flags (4) and the length of an extension (4) follow. */
  static final String SIGNATURE = "PGCOPY\n\377\r\n\0";

  /** The three formats. */
  public enum Kind {
    TEXT,
    CSV,
    BINARY
  }

  public static CopyFormat of(Map<String, String> options) {
    if (!options.getOrDefault("encoding", "utf8").matches("(?i)utf-?8")) {
      throw SqlError.NOT_SUPPORTED.because("COPY in an encoding other than UTF8 is not supported");
    }
    Kind kind = kindOf(options.getOrDefault("format", "text"));
    boolean csv = kind == Kind.CSV;
    for (String option : options.keySet()) {
      if (option.matches("quote|escape")
          ? !csv
          : kind == Kind.BINARY && option.matches("delimiter|null")) {
        throw (option.matches("quote|escape") ? SqlError.NOT_SUPPORTED : SqlError.SYNTAX)
            .because(
                "COPY in format %s takes no option %s".formatted(kind, SqlError.quote(option)));
      }
    }
    String header = options.getOrDefault("header", "off");
    if (Ascii.equalsIgnoreCase(header, "match")) {
      throw SqlError.NOT_SUPPORTED.because("COPY with HEADER MATCH is not supported");
    }
    String quote = options.getOrDefault("quote", "\"");
    CopyFormat format = new CopyFormat(
        kind,
        oneByte("delimiter", options.getOrDefault("delimiter", csv ? "," : "\t")),
        options.getOrDefault("null", csv ? "" : "\\N"),
        (Boolean) BOOL.parse(header, TextContext.in(UTC)),
        oneByte("quote", quote),
        oneByte("escape", options.getOrDefault("escape", quote)));
    if (format.header && kind == Kind.BINARY) {
      throw SqlError.NOT_SUPPORTED.because("COPY in format BINARY has no header line");
    }
    if (CharMatcher.anyOf(csv ? "\r\n" + quote : "\r\n").matchesAnyOf(format.nullText)) {
      throw SqlError.BAD_PARAMETER.because("COPY's NULL cannot hold a line end or the quote");
    }
    String escapes = csv ? quote : "\\.abcdefghijklmnopqrstuvwxyz0123456789";
    if (escapes.indexOf(format.delimiter) >= 0 || format.nullText.indexOf(format.delimiter) >= 0) {
      throw SqlError.BAD_PARAMETER.because(
          "COPY's delimiter cannot also quote, escape or spell NULL");
    }
    return format;
  }

  static byte[] signature() {
    return SIGNATURE.getBytes(ISO_8859_1);
  }

  private static Kind kindOf(String name) {
    if (!name.matches("(?i)text|csv|binary")) {
      throw SqlError.BAD_PARAMETER.because("COPY has no format " + SqlError.quote(name));
    }
    return Kind.valueOf(Ascii.toUpperCase(name));
  }

  private static byte oneByte(String option, String text) {
    if (text.length() != 1 || text.charAt(0) > Ascii.MAX || "\r\n".contains(text)) {
      throw SqlError.BAD_PARAMETER.because(
          "COPY's " + option + " must be one ASCII character, and no line end");
    }
    return (byte) text.charAt(0);
  }
}
