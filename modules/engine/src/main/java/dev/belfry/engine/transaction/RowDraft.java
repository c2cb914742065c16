package dev.belfry.engine.transaction;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.temporal.ChronoUnit.MICROS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.base.Utf8;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Column;
import dev.belfry.api.Loader;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import dev.belfry.api.Type;
import dev.belfry.spi.codec.PlainRow;
import dev.belfry.spi.codec.Words;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A load's next row. A setter takes its short cut only for a value that plainly fits the column.
 * All others go through {@link Column#fit}, which alone converts, rounds and refuses.
 */
final class RowDraft implements Loader.Draft {
  /** The start of the year 1. Every later count of microseconds is within a timestamp's range. */
  private static final long FIRST_PLAIN_MICROS = SECONDS.toMicros(-62_135_596_800L);

  private static final long EPOCH_MICROS = SECONDS.toMicros(Words.EPOCH_SECOND);

  final PlainRow row;

  private final Table given;
  private final Table current;

  /** By position; null where the table has changed since the caller's definition. */
  private final @Nullable Type[] types;

  private final int[] maxLengths;
  private final boolean[] rounds;

  RowDraft(Table given, Table current) {
    this.given = given;
    this.current = current;
    row = new PlainRow(current);
    types = new Type[given.allColumns().size()];
    maxLengths = new int[types.length];
    rounds = new boolean[types.length];
    for (int position = 0;
        position < Math.min(types.length, current.allColumns().size());
        position++) {
      Column<?> column = current.allColumns().get(position);
      Column<?> meant = given.allColumns().get(position);
      if (column.name().equals(meant.name()) && column.type() == meant.type()) {
        types[position] = column.type();
        maxLengths[position] = column.maxLength().orElse(Integer.MAX_VALUE);
        rounds[position] = column.fractionDigits().isPresent();
      }
    }
  }

  @Override
  public void set(int position, @Nullable Object value) {
    int at =
        types[position] != null ? position : current.position(given.allColumns().get(position));
    row.set(at, value == null ? null : current.allColumns().get(at).fit(value));
  }

  @Override
  public void setLong(int position, long value) {
    Type type = types[position];
    if (type == Type.INT8
        || (type == Type.INT4 && value == (int) value)
        || (type == Type.INT2 && value == (short) value)) {
      row.setWord(position, value);
    } else {
      set(position, value);
    }
  }

  @Override
  public void setDouble(int position, double value) {
    if (types[position] == Type.FLOAT8) {
      row.setWord(position, Double.doubleToLongBits(value));
    } else {
      set(position, value);
    }
  }

  @Override
  public void setMicros(int position, long micros) {
    Type type = types[position];
    if ((type == Type.TIMESTAMP || type == Type.TIMESTAMPTZ)
        && micros >= FIRST_PLAIN_MICROS
        && !rounds[position]) {
      row.setWord(position, micros - EPOCH_MICROS);
    } else {
      Instant time = Instant.EPOCH.plus(micros, MICROS);
      boolean local = given.allColumns().get(position).type() == Type.TIMESTAMP;
      set(position, local ? LocalDateTime.ofInstant(time, ZoneOffset.UTC) : time);
    }
  }

  @Override
  public void setUtf8(int position, byte[] bytes, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, bytes.length);
    if (!Utf8.isWellFormed(bytes, offset, length)) {
      throw new BelfryException(
          SqlState.INVALID_CHARACTER,
          "the text for column \"%s\" is not valid UTF-8"
              .formatted(given.allColumns().get(position).name()));
    }
    if (types[position] == Type.TEXT && length <= maxLengths[position]) {
      row.setUtf8(position, bytes, offset, length);
    } else {
      set(position, new String(bytes, offset, length, UTF_8));
    }
  }
}
