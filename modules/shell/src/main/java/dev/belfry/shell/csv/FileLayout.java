package dev.belfry.shell.csv;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import dev.belfry.shell.text.FormulaGuard;
import dev.belfry.shell.text.ShellFailure;
import dev.belfry.shell.text.Values;
import java.io.IOException;
import java.io.Reader;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Where a file's table is, as its first lines show.
 *
 * @param skippedLines the lines above the first row of the table, which may be its header
 * @param header that row's fields
 * @param padded whether a space follows each separator
 * @param quotesAll whether even the header is quoted without need, so that quotes do not mark text
 * @param quotesNull whether no field at all is bare, so that a quoted empty one stands for NULL
 */
record FileLayout(
    Charset encoding,
    char separator,
    int skippedLines,
    List<String> header,
    boolean padded,
    boolean quotesAll,
    boolean quotesNull) {
  private static final int HEAD_CHARS = 1 << 18;
  private static final int HEAD_RECORDS = 200;
  private static final int MAX_TITLE_RECORDS = 20;

  /** Of two that fit equally well the earlier wins, as commas are also found inside values. */
  private static final List<Character> SEPARATORS = List.of('\t', ';', '|', ',');

  private record Line(
      int number,
      List<String> fields,
      boolean blank,
      boolean padded,
      boolean quoted,
      boolean bare) {
    long filled() {
      return fields.stream().filter(field -> !field.isEmpty()).count();
    }

    boolean isComment() {
      return fields.get(0).startsWith("#");
    }
  }

  static FileLayout detect(ImportFile source, Charset encoding, ImportOptions options)
      throws IOException {
    String head = head(source, encoding);
    int skipped = options.skip() == null ? 0 : options.skip();
    Character separator = options.separator();
    if (head.regionMatches(true, 0, "sep=", 0, 4)
        && head.lines().findFirst().orElse("").length() == 5) {
      separator = separator == null ? head.charAt(4) : separator;
      skipped = Math.max(skipped, 1);
    }
    if (separator == null) {
      separator = bestSeparator(head, skipped);
    }
    List<Line> lines = parse(head, separator, skipped);
    boolean searches = options.skip() == null && !Boolean.FALSE.equals(options.header());
    Line first = lines.stream()
        .filter(line -> !line.blank())
        .findFirst()
        .orElseThrow(() -> new ShellFailure(
            head.lines().skip(options.skip() == null ? 0 : options.skip()).allMatch(String::isBlank)
                ? source.name() + " is empty"
                : source.name()
                    + " has no header: its first row is blank, or lacks a closing quote"));
    Line header = searches ? findHeader(lines, first) : first;
    List<String> names = header.fields().stream()
        .map(name -> options.formulaGuard() ? FormulaGuard.undo(name) : name)
        .toList();
    return new FileLayout(
        encoding,
        separator,
        header.number() - 1,
        names,
        header.padded(),
        header.quoted(),
        header.quoted()
            && lines.stream()
                .noneMatch(
                    line -> line.number() >= header.number() && !line.blank() && line.bare()));
  }

  /** The findings that differ from plain CSV, in words. */
  List<String> oddities() {
    List<String> found = new ArrayList<>();
    if (!encoding.name().equals("UTF-8")) {
      found.add("text in " + encoding + " (--encoding)");
    }
    if (separator != ',') {
      found.add("fields separated by " + (separator == '\t' ? "tabs" : "\"" + separator + "\"")
          + " (--separator)");
    }
    if (quotesNull) {
      found.add("every field is quoted, so an empty one is NULL");
    }
    if (skippedLines > 0) {
      found.add(Values.count(skippedLines, "line") + " above the table left out (--skip)");
    }
    return found;
  }

  private static String head(ImportFile source, Charset encoding) throws IOException {
    CharBuffer head = CharBuffer.allocate(HEAD_CHARS);
    try (Reader text = source.open(encoding)) {
      int read = 0;
      while (read >= 0 && head.hasRemaining()) {
        read = text.read(head);
      }
    }
    return head.flip().toString();
  }

  /** The separator that gives the most lines one width of two fields or more. */
  private static char bestSeparator(String head, int skipped) {
    char best = ',';
    long bestScore = 0;
    for (char separator : SEPARATORS) {
      List<Line> lines =
          parse(head, separator, skipped).stream().filter(line -> !line.blank()).toList();
      int width = usualWidth(lines);
      long regular =
          lines.stream().filter(line -> line.fields().size() == width).count();
      // A separator that the first line lacks may be part of the values.
      long score = 2 * regular + (!lines.isEmpty() && lines.get(0).fields().size() > 1 ? 1 : 0);
      if (width > 1 && score > bestScore) {
        best = separator;
        bestScore = score;
      }
    }
    return best;
  }

  /** The commonest number of fields; of two, the larger. */
  private static int usualWidth(List<Line> lines) {
    Map<Integer, Integer> counts = new HashMap<>();
    lines.stream()
        .filter(line -> !line.blank() && !(line.isComment() && line.fields().size() == 1))
        .forEach(line -> counts.merge(line.fields().size(), 1, Integer::sum));
    return counts.entrySet().stream()
        .max(Map.Entry.<Integer, Integer>comparingByValue()
            .thenComparing(Map.Entry.comparingByKey()))
        .map(Map.Entry::getKey)
        .orElse(1);
  }

  /** Passes over titles, which fill less of the table's width than the header below them does. */
  private static Line findHeader(List<Line> lines, Line first) {
    List<Line> top = lines.subList(0, Math.min(lines.size(), MAX_TITLE_RECORDS));
    int width = usualWidth(lines);
    long fullest = top.stream()
        .filter(line -> line.fields().size() == width)
        .mapToLong(Line::filled)
        .max()
        .orElse(0);
    for (int i = 0; i < top.size(); i++) {
      Line line = top.get(i);
      if (line.blank()) {
        continue;
      }
      // A data frame's export leaves the name of its first column empty.
      long named = line.filled() + (line.fields().get(0).isEmpty() ? 1 : 0);
      boolean setApart = line.isComment() || isAboveGap(top, i, fullest);
      if (named >= fullest || (2 * named > fullest && !setApart)) {
        return line;
      }
    }
    return first;
  }

  /** Whether a blank line comes before the next full one. */
  private static boolean isAboveGap(List<Line> lines, int from, long full) {
    return lines.subList(from, lines.size()).stream()
        .takeWhile(line -> line.filled() < full)
        .anyMatch(Line::blank);
  }

  private static boolean needsQuotes(String text, char separator) {
    return text.startsWith("#")
        || text.chars().anyMatch(c -> c == separator || c == '"' || c == '\n' || c == '\r');
  }

  private static List<Line> parse(String head, char separator, int skipped) {
    List<Line> lines = new ArrayList<>();
    CsvReader<CsvRecord> csv = CsvRecord.reader(separator)
        .trimWhitespacesAroundQuotes(separator != '\t' && head.contains(separator + " \""))
        .build(new CsvRecord(), head);
    try {
      csv.skipLines(skipped);
      csv.stream()
          .limit(HEAD_RECORDS)
          .forEach(fields -> lines.add(new Line(
              (int) fields.line(),
              fields.stripped(),
              fields.isBlank(),
              fields.size() > 1
                  && IntStream.range(1, fields.size())
                      .allMatch(i -> fields.text(i).startsWith(" ")),
              IntStream.range(0, fields.size())
                  .anyMatch(i -> fields.isQuoted(i) && !needsQuotes(fields.text(i), separator)),
              !IntStream.range(0, fields.size()).allMatch(fields::isQuoted))));
    } catch (CsvParseException cutOffOrWrongSeparator) {
      // The lines so far are the evidence. A real fault is reported when the rows are read.
    }
    return lines;
  }
}
