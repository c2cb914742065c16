package dev.belfry.sql.copy;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Loader;
import dev.belfry.api.Table;
import dev.belfry.sql.error.Failure;
import dev.belfry.sql.type.SqlType;
import java.time.ZoneId;
import java.util.Arrays;

/** Loads COPY's data, which arrives in pieces cut anywhere, into a table. */
public final class CopyIn implements RecordReader.Sink, AutoCloseable {
  private static final int MAX_RECORD_BYTES = 64 << 20;

  private final boolean binary;
  private final RecordReader reader;
  private final Table table;
  private final int[] positions;
  private final FieldReader[] columns;
  private final Loader loader;
  private final Loader.Draft draft;
  private byte[] buffer = new byte[0];
  private int buffered;
  private int fields;
  private long rows;

  public CopyIn(CopyFormat format, Table table, int[] positions, Loader loader, ZoneId zone) {
    this.binary = format.kind() == CopyFormat.Kind.BINARY;
    this.reader = binary ? new BinaryReader() : new LineReader(format);
    this.table = table;
    this.positions = positions;
    this.loader = loader;
    this.draft = loader.draft();
    this.columns =
        Arrays.stream(positions).mapToObj(at -> readerOf(at, zone)).toArray(FieldReader[]::new);
  }

  private FieldReader readerOf(int position, ZoneId zone) {
    SqlType type = SqlType.of(table.columns().get(position));
    return binary
        ? (bytes, offset, length) -> draft.set(position, type.decode(bytes, offset, length))
        : new TextField(draft, position, type, zone);
  }

  public boolean isBinary() {
    return binary;
  }

  public int columnCount() {
    return positions.length;
  }

  public void write(byte[] bytes, int offset, int length) {
    if (buffered > MAX_RECORD_BYTES) {
      throw Failure.LIMIT_EXCEEDED.because(
          "a row of COPY has at most " + MAX_RECORD_BYTES + " bytes");
    }
    if (length > buffer.length - buffered) {
      buffer = Arrays.copyOf(buffer, Math.max(buffered + length, 2 * buffered));
    }
    System.arraycopy(bytes, offset, buffer, buffered, length);
    buffered += length;
    readRecords(false);
  }

  /** Returns the number of rows. */
  public long finish() {
    readRecords(true);
    return loader.finish();
  }

  @Override
  public void close() {
    loader.close();
  }

  @Override
  public void field(byte[] bytes, int offset, int length) {
    checkRoom();
    columns[fields].read(bytes, offset, length);
    fields++;
  }

  @Override
  public void nullField() {
    checkRoom();
    draft.set(positions[fields], null);
    fields++;
  }

  @Override
  public void endRecord() {
    if (fields < positions.length) {
      throw Failure.BAD_COPY_DATA.because("the field is missing");
    }
    loader.addDraft();
    fields = 0;
    rows++;
  }

  private void checkRoom() {
    if (fields == positions.length) {
      throw Failure.BAD_COPY_DATA.because("there are more than " + positions.length + " fields");
    }
  }

  private void readRecords(boolean last) {
    int start = 0;
    try {
      while (start < buffered) {
        int next = reader.read(buffer, start, buffered, last, this);
        if (next == RecordReader.INCOMPLETE) {
          break;
        }
        start = next;
      }
    } catch (BelfryException e) {
      String column = fields < positions.length
          ? ", column " + table.columns().get(positions[fields]).name()
          : "";
      throw new BelfryException(
          e.code(),
          "COPY %s, row %d%s: %s".formatted(table.name(), rows + 1, column, e.getMessage()),
          e);
    }
    if (start > 0) {
      buffered -= start;
      System.arraycopy(buffer, start, buffer, 0, buffered);
    }
  }
}
