package dev.belfry.shell.output;

import dev.belfry.shell.text.Values;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jline.utils.WCWidth;
import org.jspecify.annotations.Nullable;

/** An aligned table. It measures a page of rows at a time, so a long result streams. */
final class TableSink implements RowSink {
  private static final int PAGE_ROWS = 1000;
  private static final int PAGE_CHARS = 1 << 20;

  /** A wider value sticks out of its column, instead of padding every other row. */
  private static final int MAX_WIDTH = 100;

  private final List<String> names;
  private final Writer out;
  private final int[] widths;
  private final boolean[] hasNumbers;
  private final boolean[] hasText;
  private final List<List<String>> page = new ArrayList<>();
  private long pageChars;
  private boolean headed;

  TableSink(List<String> columns, Writer out) {
    this.names = columns.stream().map(Values::escape).toList();
    this.out = out;
    widths = names.stream().mapToInt(TableSink::width).toArray();
    hasNumbers = new boolean[widths.length];
    hasText = new boolean[widths.length];
  }

  @Override
  public void add(List<? extends @Nullable Object> row) throws IOException {
    List<String> cells = new ArrayList<>(widths.length);
    for (int i = 0; i < widths.length; i++) {
      Object value = row.get(i);
      String cell = value == null ? "" : Values.escape(Values.print(value));
      cells.add(cell);
      pageChars += cell.length();
      widths[i] = Math.max(widths[i], Math.min(MAX_WIDTH, width(cell)));
      if (value != null) {
        (value instanceof Number ? hasNumbers : hasText)[i] = true;
      }
    }
    page.add(cells);
    if (page.size() == PAGE_ROWS || pageChars > PAGE_CHARS) {
      flush();
    }
  }

  @Override
  public void flush() throws IOException {
    if (!headed) {
      headed = true;
      write(names);
      write(Arrays.stream(widths).mapToObj("-"::repeat).toList());
    }
    for (List<String> cells : page) {
      write(cells);
    }
    page.clear();
    pageChars = 0;
    out.flush();
  }

  @Override
  public void close() throws IOException {
    flush();
  }

  private void write(List<String> cells) throws IOException {
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < widths.length; i++) {
      String cell = cells.get(i);
      String padding = " ".repeat(Math.max(0, widths[i] - width(cell)));
      line.append(hasNumbers[i] && !hasText[i] ? padding + cell : cell + padding)
          .append("  ");
    }
    out.append(line.toString().stripTrailing()).append('\n');
  }

  private static int width(String text) {
    return text.codePoints()
        .map(c -> c < 0x80 ? 1 : Math.max(0, WCWidth.wcwidth(c)))
        .sum();
  }
}
