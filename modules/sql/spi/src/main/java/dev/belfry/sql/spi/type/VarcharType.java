package dev.belfry.sql.spi.type;

import static dev.belfry.sql.spi.type.Types.TEXT;

import dev.belfry.api.Column;
import java.util.List;

/** {@code character varying}: text with a greatest length. */
final class VarcharType extends TextType {
  VarcharType() {
    super("varchar", 1043, 1015, "character varying");
  }

  @Override
  public SqlType base() {
    return TEXT;
  }

  @Override
  public int modifier(List<String> written) {
    return modifierOf(Column.varchar(name(), numbers(written, 1)[0]));
  }

  @Override
  public int modifierOf(Column<?> column) {
    return column.maxLength().isEmpty()
        ? NO_MODIFIER
        : column.maxLength().getAsInt() + MODIFIER_BIAS;
  }

  @Override
  public Column<?> column(String name, int modifier) {
    return modifier == NO_MODIFIER
        ? Column.varchar(name)
        : Column.varchar(name, modifier - MODIFIER_BIAS);
  }

  /** A cast cuts a text that is too long, where storing it would fail. */
  @Override
  public Object fit(Object value, int modifier) {
    String text = (String) value;
    int maxLength = modifier - MODIFIER_BIAS;
    return text.codePointCount(0, text.length()) > maxLength
        ? text.substring(0, text.offsetByCodePoints(0, maxLength))
        : text;
  }

  @Override
  public Object assign(Object value, int modifier) {
    return Fitting.to(column("value", modifier), value);
  }

  @Override
  public String spelling(int modifier) {
    return super.spelling(modifier)
        + (modifier == NO_MODIFIER ? "" : "(" + (modifier - MODIFIER_BIAS) + ")");
  }
}
