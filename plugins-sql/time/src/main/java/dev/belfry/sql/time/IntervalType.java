package dev.belfry.sql.time;

import com.google.common.base.Ascii;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.KeyForm;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.TextContext;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** {@code interval}. Values are ordered as if a month had 30 days and a day 24 hours. */
final class IntervalType extends SqlType {
  static final IntervalType INTERVAL = new IntervalType();

  private static final Comparator<Interval> ORDER =
      Comparator.comparingLong(Interval::wholeDays).thenComparingLong(Interval::microsOfLastDay);

  private IntervalType() {
    super("interval", Interval.class, 1186, 1187);
  }

  @Override
  public Category category() {
    return Category.TIMESPAN;
  }

  @Override
  public boolean isPreferred() {
    return true;
  }

  @Override
  public int size() {
    return Long.BYTES + 2 * Integer.BYTES;
  }

  @Override
  public Object parse(String text, TextContext context) {
    return parse(text, NO_MODIFIER, context);
  }

  @Override
  public Object parse(String text, int modifier, TextContext context) {
    return IntervalParser.parse(text, modifier, context.style());
  }

  @Override
  public String format(Object value, TextContext context) {
    return IntervalPrinter.format((Interval) value, context.style().intervals());
  }

  @Override
  protected Object decode(ByteBuffer in) {
    long micros = in.getLong();
    int days = in.getInt();
    return new Interval(in.getInt(), days, micros);
  }

  @Override
  public byte[] encode(Object value) {
    Interval span = (Interval) value;
    return ByteBuffer.allocate(size())
        .putLong(span.micros())
        .putInt(span.days())
        .putInt(span.months())
        .array();
  }

  @Override
  public Optional<Comparator<Object>> order() {
    return Optional.of((first, second) -> ORDER.compare((Interval) first, (Interval) second));
  }

  @Override
  public int hash(Object value) {
    Interval span = (Interval) value;
    return Long.hashCode(span.wholeDays() * Interval.MICROS_PER_DAY + span.microsOfLastDay());
  }

  @Override
  public Optional<KeyForm> keyForm() {
    return Optional.of((value, key) -> {
      key.integer(((Interval) value).wholeDays());
      key.integer(((Interval) value).microsOfLastDay());
    });
  }

  /** Fields, digits, or both. */
  @Override
  public int modifier(List<String> written) {
    String last = written.get(written.size() - 1);
    boolean hasDigits = last.matches("\\d{1,4}");
    int words = written.size() - (hasDigits ? 1 : 0);
    if (words > 1) {
      throw SqlError.SYNTAX.because("type interval does not take these modifiers");
    }
    IntervalFields fields = words == 0 ? IntervalFields.ALL : IntervalFields.named(written.get(0));
    return fields.modifier(hasDigits ? Integer.parseInt(last) : IntervalFields.ANY_DIGITS);
  }

  @Override
  public Object fit(Object value, int modifier) {
    Interval span = (Interval) value;
    return span.infinitySign() != 0 ? span : IntervalFields.fit(span, modifier);
  }

  @Override
  public String spelling(int modifier) {
    IntervalFields fields = IntervalFields.of(modifier);
    int digits = modifier & IntervalFields.ANY_DIGITS;
    return name()
        + (fields == IntervalFields.ALL
            ? ""
            : " " + Ascii.toLowerCase(fields.name()).replace('_', ' '))
        + (digits == IntervalFields.ANY_DIGITS ? "" : "(" + digits + ")");
  }
}
