package dev.belfry.scan;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Numeric;
import dev.belfry.api.NumericSum;
import dev.belfry.api.SqlState;
import dev.belfry.api.Type;
import dev.belfry.spi.codec.Entries;
import dev.belfry.spi.codec.WordVector;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** The accumulators for sum and avg, with PostgreSQL's result types and scales. */
final class Sums {

  private Sums() {}

  /** Sums in 128 bits, which no number of rows overflows. */
  static final class OfIntegers implements Accumulator {
    private final Input input;
    private final boolean average;
    private long count;
    private long high;
    private long low;

    OfIntegers(Input input, boolean average) {
      this.input = input;
      this.average = average;
    }

    @Override
    public void add(Entries entries, int from, int to) {
      long[] words = input.words(entries).words();
      count += input.countWords(entries, from, to);
      long wrapped = 0;
      long upperHalves = 0;
      for (int i = from; i < to; i++) {
        wrapped += words[i];
        upperHalves += words[i] >> Integer.SIZE;
      }
      // The lower halves add up to less than 2^63, so the wrapped sum gives theirs exactly.
      long shifted = upperHalves << Integer.SIZE;
      add128(upperHalves >> Integer.SIZE, shifted);
      add128(0, wrapped - shifted);
    }

    @Override
    public void merge(Accumulator other) {
      OfIntegers that = (OfIntegers) other;
      count += that.count;
      add128(that.high, that.low);
    }

    @Override
    public @Nullable Object result() {
      if (count == 0) {
        return null;
      }
      boolean fitsLong = high == low >> (Long.SIZE - 1);
      if (!average && input.type != Type.INT8) {
        if (!fitsLong) {
          throw overflow(input, Type.INT8);
        }
        return low;
      }
      BigDecimal sum = fitsLong
          ? BigDecimal.valueOf(low)
          : new BigDecimal(BigInteger.valueOf(high)
              .shiftLeft(Long.SIZE)
              .add(new BigInteger(Long.toUnsignedString(low))));
      return average ? Numeric.of(sum).dividedBy(Numeric.of(count)) : Numeric.of(sum);
    }

    private void add128(long moreHigh, long moreLow) {
      low += moreLow;
      high += moreHigh + (Long.compareUnsigned(low, moreLow) < 0 ? 1 : 0);
    }
  }

  static final class OfFloats implements Accumulator {
    private final Input input;
    private final boolean average;
    private long count;

    /** Starts at -0, which leaves whatever is added to it as it is. */
    private double finite = -0.0;

    /** The infinities and NaNs, kept apart so that an overflow can be told from them. */
    private double special;

    OfFloats(Input input, boolean average) {
      this.input = input;
      this.average = average;
    }

    @Override
    public void add(Entries entries, int from, int to) {
      WordVector vector = input.words(entries);
      long[] words = vector.words();
      count += input.countWords(entries, from, to);
      double sum = finite;
      for (int i = from; i < to; i++) {
        double value = Double.longBitsToDouble(words[i]);
        if (!Double.isFinite(value)) {
          special += value;
        } else if (!vector.isNull(i)) {
          sum += value;
        }
      }
      finite = sum;
    }

    @Override
    public void merge(Accumulator other) {
      OfFloats that = (OfFloats) other;
      count += that.count;
      finite += that.finite;
      special += that.special;
    }

    @Override
    public @Nullable Object result() {
      if (count == 0) {
        return null;
      }
      if (special != 0) {
        return special;
      }
      if (!Double.isFinite(finite)) {
        throw overflow(input, Type.FLOAT8);
      }
      return average ? finite / count : finite;
    }
  }

  static final class OfNumerics implements Accumulator {
    private final Input input;
    private final boolean average;
    private final NumericSum sum = new NumericSum();

    OfNumerics(Input input, boolean average) {
      this.input = input;
      this.average = average;
    }

    @Override
    public void add(Entries entries, int from, int to) {
      for (int i = from; i < to; i++) {
        if (input.field.get(entries, i) instanceof Numeric value) {
          sum.add(value);
        }
      }
    }

    @Override
    public void merge(Accumulator other) {
      sum.addAll(((OfNumerics) other).sum);
    }

    @Override
    public @Nullable Object result() {
      return average ? sum.average() : sum.total();
    }
  }

  private static BelfryException overflow(Accumulator.Input input, Type type) {
    return new BelfryException(
        SqlState.NUMBER_OUT_OF_RANGE,
        "the sum of column \"%s\" is out of range for type %s"
            .formatted(input.field.column().name(), type));
  }
}
