package dev.belfry.sql.session;

import dev.belfry.sql.catalog.Catalog;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.StoredType;
import dev.belfry.sql.spi.type.TextContext;
import java.nio.ByteBuffer;

/**
 * Stands for an extension's type in what a prepared statement tells of itself, which outlives any
 * one version of that extension. A parameter is therefore kept in its form until the statement
 * runs.
 */
final class DetachedType extends SqlType {
  /** A parameter's text or binary form. */
  interface Form {
    Object readAs(SqlType type, TextContext context);
  }

  private final String spelling;
  private final int size;
  private final long heapBytesPerKibibyte;

  private DetachedType(SqlType type) {
    super(type.name(), Form.class, type.oid(), 0);
    this.spelling = type.toString();
    this.size = type.size();
    this.heapBytesPerKibibyte = type.heapBytesOfForm(1024);
  }

  /** For a type of the database, which is looked up when a statement is prepared. */
  DetachedType(int oid) {
    super(Integer.toString(oid), Form.class, oid, 0);
    this.spelling = name();
    this.size = -1;
    this.heapBytesPerKibibyte = 0;
  }

  /** The type itself, if it is the core's. */
  static SqlType of(SqlType type) {
    return isCore(type) && !type.namesObjects() ? type : new DetachedType(type);
  }

  /** A value as a parameter of {@link #of} this type. */
  static Object detach(Object value, SqlType type, TextContext context) {
    return isCore(type) ? value : of(type).parse(type.format(value, context), context);
  }

  static boolean isCore(SqlType type) {
    return type instanceof StoredType || Catalog.CORE.type(type.oid()).orElse(null) == type;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public Object parse(String text, TextContext context) {
    return (Form) (type, running) -> type.parse(text, running);
  }

  @Override
  protected Object decode(ByteBuffer in) {
    byte[] bytes = new byte[in.remaining()];
    in.get(bytes);
    return (Form) (type, running) -> type.decode(bytes, 0, bytes.length);
  }

  @Override
  public String format(Object value, TextContext context) {
    throw new IllegalStateException("a value is printed by the type of its result's column");
  }

  @Override
  public long heapBytesOfForm(int length) {
    return super.heapBytesOfForm(length) + heapBytesPerKibibyte * length / 1024;
  }

  @Override
  public String spelling(int modifier) {
    return spelling;
  }
}
