package dev.belfry.sql.spi.type;

import com.google.common.primitives.Ints;
import dev.belfry.api.Loader;
import dev.belfry.api.Type;
import java.nio.ByteBuffer;
import java.time.LocalDate;

/** {@code date}. Its binary form counts days from the year 2000. */
final class DateType extends StoredType {
  static final long EPOCH_DAY = LocalDate.of(2000, 1, 1).toEpochDay();

  DateType() {
    super("date", Type.DATE, 1082, 1182, "date");
  }

  @Override
  public Category category() {
    return Category.TIME;
  }

  @Override
  public int size() {
    return Integer.BYTES;
  }

  @Override
  public Object parse(String text, TextContext context) {
    return TimeParser.parse(this, text, context);
  }

  @Override
  boolean loadUsual(
      byte[] bytes, int start, int end, Loader.Draft row, int position, TextContext context) {
    long day = UsualTimes.epochDay(bytes, start, end);
    if (day != UsualTimes.UNUSUAL) {
      row.set(position, LocalDate.ofEpochDay(day));
    }
    return day != UsualTimes.UNUSUAL;
  }

  @Override
  public String format(Object value, TextContext context) {
    return TimePrinter.date((LocalDate) value, context.style());
  }

  @Override
  protected Object decode(ByteBuffer in) {
    int days = in.getInt();
    return days == Integer.MAX_VALUE || days == Integer.MIN_VALUE
        ? Times.infinity(this, days)
        : Times.checked(LocalDate.ofEpochDay(EPOCH_DAY + days));
  }

  @Override
  public byte[] encode(Object value) {
    int sign = Times.infinitySign(value);
    int infinity = sign > 0 ? Integer.MAX_VALUE : Integer.MIN_VALUE;
    return Ints.toByteArray(
        sign != 0 ? infinity : (int) (((LocalDate) value).toEpochDay() - EPOCH_DAY));
  }
}
