package dev.belfry.sql.executor.spill;

import static dev.belfry.sql.spi.type.Types.INT4;
import static dev.belfry.sql.spi.type.Types.INT8;
import static dev.belfry.sql.spi.type.Types.NUMERIC;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.api.Numeric;
import dev.belfry.api.Row;
import dev.belfry.api.Table;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.RowValue;
import dev.belfry.sql.spi.type.SqlArray;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.StoredType;
import dev.belfry.sql.spi.type.TextContext;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows as bytes for the same run to read back. Each value has a byte that says whether it is
 * NULL.
 */
final class RowCodec {
  private static final TextContext CONTEXT = TextContext.in(ZoneOffset.UTC);

  private static final byte NULL = 0;
  private static final byte PLAIN = 1;

  /** A numeric of a few digits, as its scale and its digits. */
  private static final byte SHORT_NUMERIC = 2;

  private static final byte STORED_ROW = 3;

  private static final int MAX_LONG_DIGITS = 18;

  private final List<SqlType> types;
  private final Frame frame;

  /**
   * Those of the stored rows written so far. The rows of one value may be of several partitions.
   */
  private final List<Table> tables = new CopyOnWriteArrayList<>();

  /** The types of the records written so far, since {@code record} does not tell their fields. */
  private final List<RowType> rowTypes = new CopyOnWriteArrayList<>();

  private ByteBuffer out = ByteBuffer.allocate(256);

  RowCodec(List<SqlType> types, Frame frame) {
    this.types = types;
    this.frame = frame;
  }

  /** The bytes last until the next call. For one thread at a time. */
  ByteBuffer encode(@Nullable Object[] row) {
    out = out.capacity() > SpillFile.PAGE_BYTES ? ByteBuffer.allocate(256) : out.clear();
    for (int i = 0; i < types.size(); i++) {
      encode(row[i], types.get(i));
    }
    return out.flip();
  }

  @Nullable
  Object[] decode(ByteBuffer in) {
    @Nullable Object[] row = new Object[types.size()];
    for (int i = 0; i < row.length; i++) {
      row[i] = decode(in, types.get(i));
    }
    return row;
  }

  private void encode(@Nullable Object value, SqlType type) {
    makeRoom(2 * Long.BYTES);
    if (value == null) {
      out.put(NULL);
    } else if (type == INT4) {
      out.put(PLAIN).putInt((Integer) value);
    } else if (type == INT8) {
      out.put(PLAIN).putLong((Long) value);
    } else if (type == NUMERIC
        && ((Numeric) value).isFinite()
        && ((Numeric) value).toBigDecimal().precision() <= MAX_LONG_DIGITS) {
      BigDecimal number = ((Numeric) value).toBigDecimal();
      out.put(SHORT_NUMERIC).putShort((short) number.scale());
      out.putLong(number.movePointRight(number.scale()).longValue());
    } else if (value instanceof Row stored) {
      if (!tables.contains(stored.table())) {
        tables.add(stored.table());
      }
      byte[] saved = frame.view().save(stored);
      makeRoom(1 + 2 * Integer.BYTES + saved.length);
      out.put(STORED_ROW)
          .putInt(tables.indexOf(stored.table()))
          .putInt(saved.length)
          .put(saved);
    } else if (type instanceof StoredType) {
      put(type.encode(value));
    } else if (value instanceof RowValue row) {
      if (!rowTypes.contains(row.type())) {
        rowTypes.add(row.type());
      }
      out.put(PLAIN).putInt(rowTypes.indexOf(row.type()));
      for (int i = 0; i < row.type().fields().size(); i++) {
        encode(row.get(i), row.type().fields().get(i).type());
      }
    } else if (type.element().isPresent()) {
      SqlArray array = SqlArray.of((List<?>) value);
      makeRoom(Long.BYTES * (1 + array.dimensions()));
      out.put(PLAIN).put((byte) array.dimensions());
      for (int i = 0; i < array.dimensions(); i++) {
        out.putInt(array.length(i)).putInt(array.lowerBound(i));
      }
      array.forEach(element -> encode(element, type.element().get()));
    } else {
      put((value instanceof String text ? text : type.format(value, CONTEXT)).getBytes(UTF_8));
    }
  }

  private @Nullable Object decode(ByteBuffer in, SqlType type) {
    byte form = in.get();
    if (form == NULL) {
      return null;
    } else if (form == STORED_ROW) {
      return frame.view().restore(tables.get(in.getInt()), take(in));
    } else if (form == SHORT_NUMERIC) {
      int scale = in.getShort();
      return Numeric.of(BigDecimal.valueOf(in.getLong(), scale));
    } else if (type == INT4) {
      return in.getInt();
    } else if (type == INT8) {
      return in.getLong();
    } else if (type instanceof RowType) {
      RowType row = rowTypes.get(in.getInt());
      return row.valueOf(
          row.fields().stream().map(field -> decode(in, field.type())).toArray());
    } else if (type.element().isPresent()) {
      return decodeArray(in, type.element().get());
    }
    byte[] bytes = take(in);
    if (type instanceof StoredType) {
      return type.decode(bytes, 0, bytes.length);
    }
    String text = new String(bytes, UTF_8);
    return type.valueClass() == String.class ? text : type.parse(text, CONTEXT);
  }

  private SqlArray decodeArray(ByteBuffer in, SqlType element) {
    int[] lengths = new int[in.get()];
    int[] lowerBounds = new int[lengths.length];
    for (int i = 0; i < lengths.length; i++) {
      lengths[i] = in.getInt();
      lowerBounds[i] = in.getInt();
    }
    @Nullable Object[] elements = new Object[SqlArray.countOf(lengths, lowerBounds)];
    Arrays.setAll(elements, i -> decode(in, element));
    return SqlArray.of(Arrays.asList(elements), lengths, lowerBounds);
  }

  private void put(byte[] bytes) {
    makeRoom(1 + Integer.BYTES + bytes.length);
    out.put(PLAIN).putInt(bytes.length).put(bytes);
  }

  private static byte[] take(ByteBuffer in) {
    byte[] bytes = new byte[in.getInt()];
    in.get(bytes);
    return bytes;
  }

  private void makeRoom(int bytes) {
    if (out.remaining() < bytes) {
      out = ByteBuffer.allocate(out.position() + Math.max(bytes, out.position() / 2))
          .put(out.flip());
    }
  }
}
