package dev.belfry.sql.planner.bound;

import dev.belfry.api.Row;
import dev.belfry.api.RowAddress;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.TextContext;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * The type of a stored row as a whole. No statement can name it, and its text is the row's
 * {@code ctid}.
 */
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
    return "(" + ((Row) value).address().number() + ",1)";
  }

  /** The address in a {@code ctid}; null if no row has that. */
  public static @Nullable RowAddress addressOf(String ctid) {
    return ctid.endsWith(",1)")
        ? new RowAddress(new BigInteger(ctid.substring(1, ctid.indexOf(','))))
        : null;
  }

  @Override
  public long heapBytes(Object value) {
    return ((Row) value).heapBytes();
  }
}
