package dev.belfry.shell.csv;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import dev.belfry.shell.text.FormulaGuard;
import dev.belfry.shell.text.ShellFailure;
import dev.belfry.shell.text.Values;
import java.io.Closeable;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One pass over a file's data rows, as text. */
final class DataRows implements Closeable {
  private static final Set<String> TOTALS =
      Set.of("total", "totals", "total:", "grand total", "sum");

  private final ImportFile source;
  private final FileLayout layout;
  private final ImportOptions options;
  private final CsvRecord fields = new CsvRecord();
  private final Reader text;
  private final Iterator<CsvRecord> iterator;
  private final int width;
  private final boolean trims;
  private final boolean hasHeader;
  private boolean atFirstRow = true;
  private long repeatedHeaders;
  private long rows;

  /** The line of the latest row, if it is labelled as a total; otherwise 0. */
  private long totalsLine;

  private long unitsLine;
  private long guardedLine;

  DataRows(ImportFile source, FileLayout layout, ImportOptions options) throws IOException {
    this.source = source;
    this.layout = layout;
    this.options = options;
    hasHeader = !Boolean.FALSE.equals(options.header());
    width = layout.header().size();
    trims = options.trim() || layout.padded();
    text = source.open(layout.encoding());
    CsvReader<CsvRecord> csv = CsvRecord.reader(layout.separator())
        .trimWhitespacesAroundQuotes(trims && layout.separator() != '\t')
        .build(fields, text);
    try {
      csv.skipLines(layout.skippedLines());
    } catch (RuntimeException e) {
      text.close();
      throw e;
    }
    iterator = csv.iterator();
  }

  /** Moves to the next row that holds something. Fails on one of the wrong width. */
  boolean next() throws IOException {
    while (advance()) {
      boolean isHeader = atFirstRow && hasHeader;
      atFirstRow = false;
      if (isHeader || isBlank() || isSkipped()) {
        continue;
      }
      if (repeatsHeader()) {
        repeatedHeaders++;
        continue;
      }
      if (fields.size() != width) {
        checkWidth();
      }
      watchForOddRows();
      return true;
    }
    if (totalsLine > 0 && !options.keepTotals()) {
      throw failure(
          totalsLine,
          "the last row looks like totals. Give --skip-line %d, or --keep-totals."
              .formatted(totalsLine),
          null);
    }
    return false;
  }

  /** A field's text, or null for NULL. */
  @Nullable
  String get(int field) {
    String value = fields.text(field);
    boolean quoted = fields.isQuoted(field);
    if (!quoted) {
      value = trims ? Values.strip(value) : value;
    }
    boolean isNull = quoted
        ? layout.quotesAll() && ((value.isEmpty() && layout.quotesNull()) || isNullWord(value))
        : value.isEmpty() || value.equals("\\N") || isNullWord(value);
    if (isNull) {
      return null;
    }
    String unguarded = options.formulaGuard() ? FormulaGuard.undo(value) : value;
    if (guardedLine == 0 && unguarded.length() < value.length()) {
      guardedLine = line();
    }
    return unguarded;
  }

  /** Whether the writer quoted this field to mark it as text, and not because it had to. */
  boolean isMarkedAsText(int field) {
    return fields.isQuoted(field)
        && !layout.quotesAll()
        && fields.text(field).indexOf(layout.separator()) < 0;
  }

  long line() {
    return fields.line();
  }

  /** How often the header came again, as it does in files that were joined. */
  long repeatedHeaders() {
    return repeatedHeaders;
  }

  /** The line of a first row that has no digit although the second has, as units do; or 0. */
  long unitsLine() {
    return rows > 1 ? unitsLine : 0;
  }

  /** The first line on which a value has lost the apostrophe of a formula guard; or 0. */
  long guardedLine() {
    return guardedLine;
  }

  ShellFailure failure(long line, String problem, @Nullable Throwable cause) {
    return new ShellFailure("line %d of %s: %s".formatted(line, source.name(), problem), cause);
  }

  @Override
  public void close() throws IOException {
    text.close();
  }

  private boolean isSkipped() {
    return !options.skippedLines().isEmpty() && options.skippedLines().contains(line());
  }

  private void watchForOddRows() {
    rows++;
    String label = fields.text(0);
    boolean total = rows > 2
        && width > 1
        && !label.isEmpty()
        && "TtGgSs".indexOf(label.charAt(0)) >= 0
        && !isMarkedAsText(0)
        && TOTALS.contains(label.strip().toLowerCase(Locale.ROOT));
    totalsLine = total ? line() : 0;
    if (rows <= 2) {
      boolean digits =
          fields.stripped().stream().flatMapToInt(String::chars).anyMatch(Character::isDigit);
      if (rows == 1 && !digits && width > 1) {
        unitsLine = line();
      } else if (rows == 2 && !digits) {
        unitsLine = 0;
      }
    }
  }

  private boolean isNullWord(String value) {
    return !options.nulls().isEmpty() && options.nulls().contains(Values.strip(value));
  }

  private boolean isBlank() {
    return fields.isBlank() && (layout.quotesAll() || !fields.hasQuotes());
  }

  private boolean repeatsHeader() {
    List<String> header = layout.header();
    return hasHeader
        && width > 1
        && fields.text(0).endsWith(header.get(0))
        && fields.text(0).replace("\uFEFF", "").equals(header.get(0))
        && fields.size() == width
        && fields.stripped().subList(1, width).equals(header.subList(1, width));
  }

  private void checkWidth() {
    String counts = "the row has %s, but the %s has %d"
        .formatted(Values.count(fields.size(), "field"), hasHeader ? "header" : "first", width);
    for (int i = width; i < fields.size(); i++) {
      if (!fields.text(i).isBlank()) {
        throw failure(
            line(),
            counts + ". Quote values that hold the separator, or give --separator or --skip.",
            null);
      }
    }
    for (int i = fields.size(); i < width && !options.pad(); i++) {
      if (!layout.header().get(i).isEmpty()) {
        throw failure(
            line(), counts + ". Mend it, or give --pad to end short rows with NULLs.", null);
      }
    }
  }

  private boolean advance() throws IOException {
    try {
      if (!iterator.hasNext()) {
        return false;
      }
      iterator.next();
      return true;
    } catch (UncheckedIOException e) {
      throw Objects.requireNonNull(e.getCause());
    } catch (CsvParseException e) {
      Throwable cause = e.getCause() == null ? e : e.getCause();
      String problem = String.valueOf(cause.getMessage());
      throw failure(
          line(),
          problem.contains("maximum buffer size")
              ? "a field has over %d characters, or lacks its closing quote"
                  .formatted(CsvRecord.MAX_FIELD_CHARS)
              : problem,
          e);
    }
  }
}
