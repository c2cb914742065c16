package dev.belfry.sql.spi.type;

import static dev.belfry.sql.spi.error.SqlError.quote;

import com.google.common.base.CharMatcher;
import com.google.common.primitives.Longs;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Column;
import dev.belfry.api.Loader;
import dev.belfry.api.Numeric;
import dev.belfry.api.Type;
import dev.belfry.sql.spi.error.SqlError;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A type that the engine has too. Its values have the classes of {@link Type}, and its order is
 * that of an index.
 */
@ProviderType
public abstract class StoredType extends SqlType {
  /** PostgreSQL adds the length of a value's header to a length or precision. */
  static final int MODIFIER_BIAS = 4;

  /** What may surround a value's text. {@link String#trim} would take control characters too. */
  static final CharMatcher SPACES = CharMatcher.anyOf(" \t\n\r\f\u000b");

  private final Type stored;
  private final String spelling;

  StoredType(String name, Type stored, int oid, int arrayOid, String spelling) {
    super(name, stored.javaType(), oid, arrayOid);
    this.stored = stored;
    this.spelling = spelling;
  }

  @Override
  public Column<?> column(String name, int modifier) {
    return Column.of(name, stored);
  }

  @Override
  public final Optional<KeyForm> keyForm() {
    return Optional.of(this::writeKey);
  }

  /** The engine has its own keys for a column of this type. These serve in arrays and rows. */
  private void writeKey(Object value, KeyWriter key) {
    switch (stored) {
      case BOOL -> key.flag((Boolean) value);
      case INT2, INT4, INT8 -> key.integer(((Number) value).longValue());
      case FLOAT8 -> key.float8((Double) value);
      case NUMERIC -> key.numeric((Numeric) value);
      case TEXT -> key.text((String) value);
      case DATE -> key.integer(((LocalDate) value).toEpochDay());
      case TIMESTAMP, TIMESTAMPTZ -> key.integer(Longs.fromByteArray(encode(value)));
      default -> key.bytes(encode(value));
    }
  }

  /** Reads a value's text into a load's next row. The usual spellings make no object. */
  public final void load(
      byte[] utf8, int offset, int length, Loader.Draft row, int position, TextContext context) {
    if (!loadUsual(utf8, offset, offset + length, row, position, context)) {
      row.set(position, parse(utf8, offset, length, context));
    }
  }

  /** False, having done nothing, for any other spelling and for every error. */
  boolean loadUsual(
      byte[] bytes, int start, int end, Loader.Draft row, int position, TextContext context) {
    return false;
  }

  @Override
  public String format(Object value, TextContext context) {
    return value.toString();
  }

  @Override
  public final Optional<Comparator<Object>> order() {
    return Optional.of(this::compare);
  }

  @SuppressWarnings("unchecked") // a type whose class does not compare with itself overrides this
  int compare(Object first, Object second) {
    return ((Comparable<Object>) first).compareTo(second);
  }

  @Override
  public int hash(Object value) {
    return value.hashCode();
  }

  @Override
  public String spelling(int modifier) {
    return spelling;
  }

  final Type stored() {
    return stored;
  }

  /** The numbers of a modifier, of which there may be so many. */
  final int[] numbers(List<String> written, int most) {
    if (written.size() > most || !written.stream().allMatch(one -> one.matches("-?\\d{1,9}"))) {
      throw SqlError.SYNTAX.because("type " + this + " does not take these modifiers");
    }
    return written.stream().mapToInt(Integer::parseInt).toArray();
  }

  final BelfryException outOfRange(String text) {
    return SqlError.NUMBER_OUT_OF_RANGE.because(quote(text) + " is out of range for " + this);
  }

  static boolean isDigit(int c) {
    return c >= '0' && c <= '9';
  }
}
