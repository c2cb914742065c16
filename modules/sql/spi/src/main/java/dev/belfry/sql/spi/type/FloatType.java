package dev.belfry.sql.spi.type;

import com.google.common.primitives.Longs;
import dev.belfry.api.Loader;
import dev.belfry.api.Type;
import java.nio.ByteBuffer;

/** {@code double precision}. */
final class FloatType extends StoredType {

  FloatType() {
    super("float8", Type.FLOAT8, 701, 1022, "double precision");
  }

  @Override
  public Category category() {
    return Category.NUMBER;
  }

  @Override
  public boolean isPreferred() {
    return true;
  }

  @Override
  public int size() {
    return Double.BYTES;
  }

  @Override
  public Object parse(String text, TextContext context) {
    return FloatForm.DOUBLE.parse(text, this);
  }

  /** So few digits and their power of ten are exact, and one division rounds as parsing does. */
  @Override
  boolean loadUsual(
      byte[] bytes, int start, int end, Loader.Draft row, int position, TextContext context) {
    boolean negative = start < end && bytes[start] == '-';
    long value = 0;
    long divisor = 1;
    int digits = 0;
    boolean fraction = false;
    for (int at = negative ? start + 1 : start; at < end; at++) {
      if (isDigit(bytes[at]) && ++digits <= FloatForm.DOUBLE.unambiguousDigits) {
        value = value * 10 + (bytes[at] - '0');
        divisor *= fraction ? 10 : 1;
      } else if (bytes[at] == '.' && !fraction) {
        fraction = true;
      } else {
        return false;
      }
    }
    if (digits == 0) {
      return false;
    }
    double magnitude = (double) value / (double) divisor;
    row.setDouble(position, negative ? -magnitude : magnitude);
    return true;
  }

  @Override
  public String format(Object value, TextContext context) {
    return FloatForm.DOUBLE.format((Double) value, context.style());
  }

  @Override
  protected Object decode(ByteBuffer in) {
    return in.getDouble();
  }

  @Override
  public byte[] encode(Object value) {
    return Longs.toByteArray(Double.doubleToLongBits((Double) value));
  }

  /** Adding zero makes -0 equal to 0. */
  @Override
  public int hash(Object value) {
    return Double.hashCode((Double) value + 0.0);
  }

  @Override
  int compare(Object first, Object second) {
    return Double.compare((Double) first + 0.0, (Double) second + 0.0);
  }
}
