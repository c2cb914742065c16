package dev.belfry.shell.output;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import dev.belfry.shell.text.FormulaGuard;
import dev.belfry.shell.text.Values;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * CSV that an import reads back as it was. NULL is an empty field. Text is quoted if it is empty,
 * has outer spaces or might pass for another type.
 */
public final class CsvSink implements RowSink {
  private static final Pattern LOOKS_TYPED = Pattern.compile(
      "(?is)[-+\u2212(.\\\\\\d\\s\u00a0\u001a`].*|.*[\\d\\s\u00a0]|true|false|nan|inf|infinity|(grand )?total[s:]?|sum|.{8}-.{27}");

  private final CsvWriter csv;
  private final boolean guardsFormulas;
  private final boolean[] quoted;

  /** Starts with the header. */
  public CsvSink(List<String> columns, Writer out, char separator, boolean guardsFormulas) {
    this.guardsFormulas = guardsFormulas;
    quoted = new boolean[columns.size()];
    csv = CsvWriter.builder()
        .fieldSeparator(separator)
        .lineDelimiter(LineDelimiter.LF)
        .quoteStrategy(new QuoteStrategy() {
          @Override
          public boolean quoteEmpty(int line, int field) {
            return true;
          }

          @Override
          public boolean quoteValue(int line, int field, String value) {
            return quoted[field];
          }
        })
        .build(out);
    csv.writeRecord(columns.stream().map(this::guard).toList());
  }

  @Override
  public void add(List<? extends @Nullable Object> row) {
    String[] fields = new String[quoted.length];
    boolean blank = true;
    for (int i = 0; i < fields.length; i++) {
      Object value = row.get(i);
      quoted[i] = value instanceof String text && LOOKS_TYPED.matcher(text).matches();
      if (value != null) {
        fields[i] = value instanceof String text ? guard(text) : Values.print(value);
        blank &= fields[i].isBlank();
      }
    }
    // An import skips a row with nothing in it, so such a row spells out its first NULL.
    for (int i = 0; blank && i < fields.length; i++) {
      if (fields[i] == null) {
        fields[i] = "\\N";
        blank = false;
      }
    }
    csv.writeRecord(fields);
  }

  @Override
  public void flush() throws IOException {
    csv.flush();
  }

  @Override
  public void close() throws IOException {
    flush();
  }

  private String guard(String text) {
    return guardsFormulas ? FormulaGuard.apply(text) : text;
  }
}
