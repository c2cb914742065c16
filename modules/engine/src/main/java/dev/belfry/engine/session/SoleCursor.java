package dev.belfry.engine.session;

import dev.belfry.api.Column;
import dev.belfry.api.Cursor;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Row;
import org.jspecify.annotations.Nullable;

/** The only cursor of a transaction, which ends with it. */
record SoleCursor(Cursor rows, ReadTransaction transaction) implements Cursor {
  @Override
  public boolean next() {
    boolean more = rows.next();
    if (!more) {
      close();
    }
    return more;
  }

  @Override
  public boolean isNull(int position) {
    return rows.isNull(position);
  }

  @Override
  public long getLong(int position) {
    return rows.getLong(position);
  }

  @Override
  public double getDouble(int position) {
    return rows.getDouble(position);
  }

  @Override
  public @Nullable Object get(int position) {
    return rows.get(position);
  }

  @Override
  public <T> @Nullable T get(Column<T> column) {
    return rows.get(column);
  }

  @Override
  public Row row() {
    return rows.row();
  }

  @Override
  public void close() {
    transaction.close();
  }
}
