package dev.belfry.sql.executor.rules;

import static dev.belfry.sql.spi.type.Types.TEXT;
import static java.time.ZoneOffset.UTC;

import dev.belfry.api.Loader;
import dev.belfry.api.Row;
import dev.belfry.api.Table;
import dev.belfry.api.Type;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A load that passes its rows on one by one. */
class RuledLoader implements Loader, Loader.Draft {
  private final Table table;
  private final Predicate<Row> insertion;
  private Row.Builder draft;
  private long count;

  /** {@code insertion} tells whether a row went in. */
  RuledLoader(Table table, Predicate<Row> insertion) {
    this.table = table;
    this.insertion = insertion;
    this.draft = table.row();
  }

  @Override
  public void add(Row row) {
    count += insertion.test(row) ? 1 : 0;
  }

  @Override
  public Draft draft() {
    return this;
  }

  @Override
  public void addDraft() {
    Row row = draft.build();
    draft = table.row();
    add(row);
  }

  @Override
  public long finish() {
    return count;
  }

  /** The rows are undone with their statement. */
  @Override
  public void close() {}

  @Override
  public void set(int position, @Nullable Object value) {
    draft.set(position, value);
  }

  @Override
  public void setLong(int position, long value) {
    set(position, value);
  }

  @Override
  public void setDouble(int position, double value) {
    set(position, value);
  }

  @Override
  public void setMicros(int position, long micros) {
    Instant time = Instant.EPOCH.plus(micros, java.time.temporal.ChronoUnit.MICROS);
    set(
        position,
        table.columns().get(position).type() == Type.TIMESTAMP
            ? LocalDateTime.ofInstant(time, UTC)
            : time);
  }

  @Override
  public void setUtf8(int position, byte[] bytes, int offset, int length) {
    set(position, TEXT.decode(bytes, offset, length));
  }
}
