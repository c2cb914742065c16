package dev.belfry.sql.spi.type;

import static dev.belfry.sql.spi.type.Types.TEXT;

import dev.belfry.api.BelfryException;
import dev.belfry.api.CustomType;
import dev.belfry.sql.spi.error.SqlError;

/** Stands for the type of a column whose bundle is not installed. Its values are their texts. */
final class AbsentType extends SqlType {
  private final int revision;

  AbsentType(CustomType type) {
    super(type.toString(), String.class, type.oid(), 0);
    this.revision = type.revision();
  }

  @Override
  int revision() {
    return revision;
  }

  @Override
  public Object parse(String text, TextContext context) {
    throw refusal();
  }

  @Override
  public String format(Object value, TextContext context) {
    return (String) value;
  }

  @Override
  String store(Object value, TextContext context) {
    throw refusal();
  }

  @Override
  Object load(String text, TextContext context) {
    return text;
  }

  @Override
  public long heapBytes(Object value) {
    return TEXT.heapBytes(value);
  }

  private BelfryException refusal() {
    return SqlError.UNKNOWN_OBJECT.because(
        "type " + this + " is not installed, so its values can only be read. Start its bundle.");
  }
}
