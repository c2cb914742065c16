package dev.belfry.shell.csv;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.belfry.api.Table;
import dev.belfry.shell.text.ShellFailure;
import dev.belfry.shell.text.Values;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** The record that FastCSV has just read, with what its own records forget: what was quoted. */
final class CsvRecord extends AbstractBaseCsvCallbackHandler<CsvRecord> {
  /** The longest field. It bounds the memory that a lost quote can take. */
  static final int MAX_FIELD_CHARS = 16 << 20;

  private static final int MAX_RECORD_CHARS = 4 * MAX_FIELD_CHARS;

  /** Spreadsheets pad their rows with empty fields, up to this many. */
  private static final int MAX_FIELDS = 16_384;

  private final BitSet quoted = new BitSet();
  private String[] texts = new String[16];
  private int size;
  private long chars;

  static CsvReader.CsvReaderBuilder reader(char separator) {
    return CsvReader.builder()
        .fieldSeparator(separator)
        .skipEmptyLines(false)
        .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
        .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
        .allowUnclosedQuote(false)
        .maxBufferSize(MAX_FIELD_CHARS);
  }

  long line() {
    return getStartingLineNumber();
  }

  int size() {
    return size;
  }

  /** Empty beyond the last field. */
  String text(int field) {
    return field < size ? texts[field] : "";
  }

  boolean isQuoted(int field) {
    return quoted.get(field);
  }

  List<String> stripped() {
    return Arrays.stream(texts, 0, size).map(Values::strip).toList();
  }

  /** Whether this has only separators and spaces, or is what a copy or an old editor leaves. */
  boolean isBlank() {
    if (size == 1 && !isQuoted(0) && (texts[0].startsWith("```") || texts[0].equals("\u001a"))) {
      return true;
    }
    for (int i = 0; i < size; i++) {
      if (!texts[i].isBlank()) {
        return false;
      }
    }
    return true;
  }

  boolean hasQuotes() {
    return !quoted.isEmpty();
  }

  @Override
  protected void handleBegin(long line) {
    size = 0;
    chars = 0;
    quoted.clear();
  }

  @Override
  protected void handleField(int field, char[] buffer, int offset, int length, boolean isQuoted) {
    chars += length;
    if (field >= MAX_FIELDS || chars > MAX_RECORD_CHARS) {
      throw new ShellFailure("a row has at most %d columns and %d characters"
          .formatted(Table.MAX_COLUMNS, MAX_RECORD_CHARS));
    }
    if (field == texts.length) {
      texts = Arrays.copyOf(texts, 2 * field);
    }
    texts[field] = new String(buffer, offset, length);
    if (isQuoted) {
      quoted.set(field);
    }
    size = field + 1;
  }

  @Override
  protected CsvRecord buildRecord() {
    return this;
  }
}
