package dev.belfry.sql.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.sql.error.Failure;
import dev.belfry.sql.syntax.StringEscapes;
import java.util.Arrays;

/** Reads COPY's text and CSV formats, whose records are lines. */
final class LineReader implements RecordReader {
  private final boolean csv;
  private final byte delimiter;
  private final byte quote;
  private final byte escape;
  private final byte[] nullText;
  private boolean skipsHeader;
  private boolean ended;

  /** How far the search for the line's end has come, so that a long line is searched once. */
  private int searched;

  private boolean inQuotes;

  LineReader(CopyFormat format) {
    csv = format.kind() == CopyFormat.Kind.CSV;
    delimiter = format.delimiter();
    quote = format.quote();
    escape = format.escape();
    nullText = format.nullText().getBytes(UTF_8);
    skipsHeader = format.header();
  }

  @Override
  public int read(byte[] bytes, int start, int end, boolean last, Sink sink) {
    if (ended) {
      return end;
    }
    int newline = findNewline(bytes, start, end, last);
    if (newline == INCOMPLETE) {
      return INCOMPLETE;
    }
    int lineEnd = newline > start && bytes[newline - 1] == '\r' ? newline - 1 : newline;
    ended = !csv && lineEnd - start == 2 && bytes[start] == '\\' && bytes[start + 1] == '.';
    if (!skipsHeader && !ended) {
      for (int at = start; at <= lineEnd; at++) {
        at = csv ? readCsvField(bytes, at, lineEnd, sink) : readTextField(bytes, at, lineEnd, sink);
      }
      sink.endRecord();
    }
    skipsHeader = false;
    return Math.min(newline + 1, end);
  }

  private int findNewline(byte[] bytes, int start, int end, boolean last) {
    int at = start + searched;
    for (; at < end && (inQuotes || bytes[at] != '\n'); at++) {
      boolean escapes =
          csv ? inQuotes && escape != quote && bytes[at] == escape : bytes[at] == '\\';
      if (escapes && at + 1 == end && !last) {
        break;
      } else if (escapes) {
        at++;
      } else if (csv && bytes[at] == quote) {
        inQuotes = !inQuotes;
      }
    }
    if (!last && (at >= end || bytes[at] != '\n')) {
      searched = at - start;
      return INCOMPLETE;
    }
    if (inQuotes) {
      throw Failure.BAD_COPY_DATA.because("a quoted field is not closed");
    }
    searched = 0;
    return Math.min(at, end);
  }

  /** Returns where the field ends. */
  private int readTextField(byte[] bytes, int start, int lineEnd, Sink sink) {
    int at = start;
    boolean escaped = false;
    for (; at < lineEnd && bytes[at] != delimiter; at++) {
      if (bytes[at] == '\\' && at + 1 < lineEnd) {
        escaped = true;
        at++;
      }
    }
    if (isNull(bytes, start, at)) {
      sink.nullField();
    } else if (escaped) {
      byte[] resolved = StringEscapes.resolveCopyField(bytes, start, at);
      sink.field(resolved, 0, resolved.length);
    } else {
      sink.field(bytes, start, at - start);
    }
    return at;
  }

  /** Takes the quotes out in place, and returns where the field ends. */
  private int readCsvField(byte[] bytes, int start, int lineEnd, Sink sink) {
    int at = start;
    int kept = start;
    boolean quoted = false;
    for (; at < lineEnd && (quoted || bytes[at] != delimiter); at++) {
      if (quoted
          && bytes[at] == escape
          && at + 1 < lineEnd
          && (bytes[at + 1] == quote || bytes[at + 1] == escape)) {
        bytes[kept++] = bytes[++at];
      } else if (bytes[at] == quote) {
        quoted = !quoted;
      } else {
        bytes[kept++] = bytes[at];
      }
    }
    if (kept == at && isNull(bytes, start, at)) {
      sink.nullField();
    } else {
      sink.field(bytes, start, kept - start);
    }
    return at;
  }

  private boolean isNull(byte[] bytes, int start, int end) {
    return end - start == nullText.length
        && Arrays.equals(bytes, start, end, nullText, 0, nullText.length);
  }
}
