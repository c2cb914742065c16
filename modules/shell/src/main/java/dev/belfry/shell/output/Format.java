package dev.belfry.shell.output;

import java.io.Writer;
import java.util.List;

/** How results are printed. */
public enum Format {
  TABLE,
  JSON,
  CSV;

  /** Starts a result with these column names. */
  public RowSink open(List<String> columns, Writer out) {
    return switch (this) {
      case TABLE -> new TableSink(columns, out);
      case JSON -> new JsonSink(columns, out);
      case CSV -> new CsvSink(columns, out, ',', true);
    };
  }
}
