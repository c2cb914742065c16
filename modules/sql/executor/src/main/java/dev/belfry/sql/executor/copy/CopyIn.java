package dev.belfry.sql.executor.copy;

import static dev.belfry.sql.spi.type.Types.TEXT;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Column;
import dev.belfry.api.Loader;
import dev.belfry.api.Reservation;
import dev.belfry.api.Table;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.rules.StatementRules;
import dev.belfry.sql.executor.rules.TableWriter;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.StoredType;
import dev.belfry.sql.syntax.WriteKind;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Loads COPY's data, which arrives in pieces cut anywhere, into a table. */
public final class CopyIn implements RecordReader.Sink {
  private static final int MAX_RECORD_BYTES = 64 << 20;

  /** The buffer, and a field of it without its escapes, as a text and as a value. */
  private static final int COPIES_OF_A_RECORD = 4;

  private final boolean binary;
  private final RecordReader reader;
  private final Table table;
  private final int[] positions;
  private final SqlType[] types;
  private final Frame frame;
  private final Loader loader;
  private final Loader.Draft draft;
  private final Map<Integer, @Nullable Object> defaults;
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
      List<SqlType> types,
      Map<Integer, @Nullable Object> defaults,
      Frame frame) {
    this.binary = format.kind() == CopyFormat.Kind.BINARY;
    this.reader = binary ? new BinaryReader() : new LineReader(format);
    this.table = table;
    this.positions = positions;
    this.types = types.toArray(SqlType[]::new);
    this.defaults = defaults;
    this.frame = frame;
    this.memory = frame.newReservation("a row of COPY");
    this.loader =
        TableWriter.open(table, Set.of(WriteKind.INSERT), new BitSet(), frame).load();
    frame.onClose(loader::close);
    this.draft = loader.draft();
  }

  public boolean isBinary() {
    return binary;
  }

  public int columnCount() {
    return positions.length;
  }

  public void write(byte[] bytes, int offset, int length) {
    if (buffered > MAX_RECORD_BYTES) {
      throw SqlError.LIMIT_EXCEEDED.because(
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
    long loaded = loader.finish();
    StatementRules.finish(frame);
    return loaded;
  }

  @Override
  public void field(byte[] bytes, int offset, int length) {
    checkRoom();
    SqlType type = types[fields];
    int position = positions[fields];
    if (!binary && type instanceof StoredType stored) {
      stored.load(bytes, offset, length, draft, position, frame);
    } else {
      Column<?> column = table.columns().get(position);
      frame.reserve(type instanceof StoredType ? 0 : type.heapBytesOfForm(length));
      Object value = binary
          ? type.decode(bytes, offset, length)
          : type.parse((String) TEXT.decode(bytes, offset, length), type.modifierOf(column), frame);
      draft.set(position, type.toStored(value, column));
      frame.releaseComputed();
    }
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
      throw SqlError.BAD_COPY_DATA.because("the field is missing");
    }
    if (!defaults.isEmpty()) {
      defaults.forEach(draft::set);
    }
    loader.addDraft();
    fields = 0;
    rows++;
  }

  private void checkRoom() {
    if (fields == positions.length) {
      throw SqlError.BAD_COPY_DATA.because("there are more than " + positions.length + " fields");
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
      String place = "COPY %s, row %d%s".formatted(table.name(), rows + 1, column);
      // A rule's failure keeps the words and the fields that programs look for.
      throw e.field(BelfryException.Field.TABLE)
              .or(() -> e.field(BelfryException.Field.CONTEXT))
              .isPresent()
          ? e.within(place)
          : new BelfryException(e.code(), place + ": " + e.getMessage(), e);
    }
    if (start > 0) {
      buffered -= start;
      System.arraycopy(buffer, start, buffer, 0, buffered);
    }
  }
}
