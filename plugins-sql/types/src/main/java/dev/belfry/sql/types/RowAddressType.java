package dev.belfry.sql.types;

import static dev.belfry.sql.spi.type.Types.TEXT;

import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.TextContext;
import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code tid}, the type of {@code ctid}. A value is its text, such as {@code (258,1)}. */
final class RowAddressType extends SqlType {
  /** The longest key has fewer digits. */
  private static final Pattern FORM =
      Pattern.compile("\\s*\\(\\s*0*(\\d{1,5000})\\s*,\\s*0*(\\d{1,5})\\s*\\)\\s*");

  RowAddressType() {
    super("tid", String.class, 27, 1010);
  }

  @Override
  public Object parse(String text, TextContext context) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches()) {
      throw invalid(text);
    }
    return "(" + parts.group(1) + "," + parts.group(2) + ")";
  }

  @Override
  public String format(Object value, TextContext context) {
    return (String) value;
  }

  @Override
  public Optional<Comparator<Object>> order() {
    return Optional.of(Comparator.<Object>comparingInt(value -> ((String) value).indexOf(','))
        .thenComparing(value -> (String) value));
  }

  @Override
  public int hash(Object value) {
    return value.hashCode();
  }

  @Override
  public long heapBytes(Object value) {
    return TEXT.heapBytes(value);
  }
}
