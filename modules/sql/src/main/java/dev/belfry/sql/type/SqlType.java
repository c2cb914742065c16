package dev.belfry.sql.type;

import dev.belfry.api.Column;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The type of a parameter or a result. Values have the classes of {@link dev.belfry.api.Type}; an
 * interval is an {@link Interval}, an array a {@link java.util.List}, and void the empty string.
 * Later releases may add types. Conversions fail with PostgreSQL's SQLSTATEs. Thread-safe. Text or
 * bytes that are no value of the type fail with a {@link dev.belfry.api.BelfryException}.
 */
public enum SqlType {
  BOOL(16, 1, "boolean"),
  INT2(21, 2, "smallint"),
  INT4(23, 4, "integer"),
  INT8(20, 8, "bigint"),
  NUMERIC(1700, -1, "numeric"),
  FLOAT8(701, 8, "double precision"),
  VARCHAR(1043, -1, "character varying"),
  TEXT(25, -1, "text"),
  BYTEA(17, -1, "bytea"),
  UUID(2950, 16, "uuid"),
  DATE(1082, 4, "date"),
  TIMESTAMP(1114, 8, "timestamp without time zone"),
  TIMESTAMPTZ(1184, 8, "timestamp with time zone"),
  INTERVAL(1186, 16, "interval"),
  VOID(2278, 4, "void"),
  /** A literal or parameter whose type its use will decide. */
  UNKNOWN(705, -2, "unknown"),
  BOOL_ARRAY(1000, BOOL),
  INT2_ARRAY(1005, INT2),
  INT4_ARRAY(1007, INT4),
  INT8_ARRAY(1016, INT8),
  NUMERIC_ARRAY(1231, NUMERIC),
  FLOAT8_ARRAY(1022, FLOAT8),
  VARCHAR_ARRAY(1015, VARCHAR),
  TEXT_ARRAY(1009, TEXT),
  BYTEA_ARRAY(1001, BYTEA),
  UUID_ARRAY(2951, UUID),
  DATE_ARRAY(1182, DATE),
  TIMESTAMP_ARRAY(1115, TIMESTAMP),
  TIMESTAMPTZ_ARRAY(1185, TIMESTAMPTZ),
  INTERVAL_ARRAY(1187, INTERVAL);

  private final int oid;
  private final int size;
  private final String sqlName;
  private final @Nullable SqlType element;

  SqlType(int oid, int size, String sqlName) {
    this.oid = oid;
    this.size = size;
    this.sqlName = sqlName;
    this.element = null;
  }

  SqlType(int oid, SqlType element) {
    this.oid = oid;
    this.size = -1;
    this.sqlName = element.sqlName + "[]";
    this.element = element;
  }

  /** A column's type. */
  public static SqlType of(Column<?> column) {
    return column.isVarchar() ? VARCHAR : valueOf(column.type().name());
  }

  /** PostgreSQL's object id. */
  public int oid() {
    return oid;
  }

  /** The bytes of the binary form; negative if they vary. */
  public int size() {
    return size;
  }

  /** The type of an array's elements; nothing for any other type. */
  public Optional<SqlType> element() {
    return Optional.ofNullable(element);
  }

  /** The type of arrays of this type, if there is one. */
  public Optional<SqlType> array() {
    return Arrays.stream(values()).filter(type -> type.element == this).findAny();
  }

  /** Reads a value's text form. {@code zone} is that of times that name none. */
  public Object parse(String text, ZoneId zone) {
    return element == null
        ? TextValues.parse(this, text, zone)
        : TextArrays.parse(element, text, zone);
  }

  /** Writes a value's text form. {@code zone} is the one to show instants in. */
  public String format(Object value, ZoneId zone) {
    return element == null
        ? TextValues.format(this, value, zone)
        : TextArrays.format(element, value, zone);
  }

  /** Reads a value's text form from UTF-8, which must be valid and hold no zero byte. */
  public Object parse(byte[] utf8, int offset, int length, ZoneId zone) {
    return parse(TextValues.decodeUtf8(utf8, offset, length), zone);
  }

  /** Reads a value's binary form. */
  public Object decode(byte[] bytes, int offset, int length) {
    return BinaryValues.decode(this, bytes, offset, length);
  }

  /** Writes a value's binary form. */
  public byte[] encode(Object value) {
    return BinaryValues.encode(this, value);
  }

  /** The standard name, such as {@code double precision}. */
  @Override
  public String toString() {
    return sqlName;
  }
}
