package dev.belfry.sql.executor.spill;

import static dev.belfry.sql.spi.type.Types.INT4;
import static dev.belfry.sql.spi.type.Types.INT8;
import static dev.belfry.sql.spi.type.Types.NUMERIC;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.api.Numeric;
import dev.belfry.api.Row;
import dev.belfry.api.Table;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.StoredType;
import dev.belfry.sql.spi.type.TextContext;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes rows as bytes for the same run to read back. Each value has a byte that says whether it is NULL. */
final class RowCodec {
  private static final TextContext CONTEXT = TextContext.in(ZoneOffset.UTC);

  private static final byte NULL = 0;
  private static final byte PLAIN = 1;

  /** A numeric of a few digits, as its scale and its digits. */
  private static final byte SHORT_NUMERIC = 2;

  private static final int MAX_LONG_DIGITS = 18;

  private final List<SqlType> types;
  private final Frame frame;

  /** For each value that is a stored row, its table. */
  private final @Nullable Table[] tables;

  private ByteBuffer out = ByteBuffer.allocate(256);

  RowCodec(List<SqlType> types, Frame frame) {
    this.types = types;
    this.frame = frame;
    this.tables = new Table[types.size()];
  }

  /** The bytes last until the next call. For one thread at a time. */
  ByteBuffer encode(@Nullable Object[] row) {
    out = out.capacity() > SpillFile.PAGE_BYTES ? ByteBuffer.allocate(256) : out.clear();
    for (int i = 0; i < tables.length; i++) {
      makeRoom(2 * Long.BYTES);
      Object value = row[i];
      if (value == null) {
        out.put(NULL);
      } else {
        encode(value, i);
      }
    }
    return out.flip();
  }

  @Nullable Object[] decode(ByteBuffer in) {
    @Nullable Object[] row = new Object[tables.length];
    for (int i = 0; i < row.length; i++) {
      byte form = in.get();
      if (form == SHORT_NUMERIC) {
        int scale = in.getShort();
        row[i] = Numeric.of(BigDecimal.valueOf(in.getLong(), scale));
      } else if (form == PLAIN) {
        row[i] = decode(in, i);
      }
    }
    return row;
  }

  private void encode(Object value, int position) {
    SqlType type = types.get(position);
    if (type == INT4) {
      out.put(PLAIN).putInt((Integer) value);
    } else if (type == INT8) {
      out.put(PLAIN).putLong((Long) value);
    } else if (type == NUMERIC
        && ((Numeric) value).isFinite()
        && ((Numeric) value).toBigDecimal().precision() <= MAX_LONG_DIGITS) {
      BigDecimal number = ((Numeric) value).toBigDecimal();
      out.put(SHORT_NUMERIC).putShort((short) number.scale());
      out.putLong(number.movePointRight(number.scale()).longValue());
    } else {
      byte[] bytes;
      if (value instanceof Row stored) {
        tables[position] = stored.table();
        bytes = frame.view().save(stored);
      } else {
        bytes = type instanceof StoredType ? type.encode(value) : type.format(value, CONTEXT).getBytes(UTF_8);
      }
      makeRoom(1 + Integer.BYTES + bytes.length);
      out.put(PLAIN).putInt(bytes.length).put(bytes);
    }
  }

  private Object decode(ByteBuffer in, int position) {
    SqlType type = types.get(position);
    if (type == INT4) {
      return in.getInt();
    } else if (type == INT8) {
      return in.getLong();
    }
    byte[] bytes = new byte[in.getInt()];
    in.get(bytes);
    Table table = tables[position];
    if (table != null) {
      return frame.view().restore(table, bytes);
    }
    return type instanceof StoredType
        ? type.decode(bytes, 0, bytes.length)
        : type.parse(new String(bytes, UTF_8), CONTEXT);
  }

  private void makeRoom(int bytes) {
    if (out.remaining() < bytes) {
      out = ByteBuffer.allocate(out.position() + Math.max(bytes, out.position() / 2)).put(out.flip());
    }
  }
}
