package dev.belfry.api;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.stream.LongStream;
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
  public static final Numeric NEGATIVE_INFINITY = new Numeric(0, 0, -1, null);
  /** Above every finite value. */
  public static final Numeric POSITIVE_INFINITY = new Numeric(0, 0, 1, null);
  /** Not a number. */
  public static final Numeric NAN = new Numeric(0, 0, 2, null);

  private static final long serialVersionUID = 2;
  private static final int SMALL_BYTES = 40;
  private static final int GROUP_DIGITS = 4;
  private static final int EXACT_DOUBLE_DIGITS = 15;
  private static final int QUOTIENT_DIGITS = 16;
  private static final int MAX_QUOTIENT_SCALE = 1000;

  /** The sum of many such values still fits in a long. */
  private static final int SMALL_DIGITS = 17;

  private static final long[] POWERS_OF_TEN =
      LongStream.iterate(1, power -> 10 * power).limit(SMALL_DIGITS + 1).toArray();
  private static final long SMALL_LIMIT = POWERS_OF_TEN[SMALL_DIGITS];

  /** The digits of a small value, which most are, and which needs no second object. */
  private final long digits;

  private final short scale;

  /** In the order of the values. It is 0 for every finite one. */
  private final byte rank;

  /** A finite value that is not small. */
  private final @Nullable BigDecimal large;

  private Numeric(long digits, int scale, int rank, @Nullable BigDecimal large) {
    this.digits = digits;
    this.scale = (short) scale;
    this.rank = (byte) rank;
    this.large = large;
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
    BigDecimal plain = value.scale() < 0 ? value.setScale(0) : value;
    return plain.precision() <= SMALL_DIGITS
        ? new Numeric(plain.scaleByPowerOfTen(plain.scale()).longValue(), plain.scale(), 0, null)
        : new Numeric(0, plain.scale(), 0, plain);
  }

  /** A whole number. */
  public static Numeric of(long value) {
    return of(value, 0);
  }

  /** Some digits, of which the last {@code scale} stand after the point. Fails as above. */
  public static Numeric of(long digits, int scale) {
    return isSmall(digits) && scale >= 0 && scale <= MAX_SCALE
        ? new Numeric(digits, scale, 0, null)
        : of(BigDecimal.valueOf(digits, scale));
  }

  /** Whether this is neither an infinity nor NaN. */
  public boolean isFinite() {
    return rank == 0;
  }

  /** Whether this is NaN. */
  public boolean isNaN() {
    return rank == NAN.rank;
  }

  /** The value, with a scale of 0 or more. Throws {@link ArithmeticException} unless finite. */
  public BigDecimal toBigDecimal() {
    if (!isFinite()) {
      throw new ArithmeticException(this + " is not a finite number");
    }
    return large != null ? large : BigDecimal.valueOf(digits, scale);
  }

  /**
   * The sum of two finite values, at the larger of their scales. Throws as {@link #toBigDecimal}.
   */
  public Numeric plus(Numeric other) {
    int common = Math.max(scale, other.scale);
    return fits(common) && other.fits(common)
        ? of(digitsAt(common) + other.digitsAt(common), common)
        : of(toBigDecimal().add(other.toBigDecimal()));
  }

  /** The same for their difference. */
  public Numeric minus(Numeric other) {
    int common = Math.max(scale, other.scale);
    return fits(common) && other.fits(common)
        ? of(digitsAt(common) - other.digitsAt(common), common)
        : of(toBigDecimal().subtract(other.toBigDecimal()));
  }

  /** The same for their product, at the sum of their scales or else rounded to the largest. */
  public Numeric times(Numeric other) {
    long low = digits * other.digits;
    if (isSmall()
        && other.isSmall()
        && Math.multiplyHigh(digits, other.digits) == low >> (Long.SIZE - 1)
        && scale + other.scale <= MAX_SCALE) {
      return of(low, scale + other.scale);
    }
    BigDecimal product = toBigDecimal().multiply(other.toBigDecimal());
    return of(product.setScale(Math.min(product.scale(), MAX_SCALE), RoundingMode.HALF_UP));
  }

  /** About how much heap it takes. */
  public long heapBytes() {
    return large == null ? SMALL_BYTES : 4L * SMALL_BYTES + large.precision() / 2;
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
    return isFinite() ? toBigDecimal().intValue() : (int) doubleValue();
  }

  @Override
  public long longValue() {
    return isFinite() ? toBigDecimal().longValue() : (long) doubleValue();
  }

  @Override
  public float floatValue() {
    return isFinite() ? toBigDecimal().floatValue() : (float) doubleValue();
  }

  @Override
  public double doubleValue() {
    if (isShort()) { // Both are exact as doubles, so the one rounding is the right one.
      return (double) digits / POWERS_OF_TEN[scale];
    } else if (isFinite()) {
      return toBigDecimal().doubleValue();
    }
    return isNaN() ? Double.NaN : rank * Double.POSITIVE_INFINITY;
  }

  @Override
  public int compareTo(Numeric other) {
    int common = Math.max(scale, other.scale);
    if (fits(common) && other.fits(common)) {
      return Long.compare(digitsAt(common), other.digitsAt(common));
    }
    return isFinite() && other.isFinite()
        ? toBigDecimal().compareTo(other.toBigDecimal())
        : Integer.compare(rank, other.rank);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Numeric numeric && compareTo(numeric) == 0;
  }

  /** Equal values are one double. */
  @Override
  public int hashCode() {
    if (isShort() || !isFinite() || toBigDecimal().precision() <= EXACT_DOUBLE_DIGITS) {
      return Double.hashCode(doubleValue());
    }
    return Double.hashCode(
        toBigDecimal().round(MathContext.DECIMAL64).stripTrailingZeros().doubleValue());
  }

  /** Plain digits with the value's scale, or {@code NaN}, {@code Infinity} or {@code -Infinity}. */
  @Override
  public String toString() {
    return isFinite() ? toBigDecimal().toPlainString() : Double.toString(doubleValue());
  }

  boolean isSmall() {
    return rank == 0 && large == null;
  }

  int scale() {
    return scale;
  }

  /** Whether it is still small with zeros added up to a scale. */
  boolean fits(int wanted) {
    int zeros = wanted - scale;
    return isSmall()
        && (zeros == 0
            || (zeros > 0
                && zeros <= SMALL_DIGITS
                && Math.abs(digits) < POWERS_OF_TEN[SMALL_DIGITS - zeros]));
  }

  /** Only for a scale that it {@link #fits}. */
  long digitsAt(int wanted) {
    return digits * POWERS_OF_TEN[wanted - scale];
  }

  private boolean isShort() {
    return isSmall()
        && scale <= SMALL_DIGITS
        && Math.abs(digits) < POWERS_OF_TEN[EXACT_DOUBLE_DIGITS];
  }

  private static boolean isSmall(long digits) {
    return digits > -SMALL_LIMIT && digits < SMALL_LIMIT;
  }
}
