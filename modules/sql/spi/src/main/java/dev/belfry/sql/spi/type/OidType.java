package dev.belfry.sql.spi.type;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static dev.belfry.sql.spi.type.Types.INT8;

import com.google.common.primitives.Ints;
import dev.belfry.sql.spi.error.SqlError;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@code oid}, an unsigned 32-bit number, and its aliases whose text is an object's name. */
final class OidType extends SqlType {
  private static final long MAX = 0xFFFF_FFFFL;

  private final ObjectNames.@Nullable Kind named;

  OidType(String name, int oid, int arrayOid, ObjectNames.@Nullable Kind named) {
    super(name, Long.class, oid, arrayOid);
    this.named = named;
  }

  @Override
  public Category category() {
    return Category.NUMBER;
  }

  @Override
  public boolean isPreferred() {
    return named == null;
  }

  @Override
  public SqlType base() {
    return Types.OID;
  }

  @Override
  public int size() {
    return Integer.BYTES;
  }

  @Override
  public boolean namesObjects() {
    return named != null;
  }

  @Override
  public Object parse(String text, TextContext context) {
    if (named != null && (text.isEmpty() || !text.chars().allMatch(StoredType::isDigit))) {
      return text.equals("-") ? 0L : context.names().oidOf(named, text);
    }
    long value = (Long) INT8.parse(text, context);
    if (value < Integer.MIN_VALUE || value > MAX) {
      throw SqlError.NUMBER_OUT_OF_RANGE.because(quote(text) + " is out of range for oid");
    }
    return value & MAX;
  }

  @Override
  public String format(Object value, TextContext context) {
    long oid = (Long) value;
    if (named == null) {
      return Long.toString(oid);
    }
    return oid == 0 ? "-" : context.names().nameOf(named, oid).orElse(Long.toString(oid));
  }

  @Override
  protected Object decode(ByteBuffer in) {
    return Integer.toUnsignedLong(in.getInt());
  }

  @Override
  public byte[] encode(Object value) {
    return Ints.toByteArray(((Long) value).intValue());
  }

  @Override
  public Optional<Comparator<Object>> order() {
    return INT8.order();
  }

  @Override
  public int hash(Object value) {
    return value.hashCode();
  }

  @Override
  public Optional<KeyForm> keyForm() {
    return INT8.keyForm();
  }
}
