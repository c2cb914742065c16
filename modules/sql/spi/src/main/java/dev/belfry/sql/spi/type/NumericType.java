package dev.belfry.sql.spi.type;

import dev.belfry.api.Column;
import dev.belfry.api.Numeric;
import dev.belfry.api.Type;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.regex.Pattern;

/**
 * {@code numeric}. Its modifier has the precision in its high half and the scale in its low one.
 */
final class NumericType extends StoredType {
  private static final Pattern DECIMAL =
      Pattern.compile("[+-]?(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][+-]?\\d++)?");

  /** Parsing a decimal takes quadratic time, so one that cannot be in range is not tried. */
  private static final int MAX_CHARS = Numeric.MAX_INTEGER_DIGITS + Numeric.MAX_SCALE + 16;

  private static final int SCALE_BITS = 11;

  NumericType() {
    super("numeric", Type.NUMERIC, 1700, 1231, "numeric");
  }

  @Override
  public Category category() {
    return Category.NUMBER;
  }

  @Override
  public Object parse(String text, TextContext context) {
    String digits = Numerals.plain(SPACES.trimFrom(text));
    if (!DECIMAL.matcher(digits).matches()) {
      double special = FloatForm.parseSpecial(text, this);
      if (Double.isNaN(special)) {
        return Numeric.NAN;
      }
      return special > 0 ? Numeric.POSITIVE_INFINITY : Numeric.NEGATIVE_INFINITY;
    }
    if (digits.length() > MAX_CHARS) {
      throw outOfRange(text);
    }
    try {
      return Numeric.of(new BigDecimal(digits));
    } catch (NumberFormatException hugeExponent) {
      throw outOfRange(text);
    }
  }

  @Override
  protected Object decode(ByteBuffer in) {
    return BinaryNumerics.decode(in);
  }

  @Override
  public byte[] encode(Object value) {
    return BinaryNumerics.encode((Numeric) value);
  }

  @Override
  public int modifier(List<String> written) {
    int[] numbers = numbers(written, 2);
    return modifierOf(Column.numeric(name(), numbers[0], numbers.length > 1 ? numbers[1] : 0));
  }

  @Override
  public int modifierOf(Column<?> column) {
    int scale = column.scale() & ((1 << SCALE_BITS) - 1);
    return column.precision().isEmpty()
        ? NO_MODIFIER
        : (column.precision().getAsInt() << Short.SIZE | scale) + MODIFIER_BIAS;
  }

  @Override
  public Column<?> column(String name, int modifier) {
    return modifier == NO_MODIFIER
        ? Column.numeric(name)
        : Column.numeric(name, precision(modifier), scale(modifier));
  }

  @Override
  public Object fit(Object value, int modifier) {
    return Fitting.to(column("value", modifier), value);
  }

  @Override
  public String spelling(int modifier) {
    return modifier == NO_MODIFIER
        ? name()
        : name() + "(" + precision(modifier) + "," + scale(modifier) + ")";
  }

  @Override
  public long heapBytes(Object value) {
    return ((Numeric) value).heapBytes();
  }

  @Override
  public long heapBytesOfForm(int length) {
    return OBJECT_BYTES + super.heapBytesOfForm(length);
  }

  private static int precision(int modifier) {
    return (modifier - MODIFIER_BIAS) >> Short.SIZE;
  }

  /** Shifting up and down again keeps its sign. */
  private static int scale(int modifier) {
    return ((modifier - MODIFIER_BIAS) << (Integer.SIZE - SCALE_BITS))
        >> (Integer.SIZE - SCALE_BITS);
  }
}
