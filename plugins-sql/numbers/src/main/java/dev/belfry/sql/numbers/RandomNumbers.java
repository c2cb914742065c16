package dev.belfry.sql.numbers;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.belfry.api.Numeric;
import dev.belfry.api.Session;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.Default;
import dev.belfry.sql.spi.Named;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.error.SqlError;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;

/** Random numbers. After {@code setseed} a session's repeat, though they are not PostgreSQL's. */
@SqlTraits(quick = true)
final class RandomNumbers {
  private static final Cache<Session, Random> SEEDED =
      CacheBuilder.newBuilder().weakKeys().build();

  private RandomNumbers() {}

  @SqlFunction
  static void setseed(double seed, CallContext context) {
    if (Math.abs(seed) > 1 || Double.isNaN(seed)) {
      throw SqlError.BAD_PARAMETER.because("a seed is from -1 to 1, not " + seed);
    }
    SEEDED.put(
        context.session(),
        new Random(new SplittableRandom(Double.doubleToLongBits(seed)).nextLong()));
  }

  @SqlFunction
  static double random(CallContext context) {
    return source(context).nextDouble();
  }

  @SqlFunction
  static int random(int min, int max, CallContext context) {
    return (int) random((long) min, (long) max, context);
  }

  @SqlFunction
  static long random(long min, long max, CallContext context) {
    return random(Numeric.of(min), Numeric.of(max), context).longValue();
  }

  @SqlFunction
  static Numeric random(Numeric min, Numeric max, CallContext context) {
    if (!min.isFinite() || !max.isFinite() || min.compareTo(max) > 0) {
      throw SqlError.BAD_PARAMETER.because("random needs finite bounds, the lower one first");
    }
    BigDecimal range = max.toBigDecimal().subtract(min.toBigDecimal());
    BigInteger steps = range.unscaledValue();
    BigInteger drawn;
    do {
      drawn = new BigInteger(steps.bitLength(), source(context));
    } while (drawn.compareTo(steps) > 0);
    return Numeric.of(min.toBigDecimal().add(new BigDecimal(drawn, range.scale())));
  }

  @SqlFunction
  static double randomNormal(
      @Named("mean") @Default("0") double mean,
      @Named("stddev") @Default("1") double stddev,
      CallContext context) {
    return mean + stddev * source(context).nextGaussian();
  }

  private static Random source(CallContext context) {
    Random seeded = SEEDED.getIfPresent(context.session());
    return seeded == null ? ThreadLocalRandom.current() : seeded;
  }
}
