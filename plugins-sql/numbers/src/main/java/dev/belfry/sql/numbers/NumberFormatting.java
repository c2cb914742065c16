package dev.belfry.sql.numbers;

import static dev.belfry.sql.spi.Volatility.STABLE;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.primitives.Ints;
import dev.belfry.api.Numeric;
import dev.belfry.sql.numbers.NumberTemplate.Symbol;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.Types;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes and reads numbers by a template, with the signs and separators of locale C. */
@SqlTraits(volatility = STABLE, quick = true)
final class NumberFormatting {
  private static final int REAL_DIGITS = 6;
  private static final int DOUBLE_DIGITS = 15;

  private NumberFormatting() {}

  @SqlFunction
  static String toChar(int value, String template) {
    return toChar(Numeric.of(value), template);
  }

  @SqlFunction
  static String toChar(long value, String template) {
    return toChar(Numeric.of(value), template);
  }

  @SqlFunction
  static String toChar(float value, String template) {
    return ofFloat(value, REAL_DIGITS, template);
  }

  @SqlFunction
  static String toChar(double value, String template) {
    return ofFloat(value, DOUBLE_DIGITS, template);
  }

  @SqlFunction
  static String toChar(Numeric value, String template) {
    return write(value, new NumberTemplate(template), Integer.MAX_VALUE, RoundingMode.HALF_UP);
  }

  @SqlFunction
  static @Nullable Numeric toNumber(String text, String template, CallContext context) {
    NumberTemplate parsed = new NumberTemplate(template);
    if (template.isEmpty()) {
      return null;
    }
    if (parsed.has(Symbol.EXPONENT)) {
      throw SqlError.NOT_SUPPORTED.because("to_number does not take EEEE");
    }
    if (parsed.has(Symbol.ROMAN)) {
      return Numeric.of(RomanNumerals.read(text));
    }
    Numeric read = (Numeric) Types.NUMERIC.parse(new NumberReader(parsed, text).read(), context);
    Numeric fitted = (Numeric) Types.NUMERIC.fit(
        read,
        Types.NUMERIC.modifier(List.of(
            Integer.toString(
                Math.max(1, parsed.whole + parsed.shift + read.toBigDecimal().scale())),
            Integer.toString(read.toBigDecimal().scale()))));
    return parsed.shift == 0
        ? fitted
        : NumericArithmetic.times(
            fitted, NumericPowers.power(Numeric.of(10), Numeric.of(-parsed.shift)));
  }

  private static String ofFloat(double value, int significant, String template) {
    NumberTemplate parsed = new NumberTemplate(template);
    // The digits after a V are those of a product of floats, with its rounding.
    double product = value * Math.pow(10, parsed.shift);
    double shifted = significant == REAL_DIGITS ? (float) product : product;
    return write(
        Double.isFinite(shifted)
            ? Numeric.of(new BigDecimal(shifted).movePointLeft(parsed.shift))
            : NumberCasts.toNumeric(shifted),
        parsed,
        significant,
        RoundingMode.HALF_EVEN);
  }

  private static String write(
      Numeric value, NumberTemplate template, int significant, RoundingMode rounding) {
    if (template.has(Symbol.ROMAN)) {
      return roman(
          value.isFinite() ? value.toBigDecimal().setScale(0, rounding).doubleValue() : 0,
          template);
    }
    if (template.has(Symbol.EXPONENT)) {
      return scientific(value, template, rounding);
    }
    if (!value.isFinite()) {
      int room = significant - NumericArithmetic.abs(value).toString().length();
      return new NumberWriter(
              template, value.toString(), Ints.constrainToRange(room, 0, template.fraction))
          .write();
    }
    BigDecimal shifted = value.toBigDecimal().movePointRight(template.shift);
    int fraction = Ints.constrainToRange(
        significant - shifted.abs().setScale(0, rounding).precision(), 0, template.fraction);
    BigDecimal rounded = shifted.setScale(fraction, rounding);
    // Unlike a numeric, a float keeps its sign when it is rounded to zero.
    boolean negativeZero =
        rounding == RoundingMode.HALF_EVEN && rounded.signum() == 0 && shifted.signum() < 0;
    return new NumberWriter(template, (negativeZero ? "-" : "") + rounded.toPlainString(), fraction)
        .write();
  }

  private static String roman(double whole, NumberTemplate template) {
    String numeral = Strings.padStart(
        RomanNumerals.write(whole), template.has(Symbol.TRIM) ? 0 : RomanNumerals.WIDTH, ' ');
    return template.items.stream()
        .map(item -> item.symbol() == Symbol.LITERAL
            ? item.text()
            : item.symbol() != Symbol.ROMAN
                ? ""
                : item.isLowerCase() ? Ascii.toLowerCase(numeral) : numeral)
        .collect(Collectors.joining());
  }

  private static String scientific(Numeric value, NumberTemplate template, RoundingMode rounding) {
    if (!value.isFinite()) {
      return " " + "#".repeat(template.whole) + "."
          + "#".repeat(template.fraction + "e+00".length());
    }
    BigDecimal number = value.toBigDecimal();
    number = rounding == RoundingMode.HALF_EVEN
        ? number.round(new MathContext(template.fraction + 1, rounding))
        : number;
    int exponent = number.signum() == 0 ? 0 : Decimals.magnitude(number);
    return (number.signum() < 0 ? "" : " ")
        + number
            .scaleByPowerOfTen(-exponent)
            .setScale(template.fraction, rounding)
            .toPlainString()
        + String.format(Locale.ROOT, "e%+03d", exponent);
  }
}
