package dev.belfry.sql.executor.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.api.Table;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.StringEscapes;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Reads COPY's text and CSV formats, whose records are lines. */
final class LineReader implements RecordReader {
  private static final VarHandle EIGHT_BYTES =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101_0101_0101_0101L;
  private static final long LOW_BITS = 0x7f * ONES;

  /** The first line decides how all of them end, so that no stray return passes for an end. */
  private enum LineEnd {
    UNDECIDED,
    NEWLINE,
    RETURN,
    RETURN_AND_NEWLINE
  }

  private LineEnd lineEnd = LineEnd.UNDECIDED;

  private final int[] fieldEnds = new int[Table.MAX_COLUMNS + Long.BYTES];
  private final boolean csv;
  private final byte delimiter;
  private final byte quote;
  private final byte escape;

  /** The byte that makes a line more than fields between delimiters. */
  private final byte special;

  private final byte[] nullText;
  private boolean skipsHeader;
  private boolean ended;

  /** Whether the next line is the first, or has been searched in part. */
  private boolean needsCare;

  /** How far the search for the line's end has come, so that a long line is searched once. */
  private int searched;

  private boolean inQuotes;

  LineReader(CopyFormat format) {
    csv = format.kind() == CopyFormat.Kind.CSV;
    delimiter = format.delimiter();
    quote = format.quote();
    escape = format.escape();
    special = csv ? quote : (byte) '\\';
    nullText = format.nullText().getBytes(UTF_8);
    skipsHeader = format.header();
    needsCare = true;
  }

  @Override
  public int read(byte[] bytes, int start, int end, boolean last, Sink sink) {
    if (ended) {
      return end;
    }
    int fields = needsCare ? INCOMPLETE : splitPlainLine(bytes, start, end);
    if (fields == INCOMPLETE) {
      int next = readAnyLine(bytes, start, end, last, sink);
      needsCare = next == INCOMPLETE;
      return next;
    }
    passFields(bytes, start, fields, sink);
    return fieldEnds[fields - 1] + lineEndLength();
  }

  /**
   * Finds the ends of the fields in a whole line that has no quote or escape, looking at eight
   * bytes at a time, and returns their number. Gives up at any other line, and near the end of the
   * bytes.
   */
  private int splitPlainLine(byte[] bytes, int start, int end) {
    int fields = 0;
    for (int word = start; word <= end - Long.BYTES; word += Long.BYTES) {
      long eight = (long) EIGHT_BYTES.get(bytes, word);
      long stops = find(eight, (byte) '\n') | find(eight, (byte) '\r') | find(eight, special);
      long cuts = find(eight, delimiter) & (Long.lowestOneBit(stops) - 1);
      if (fields + Long.BYTES >= fieldEnds.length) {
        return INCOMPLETE;
      }
      for (; cuts != 0; cuts &= cuts - 1) {
        fieldEnds[fields++] = word + Long.numberOfTrailingZeros(cuts) / Byte.SIZE;
      }
      if (stops != 0) {
        int stop = word + Long.numberOfTrailingZeros(stops) / Byte.SIZE;
        if (lineEndAt(bytes, stop, end) != lineEnd || (bytes[stop] == '\r' && stop + 1 == end)) {
          return INCOMPLETE;
        }
        fieldEnds[fields++] = stop;
        return fields;
      }
    }
    return INCOMPLETE;
  }

  /** Sets the top bit of each of eight bytes that is the wanted one, and no other bit. */
  private static long find(long eight, byte wanted) {
    long differences = eight ^ (wanted * ONES);
    return ~(((differences & LOW_BITS) + LOW_BITS) | differences | LOW_BITS);
  }

  private void passFields(byte[] bytes, int lineStart, int fields, Sink sink) {
    for (int field = 0, start = lineStart; field < fields; start = fieldEnds[field++] + 1) {
      if (isNull(bytes, start, fieldEnds[field])) {
        sink.nullField();
      } else {
        sink.field(bytes, start, fieldEnds[field] - start);
      }
    }
    sink.endRecord();
  }

  private int readAnyLine(byte[] bytes, int start, int end, boolean last, Sink sink) {
    int stop = findLineEnd(bytes, start, end, last);
    if (stop == INCOMPLETE) {
      return INCOMPLETE;
    }
    ended = !csv && stop - start == 2 && bytes[start] == '\\' && bytes[start + 1] == '.';
    if (!skipsHeader && !ended) {
      for (int at = start; at <= stop; at++) {
        at = csv ? readCsvField(bytes, at, stop, sink) : readTextField(bytes, at, stop, sink);
      }
      sink.endRecord();
    }
    skipsHeader = false;
    return Math.min(stop + lineEndLength(), end);
  }

  private int findLineEnd(byte[] bytes, int start, int end, boolean last) {
    // What an escape or a return means depends on the byte after it.
    int limit = last || bytes[end - 1] == '\n' ? end : end - 1;
    int at = start + searched;
    for (; at < limit && (inQuotes || (bytes[at] != '\n' && bytes[at] != '\r')); at++) {
      if (csv ? inQuotes && escape != quote && bytes[at] == escape : bytes[at] == '\\') {
        at++;
      } else if (csv && bytes[at] == quote) {
        inQuotes = !inQuotes;
      }
    }
    if (at >= limit && !last) {
      searched = at - start;
      return INCOMPLETE;
    }
    if (inQuotes) {
      throw SqlError.BAD_COPY_DATA.because("a quoted field is not closed");
    }
    searched = 0;
    if (at < end) {
      checkLineEnd(lineEndAt(bytes, at, end));
    }
    return Math.min(at, end);
  }

  private void checkLineEnd(LineEnd found) {
    if (lineEnd != LineEnd.UNDECIDED && lineEnd != found) {
      throw SqlError.BAD_COPY_DATA.because(
          "the line does not end as the first one does; a carriage return or newline in a field must be "
              + (csv ? "quoted" : "written as \\r or \\n"));
    }
    lineEnd = found;
  }

  private static LineEnd lineEndAt(byte[] bytes, int at, int end) {
    if (bytes[at] != '\r') {
      return bytes[at] == '\n' ? LineEnd.NEWLINE : LineEnd.UNDECIDED;
    }
    if (at + 1 == end) {
      return LineEnd.RETURN;
    }
    return bytes[at + 1] == '\n' ? LineEnd.RETURN_AND_NEWLINE : LineEnd.RETURN;
  }

  private int lineEndLength() {
    return lineEnd == LineEnd.RETURN_AND_NEWLINE ? 2 : 1;
  }

  /** Returns where the field ends. */
  private int readTextField(byte[] bytes, int start, int stop, Sink sink) {
    int at = start;
    boolean escaped = false;
    for (; at < stop && bytes[at] != delimiter; at++) {
      if (bytes[at] == '\\') {
        escaped = true;
        if (at + 1 < stop && bytes[++at] == '.') {
          throw SqlError.BAD_COPY_DATA.because("the end marker \\. must be alone on its line");
        }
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
  private int readCsvField(byte[] bytes, int start, int stop, Sink sink) {
    int at = start;
    int kept = start;
    boolean quoted = false;
    for (; at < stop && (quoted || bytes[at] != delimiter); at++) {
      if (quoted
          && bytes[at] == escape
          && at + 1 < stop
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
