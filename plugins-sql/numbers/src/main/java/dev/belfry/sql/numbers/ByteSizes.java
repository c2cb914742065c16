package dev.belfry.sql.numbers;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;
import static dev.belfry.sql.spi.error.SqlError.quote;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.belfry.api.Numeric;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.Types;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sizes in bytes, as people write them. */
@SqlTraits(volatility = IMMUTABLE, quick = true)
final class ByteSizes {
  private static final ImmutableList<String> UNITS =
      ImmutableList.of("bytes", "kB", "MB", "GB", "TB", "PB");
  private static final BigDecimal STEP = BigDecimal.valueOf(1024);

  /** A size is shown in the next unit once it would be ten of those. */
  private static final BigDecimal NEXT_UNIT_FROM = BigDecimal.valueOf(10 * 1024);

  private static final Pattern SIZE = Pattern.compile(
      "(?i)\\s*+([+-]?(?:\\d++\\.?\\d*+|\\.\\d++)(?:e[+-]?\\d++)?)\\s*+(?:bytes|([kmgtp])?b)?\\s*+");

  private ByteSizes() {}

  @SqlFunction
  static String pgSizePretty(long bytes) {
    return pgSizePretty(Numeric.of(bytes));
  }

  @SqlFunction
  static String pgSizePretty(Numeric bytes) {
    if (!bytes.isFinite()) {
      return bytes + " " + Iterables.getLast(UNITS);
    }
    BigDecimal shown = bytes.toBigDecimal();
    int unit = 0;
    while (unit + 1 < UNITS.size() && shown.abs().compareTo(NEXT_UNIT_FROM) >= 0) {
      shown = bytes.toBigDecimal().divide(STEP.pow(++unit), 0, RoundingMode.HALF_UP);
    }
    return shown.toPlainString() + " " + UNITS.get(unit);
  }

  @SqlFunction
  static long pgSizeBytes(String size, CallContext context) {
    Matcher parts = SIZE.matcher(size);
    if (!parts.matches()) {
      throw SqlError.BAD_PARAMETER.because(quote(size) + " is not a size, such as 10 MB");
    }
    int unit = parts.group(2) == null ? 0 : "kmgtp".indexOf(Ascii.toLowerCase(parts.group(2))) + 1;
    return NumberCasts.toInt8(NumericArithmetic.times(
        (Numeric) Types.NUMERIC.parse(parts.group(1), context), Numeric.of(STEP.pow(unit))));
  }
}
