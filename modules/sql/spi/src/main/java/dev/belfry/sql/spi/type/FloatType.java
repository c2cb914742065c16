package dev.belfry.sql.spi.type;

import com.google.common.base.Ascii;
import com.google.common.primitives.Longs;
import dev.belfry.api.Loader;
import dev.belfry.api.Type;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.regex.Matcher;

/** {@code double precision}. */
final class FloatType extends StoredType {
  /** Any decimal of so few digits is the only one that reads as its double. */
  private static final int UNAMBIGUOUS_DIGITS = 15;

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
    Matcher decimal = NumericType.DECIMAL.matcher(SPACES.trimFrom(text));
    if (!decimal.matches()) {
      return parseSpecial(text, this);
    }
    double value = Double.parseDouble(decimal.group());
    boolean underflow = value == 0 && decimal.group(1).chars().anyMatch(c -> c > '0');
    if (underflow || Double.isInfinite(value)) {
      throw outOfRange(text);
    }
    return value;
  }

  static double parseSpecial(String text, SqlType type) {
    return switch (Ascii.toLowerCase(SPACES.trimFrom(text))) {
      case "nan" -> Double.NaN;
      case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
      case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
      default -> throw type.invalid(text);
    };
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
      if (isDigit(bytes[at]) && ++digits <= UNAMBIGUOUS_DIGITS) {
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

  /** The fewest digits that read back as this value. */
  @Override
  public String format(Object boxed, TextContext context) {
    double value = (Double) boxed;
    if (!Double.isFinite(value)) {
      return Double.toString(value);
    }
    if (value == 0) {
      return Double.compare(value, 0) < 0 ? "-0" : "0";
    }
    BigDecimal shortest = shortestDecimal(value).stripTrailingZeros();
    int exponent = shortest.precision() - shortest.scale() - 1;
    if (exponent >= -4 && exponent < UNAMBIGUOUS_DIGITS) {
      return shortest.toPlainString();
    }
    String padding = Math.abs(exponent) < 10 ? "0" : "";
    return shortest.scaleByPowerOfTen(-exponent).toPlainString()
        + (exponent < 0 ? "e-" : "e+")
        + padding
        + Math.abs(exponent);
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

  /** Before Java 19, {@link Double#toString} sometimes gives more digits than are needed. */
  private static BigDecimal shortestDecimal(double value) {
    boolean normal = Math.abs(value) >= Double.MIN_NORMAL;
    BigDecimal quick = BigDecimal.valueOf(value);
    if (normal && Math.abs(value) < 1e15 && quick.precision() <= UNAMBIGUOUS_DIGITS) {
      return quick;
    }
    BigDecimal exact = new BigDecimal(value);
    for (int digits = normal ? UNAMBIGUOUS_DIGITS : 1; ; digits++) {
      BigDecimal rounded = exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
      if (Double.parseDouble(rounded.toString()) == value && !isHalfway(rounded, exact, value)) {
        return rounded;
      }
    }
  }

  /** PostgreSQL never prints a decimal that lies just between two doubles, though it reads back. */
  private static boolean isHalfway(BigDecimal decimal, BigDecimal exact, double value) {
    double neighbour = decimal.compareTo(exact) > 0 ? Math.nextUp(value) : Math.nextDown(value);
    return Double.isFinite(neighbour)
        && decimal.add(decimal).compareTo(exact.add(new BigDecimal(neighbour))) == 0;
  }
}
