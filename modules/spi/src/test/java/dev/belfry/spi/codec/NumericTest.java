package dev.belfry.spi.codec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Numeric;
import dev.belfry.api.NumericSum;
import dev.belfry.api.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Holds small numerics, and those on either side of that limit, to what a BigDecimal gives. */
class NumericTest {
  private final Random random = new Random(24);

  @Test
  void arithmeticOrderAndStoredFormAreThoseOfBigDecimal() {
    Slice slice = new Slice();
    for (int i = 0; i < 50_000; i++) {
      BigDecimal a = decimal();
      BigDecimal b =
          random.nextInt(8) == 0 ? a.setScale(a.scale() + random.nextInt(20)) : decimal();
      Numeric x = Numeric.of(a);
      Numeric y = Numeric.of(b);
      assertThat(x.plus(y).toBigDecimal()).isEqualTo(a.add(b));
      assertThat(x.minus(y).toBigDecimal()).isEqualTo(a.subtract(b));
      assertThat(x.times(y).toBigDecimal()).isEqualTo(a.multiply(b));
      assertThat(x.compareTo(y)).as("%s and %s", a, b).isEqualTo(a.compareTo(b));
      assertThat(!x.equals(y) || x.hashCode() == y.hashCode())
          .as("%s and %s", a, b)
          .isTrue();
      slice.encode(Type.NUMERIC, x);
      assertThat(((Numeric) slice.decode(Type.NUMERIC)).toBigDecimal()).isEqualTo(a);
    }
  }

  @Test
  void aSumLosesNoDigitAndKeepsTheLargestScale() {
    for (int i = 0; i < 500; i++) {
      NumericSum sum = new NumericSum();
      NumericSum half = new NumericSum();
      BigDecimal expected = BigDecimal.ZERO;
      for (int values = 0; values < 1 + i; values++) {
        BigDecimal value = i % 2 == 0 ? decimal() : new BigDecimal("999999999999999.99");
        (random.nextBoolean() ? sum : half).add(Numeric.of(value));
        expected = expected.add(value);
      }
      sum.addAll(half);
      assertThat(sum.total().toBigDecimal()).isEqualTo(expected);
    }
  }

  private BigDecimal decimal() {
    BigInteger digits =
        new BigInteger(random.nextInt(68), random).multiply(BigInteger.TEN.pow(random.nextInt(3)));
    return new BigDecimal(
        random.nextBoolean() ? digits : digits.negate(), random.nextInt(1 + random.nextInt(24)));
  }
}
