package dev.belfry.api;

import java.math.BigDecimal;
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

  public static final Numeric NEGATIVE_INFINITY = new Numeric(null, Double.NEGATIVE_INFINITY);
  public static final Numeric POSITIVE_INFINITY = new Numeric(null, Double.POSITIVE_INFINITY);
  public static final Numeric NAN = new Numeric(null, Double.NaN);

  private static final long serialVersionUID = 1;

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

  @Override
  public int hashCode() {
    return finite == null
        ? Double.hashCode(special)
        : finite.stripTrailingZeros().hashCode();
  }

  /** Plain digits with the value's scale, or {@code NaN}, {@code Infinity} or {@code -Infinity}. */
  @Override
  public String toString() {
    return finite == null ? Double.toString(special) : finite.toPlainString();
  }
}
