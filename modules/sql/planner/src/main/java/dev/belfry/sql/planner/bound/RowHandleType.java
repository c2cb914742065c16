package dev.belfry.sql.planner.bound;

import dev.belfry.api.Row;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.TextContext;

/** The type of a stored row as a whole. No statement can name it. */
public final class RowHandleType extends SqlType {
  public static final RowHandleType ROW_HANDLE = new RowHandleType();

  private RowHandleType() {
    super("record", Row.class, 2249, 0);
  }

  @Override
  public Object parse(String text, TextContext context) {
    throw invalid(text);
  }

  @Override
  public String format(Object value, TextContext context) {
    return value.toString();
  }

  @Override
  public long heapBytes(Object value) {
    return ((Row) value).heapBytes();
  }
}
