package dev.belfry.shell.command;

import dev.belfry.api.Scan;
import dev.belfry.api.Type;
import dev.belfry.shell.csv.Exporter;
import dev.belfry.shell.csv.ImportFile;
import dev.belfry.shell.csv.ImportOptions;
import dev.belfry.shell.csv.Importer;
import dev.belfry.shell.output.CsvSink;
import dev.belfry.shell.output.ProgressBar;
import dev.belfry.shell.output.RowSink;
import dev.belfry.shell.text.Notation.DateOrder;
import dev.belfry.shell.text.ShellFailure;
import dev.belfry.shell.text.Values;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code table:import} and {@code table:export}. */
final class FileCommands {
  private FileCommands() {}

  /** A decimal mark, by name. */
  enum Decimal {
    POINT,
    COMMA
  }

  /** What reading and writing a file have in common. */
  abstract static class OnFile extends TableCommands.OnTable {
    @Parameters(
        index = "1",
        paramLabel = "FILE",
        description = "A CSV file, gzipped or not; - is standard input or output.")
    String file = "";

    @Option(
        names = "--separator",
        paramLabel = "CHAR",
        description = "One character, or comma, semicolon, tab or pipe.")
    @Nullable
    String separator;

    @Option(
        names = "--no-formula-guard",
        description =
            "Do not put, or take off, an apostrophe before text that a spreadsheet would run.")
    boolean unguarded;

    @Nullable
    Character separator() {
      if (separator == null) {
        return null;
      }
      String text = Map.of("comma", ",", "semicolon", ";", "tab", "\t", "\\t", "\t", "pipe", "|")
          .getOrDefault(separator, separator);
      if (text.length() != 1 || "\"\r\n#".contains(text)) {
        throw new ShellFailure(Values.quote(text) + " cannot be a separator");
      }
      return text.charAt(0);
    }
  }

  @Command(
      description = {
        "Load a CSV file into a new table, or append it to an existing one.",
        "It is all or nothing. What no option says is detected, and printed."
      })
  static final class Import extends OnFile {
    @Option(
        names = "--key",
        split = ",",
        paramLabel = "NAME",
        description = "The primary key, or none. By default a column named id, if it is unique.")
    @Nullable
    List<String> key;

    @Option(
        names = "--type",
        split = ",",
        paramLabel = "NAME:TYPE",
        description = "A column's type, such as zip:text.")
    List<String> types = new ArrayList<>();

    @Option(
        names = "--date-order",
        paramLabel = "ORDER",
        description = "dmy, mdy or ymd. Two-digit years then mean 1969 to 2068.")
    @Nullable
    DateOrder dateOrder;

    @Option(names = "--decimal", paramLabel = "MARK", description = "point or comma.")
    @Nullable
    Decimal decimal;

    @Option(
        names = "--encoding",
        paramLabel = "NAME",
        description = "Such as UTF-8 or windows-1250.")
    @Nullable
    Charset encoding;

    @Option(
        names = "--skip",
        paramLabel = "N",
        description = "The number of lines above the header.")
    @Nullable
    Integer skip;

    @Option(
        names = "--header",
        negatable = true,
        description = "Whether the first row names the columns.")
    @Nullable
    Boolean header;

    @Option(
        names = "--null",
        paramLabel = "TEXT",
        description = "Another spelling of NULL, such as N/A.")
    List<String> nulls = new ArrayList<>();

    @Option(
        names = "--ignore",
        split = ",",
        paramLabel = "NAME",
        description = "Columns to leave out.")
    List<String> ignored = new ArrayList<>();

    @Option(
        names = "--skip-line",
        split = ",",
        paramLabel = "N",
        description = "Leave out the row on this line.")
    List<Long> skippedLines = new ArrayList<>();

    @Option(
        names = "--keep-totals",
        description = "Import a last row that begins with Total or Sum.")
    boolean keepTotals;

    @Option(names = "--trim", description = "Remove the spaces around unquoted text.")
    boolean trim;

    @Option(names = "--pad", description = "End short rows with NULLs.")
    boolean pad;

    @Override
    public void run(Call call) throws IOException {
      ImportOptions options = options();
      Importer.Outcome outcome;
      try (ImportFile source = file.equals("-")
              ? ImportFile.of("standard input", call.in())
              : ImportFile.of(call.path(file));
          ProgressBar progress = call.progress()) {
        outcome = call.sessions()
            .current()
            .write(transaction -> new Importer(source, options, progress).into(transaction, table));
      }
      call.show(outcome.columns());
      for (String note : outcome.notes()) {
        call.say("Found: " + note + ".");
      }
      call.say("Imported %s into %stable %s."
          .formatted(Values.count(outcome.rows(), "row"), outcome.created() ? "new " : "", table));
    }

    private ImportOptions options() {
      if (skip != null && skip < 0) {
        throw new ShellFailure("--skip cannot be " + skip);
      }
      Map<String, Type> typed = new LinkedHashMap<>();
      for (String type : types) {
        List<String> parts = TableCommands.pair(type, type.contains("=") ? '=' : ':', "NAME:TYPE");
        typed.put(parts.get(0), Values.type(parts.get(1)));
      }
      return new ImportOptions(
          encoding,
          separator(),
          skip,
          header,
          decimal == null ? null : Character.valueOf(decimal == Decimal.COMMA ? ',' : '.'),
          dateOrder,
          List.of("none").equals(key) ? List.of() : key,
          typed,
          nulls,
          ignored,
          Set.copyOf(skippedLines),
          keepTotals,
          trim,
          pad,
          !unguarded);
    }
  }

  @Command(
      description = "Write a table as CSV that table:import reads back unchanged.",
      footer = Conditions.HELP)
  static final class Export extends OnFile {
    @Parameters(index = "2..*", paramLabel = "CONDITION", description = "See below.")
    List<String> conditions = new ArrayList<>();

    @Option(
        names = "--bom",
        description = "Start with a byte order mark, by which Excel knows UTF-8.")
    boolean byteOrderMark;

    @Override
    public void run(Call call) throws IOException {
      Character chosen = separator();
      long rows = call.sessions().current().read(transaction -> {
        Scan scan = new Conditions(transaction)
            .apply(
                Scan.of(NameLookup.holdingRows(transaction, NameLookup.table(transaction, table))),
                conditions);
        Exporter.Contents contents = out -> {
          out.write(byteOrderMark ? "\uFEFF" : "");
          try (RowSink sink = new CsvSink(
              NameLookup.of(scan.columns()), out, chosen == null ? ',' : chosen, !unguarded)) {
            return ScanCommands.copy(transaction, scan, sink);
          }
        };
        return file.equals("-")
            ? contents.writeTo(call.out())
            : Exporter.write(call.path(file), contents);
      });
      if (!file.equals("-")) {
        call.say("Exported %s to %s.".formatted(Values.count(rows, "row"), file));
      }
    }
  }
}
