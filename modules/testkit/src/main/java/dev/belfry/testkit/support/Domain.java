package dev.belfry.testkit.support;

import dev.belfry.api.Numeric;
import dev.belfry.api.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.NullUnmarked;

/**
 * Awkward values of one type, written out in order, so that the tests' oracle compares ranks and
 * knows nothing of encodings. Some are operands only, which no column of the type can hold (K5).
 */
@NullUnmarked
public final class Domain {
  public record Value(int rank, Object object) {}

  private final List<Value> storable = new ArrayList<>();
  private final List<Value> operands = new ArrayList<>();
  private int rank;

  public static Domain of(Type type) {
    Domain d = new Domain();
    LocalDateTime noon = LocalDateTime.of(2020, 2, 28, 12, 0);
    Instant epoch = Instant.EPOCH;
    return switch (type) {
      case CUSTOM -> throw new IllegalArgumentException("only a bundle can make custom values");
      case BOOL -> d.values(false, true);
      case INT2 ->
        d.operand(-65_535L)
            .values(Short.MIN_VALUE, (short) -1)
            .operand(-0.5)
            .values((short) 0, (short) 1)
            .alias(number("1.0"))
            .operand(new BigDecimal("1.5"))
            .values((short) 2, (short) 255, (short) 256, Short.MAX_VALUE)
            .operand(65_537)
            .operand(Double.NaN);
      case INT4 -> d.values(IntStream.range(-20, 280).boxed().toArray());
      case INT8 ->
        d.operand(Numeric.NEGATIVE_INFINITY)
            .operand(number("-1e30"))
            .values(Long.MIN_VALUE, -257L, -256L, -1L, 0L)
            .alias(0)
            .values(255L, 1L << 53)
            .alias(0x1p53)
            .values((1L << 53) + 1, Long.MAX_VALUE - 1, Long.MAX_VALUE)
            .operand(BigInteger.ONE.shiftLeft(63));
      case FLOAT8 ->
        d.values(Double.NEGATIVE_INFINITY)
            .operand(number("-1e400"))
            .values(-1.5, -Double.MIN_VALUE)
            .equal(0.0, -0.0)
            .operand(number("1e-400"))
            .values(Double.MIN_VALUE, 0.25)
            .alias(number("0.25"))
            .values(2.0)
            .alias(2)
            .values(Double.POSITIVE_INFINITY, Double.NaN);
      case NUMERIC ->
        d.values(
                Numeric.NEGATIVE_INFINITY,
                number("-100"),
                number("-1.01"),
                number("-1"),
                number("-0.5"))
            .equal(number("0"), number("0.00"))
            .values(number("0.001"))
            .equal(number("1.5"), number("1.50"))
            .alias(1.5)
            .values(number("10"))
            .alias(10L)
            .values(number("1e40"), Numeric.POSITIVE_INFINITY, Numeric.NAN);
      case TEXT ->
        d.values(
            "",
            "\0",
            "\1",
            "a",
            "a\0",
            "a\0b",
            "a\2",
            "ab",
            "abc",
            "ac",
            "b",
            "b".repeat(60),
            "é",
            "\uFFFD",
            "😀");
      case BYTEA ->
        d.values(Stream.of("", "00", "0000", "0001", "01", "02", "fe", "feff", "ff", "ff00", "ffff")
            .map(HexFormat.of()::parseHex)
            .toArray());
      case UUID ->
        d.values(
            new UUID(0, 0),
            new UUID(0, 1),
            new UUID(0, -1),
            new UUID(1, 0),
            new UUID(-1, -2),
            new UUID(-1, -1));
      case DATE ->
        d.values(LocalDate.MIN)
            .operand(LocalDate.MIN.plusDays(1))
            .values(LocalDate.of(-44, 3, 15), noon.toLocalDate())
            .alias(noon.withHour(0))
            .operand(noon)
            .values(LocalDate.of(2020, 2, 29))
            .operand(LocalDate.MAX.minusDays(1))
            .values(LocalDate.MAX)
            .alias(LocalDateTime.MAX);
      case TIMESTAMP ->
        d.values(LocalDateTime.MIN)
            .alias(LocalDate.MIN)
            .values(noon.withHour(0))
            .alias(noon.toLocalDate())
            .values(noon)
            .operand(noon.plusNanos(1))
            .values(noon.plusNanos(1000))
            .operand(noon.withYear(400_000))
            .values(LocalDateTime.MAX);
      case TIMESTAMPTZ ->
        d.values(Instant.MIN)
            .operand(Instant.MIN.plusSeconds(1))
            .values(epoch.minusNanos(1000))
            .operand(epoch.minusNanos(1))
            .values(epoch, epoch.plusSeconds(1), Instant.MAX);
    };
  }

  public Value storable(Random random) {
    return storable.get(random.nextInt(storable.size()));
  }

  public Value operand(Random random) {
    return operands.get(random.nextInt(operands.size()));
  }

  private Domain values(Object... ascending) {
    for (Object value : ascending) {
      equal(value);
    }
    return this;
  }

  private Domain equal(Object... spellings) {
    rank++;
    for (Object spelling : spellings) {
      storable.add(new Value(rank, spelling));
      alias(spelling);
    }
    return this;
  }

  /** An operand of another class that equals the last value. */
  private Domain alias(Object operand) {
    operands.add(new Value(rank, operand));
    return this;
  }

  private Domain operand(Object between) {
    rank++;
    return alias(between);
  }

  private static Numeric number(String text) {
    return Numeric.of(new BigDecimal(text));
  }
}
