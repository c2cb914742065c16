package dev.belfry.sql.copy;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Loader;
import dev.belfry.api.Reservation;
import dev.belfry.api.Table;
import dev.belfry.sql.error.Failure;
import dev.belfry.sql.type.SqlType;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Map;
import java.util.function.BiConsumer;

/** Loads COPY's data, which arrives in pieces cut anywhere, into a table. */
public final class CopyIn implements RecordReader.Sink, AutoCloseable {
  private static final int MAX_RECORD_BYTES = 64 << 20;

  /** The buffer, and a field of it without its escapes, as a text and as a value. */
  private static final int COPIES_OF_A_RECORD = 4;

  private final boolean binary;
  private final RecordReader reader;
  private final Table table;
  private final int[] positions;
  private final FieldReader[] columns;
  private final Loader loader;
  private final Loader.Draft draft;
  private final Map<Integer, Object> defaults;
  private final BiConsumer<Integer, Object> setDefault;
  private final Reservation memory;
  private byte[] buffer = new byte[0];
  private int buffered;
  private int fields;
  private long rows;

  /** {@code defaults} has, by position, what every row gets where the engine's default won't do. */
  public CopyIn(
      CopyFormat format,
      Table table,
      int[] positions,
      Map<Integer, Object> defaults,
      Loader loader,
      ZoneId zone,
      Reservation memory) {
    this.memory = memory;
    this.binary = format.kind() == CopyFormat.Kind.BINARY;
    this.reader = binary ? new BinaryReader() : new LineReader(format);
    this.table = table;
    this.positions = positions;
    this.loader = loader;
    this.draft = loader.draft();
    this.setDefault = draft::set;
    this.defaults = defaults;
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
      int capacity = Math.max(buffered + length, buffered + buffered / 2);
      memory.resize((long) COPIES_OF_A_RECORD * capacity);
      buffer = Arrays.copyOf(buffer, capacity);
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
    buffer = new byte[0];
    buffered = 0;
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
    defaults.forEach(setDefault);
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
