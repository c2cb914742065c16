package dev.belfry.sql.pgcatalog;

import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import dev.belfry.sql.spi.type.KeyForm;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.TextContext;
import java.util.Comparator;
import java.util.Optional;

/** A type of the catalog's columns whose values are nothing but their texts. */
final class SpelledType extends SqlType {
  private final java.util.regex.Pattern form;

  SpelledType(String name, int oid, int arrayOid, String form) {
    super(name, String.class, oid, arrayOid);
    this.form = java.util.regex.Pattern.compile(form);
  }

  @Override
  public Object parse(String text, TextContext context) {
    if (!form.matcher(text).matches()) {
      throw invalid(text);
    }
    return text;
  }

  @Override
  public String format(Object value, TextContext context) {
    return (String) value;
  }

  /** Only a transaction's number has a binary form that clients read. */
  @Override
  public byte[] encode(Object value) {
    return switch (name()) {
      case "xid" -> Ints.toByteArray((int) Long.parseLong((String) value));
      case "xid8" -> Longs.toByteArray(Long.parseLong((String) value));
      default -> super.encode(value);
    };
  }

  @Override
  public Optional<Comparator<Object>> order() {
    return Optional.of(Comparator.comparing(
        value -> (String) value,
        Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder())));
  }

  @Override
  public Optional<KeyForm> keyForm() {
    return Optional.of((value, key) -> {
      key.integer(((String) value).length());
      key.text((String) value);
    });
  }

  @Override
  public int hash(Object value) {
    return value.hashCode();
  }

  @Override
  public long heapBytes(Object value) {
    return heapBytesOfForm(((String) value).length());
  }
}
