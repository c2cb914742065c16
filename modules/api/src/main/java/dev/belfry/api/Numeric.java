package dev.belfry.api;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/**
 * A value of type {@code numeric}: a {@link BigDecimal}, an infinity or NaN. It keeps its scale,
 * but 1.5 equals 1.50. NaN equals itself and sorts last. Immutable.
 */
public final class Numeric extends Number implements Comparable<Numeric> {
  /** The most digits before the decimal point. */
  public static final int MAX_INTEGER_DIGITS = 131_072;

  /** The most digits after the decimal point. */
  public static final int MAX_SCALE = 16_383;

  /** Below every finite value. */
  public static final Numeric NEGATIVE_INFINITY = new Numeric(null, Double.NEGATIVE_INFINITY);
  /** Above every finite value. */
  public static final Numeric POSITIVE_INFINITY = new Numeric(null, Double.POSITIVE_INFINITY);
  /** Not a number. */
  public static final Numeric NAN = new Numeric(null, Double.NaN);

  private static final long serialVersionUID = 1;
  private static final int GROUP_DIGITS = 4;
  private static final int EXACT_DOUBLE_DIGITS = 15;
  private static final int QUOTIENT_DIGITS = 16;
  private static final int MAX_QUOTIENT_SCALE = 1000;

  private final @Nullable BigDecimal finite;

  /** Zero for every finite value, so that it orders the special values around them. */
  private final double special;

  private Numeric(@Nullable BigDecimal finite, double special) {
    this.finite = finite;
    this.special = special;
  }

  /** A finite value. Fails with {@link SqlState#NUMBER_OUT_OF_RANGE} beyond the limits above. */
  public static Numeric of(BigDecimal value) {
    long integerDigits = value.signum() == 0 ? 0 : (long) value.precision() - value.scale();
    if (integerDigits > MAX_INTEGER_DIGITS || value.scale() > MAX_SCALE) {
      throw new BelfryException(
          SqlState.NUMBER_OUT_OF_RANGE,
          "a numeric has at most %d digits before the point and %d after it"
              .formatted(MAX_INTEGER_DIGITS, MAX_SCALE));
    }
    return new Numeric(value.scale() < 0 ? value.setScale(0) : value, 0);
  }

  /** A whole number. */
  public static Numeric of(long value) {
    return new Numeric(BigDecimal.valueOf(value), 0);
  }

  /** Whether this is neither an infinity nor NaN. */
  public boolean isFinite() {
    return finite != null;
  }

  /** Whether this is NaN. */
  public boolean isNaN() {
    return Double.isNaN(special);
  }

  /** The value, with a scale of 0 or more. Throws {@link ArithmeticException} unless finite. */
  public BigDecimal toBigDecimal() {
    if (finite == null) {
      throw new ArithmeticException(this + " is not a finite number");
    }
    return finite;
  }

  /**
   * The quotient of two finite values, at the scale that PostgreSQL gives it: enough for 16
   * significant digits, and no less than either operand's. Throws {@link ArithmeticException} for a
   * divisor of zero or a value that is not finite.
   */
  public Numeric dividedBy(Numeric other) {
    BigDecimal dividend = toBigDecimal();
    BigDecimal divisor = other.toBigDecimal();
    int quotientGroup = leadingGroup(dividend) - leadingGroup(divisor);
    if (leadingDigits(dividend) <= leadingDigits(divisor)) {
      quotientGroup--;
    }
    int scale = Math.max(
        QUOTIENT_DIGITS - GROUP_DIGITS * quotientGroup,
        Math.max(dividend.scale(), divisor.scale()));
    return of(dividend.divide(divisor, Math.min(scale, MAX_QUOTIENT_SCALE), RoundingMode.HALF_UP));
  }

  /** The power of 10,000 of a number's first non-zero group of four digits. */
  private static int leadingGroup(BigDecimal number) {
    return number.signum() == 0
        ? 0
        : Math.floorDiv(number.precision() - number.scale() - 1, GROUP_DIGITS);
  }

  private static int leadingDigits(BigDecimal number) {
    return number.abs().scaleByPowerOfTen(-GROUP_DIGITS * leadingGroup(number)).intValue();
  }

  @Override
  public int intValue() {
    return finite == null ? (int) special : finite.intValue();
  }

  @Override
  public long longValue() {
    return finite == null ? (long) special : finite.longValue();
  }

  @Override
  public float floatValue() {
    return finite == null ? (float) special : finite.floatValue();
  }

  @Override
  public double doubleValue() {
    return finite == null ? special : finite.doubleValue();
  }

  @Override
  public int compareTo(Numeric other) {
    return finite != null && other.finite != null
        ? finite.compareTo(other.finite)
        : Double.compare(special, other.special);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Numeric numeric && compareTo(numeric) == 0;
  }

  /** Equal values are one double, which the usual ones become without any allocation. */
  @Override
  public int hashCode() {
    if (finite == null || finite.precision() <= EXACT_DOUBLE_DIGITS) {
      return Double.hashCode(doubleValue());
    }
    return Double.hashCode(
        finite.round(MathContext.DECIMAL64).stripTrailingZeros().doubleValue());
  }

  /** Plain digits with the value's scale, or {@code NaN}, {@code Infinity} or {@code -Infinity}. */
  @Override
  public String toString() {
    return finite == null ? Double.toString(special) : finite.toPlainString();
  }
}
