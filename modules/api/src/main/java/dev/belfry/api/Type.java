package dev.belfry.api;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Locale;

/**
 * A column's type. Values sort as in PostgreSQL under collation C. Immutable, and no method fails.
 * Later releases may add types, so give a {@code switch} a default.
 */
public enum Type {
  /** False sorts before true. */
  BOOL(Boolean.class),
  /** A 16-bit integer. */
  INT2(Short.class),
  /** A 32-bit integer. */
  INT4(Integer.class),
  /** A 64-bit integer. */
  INT8(Long.class),
  /** A double. NaN equals itself and sorts last; -0 equals 0. */
  FLOAT8(Double.class),
  /** An exact decimal. */
  NUMERIC(Numeric.class),
  /** Unicode text, which sorts by code point. */
  TEXT(String.class),
  /** Bytes, which sort unsigned. */
  BYTEA(byte[].class),
  /** A UUID, which sorts as 16 unsigned bytes. */
  UUID(java.util.UUID.class),
  /** A day from 4714 BC to 5874897. {@link LocalDate#MIN} and {@code MAX} are the infinities. */
  DATE(LocalDate.class),
  /**
   * A local time from 4714 BC to 294276, rounded to the microsecond. {@link LocalDateTime#MIN} and
   * {@code MAX} are the infinities.
   */
  TIMESTAMP(LocalDateTime.class),
  /** An instant, with the range and precision of {@link #TIMESTAMP} and its own MIN and MAX. */
  TIMESTAMPTZ(Instant.class),
  /** A type that a bundle or a database adds, which {@link Column#customType} describes. */
  CUSTOM(CustomValue.class);

  private final Class<?> javaType;

  Type(Class<?> javaType) {
    this.javaType = javaType;
  }

  /** The class of this type's values. */
  public Class<?> javaType() {
    return javaType;
  }

  /** Whether this is {@link #INT2}, {@link #INT4} or {@link #INT8}. */
  public boolean isInteger() {
    return this == INT8 || this == INT4 || this == INT2;
  }

  /** PostgreSQL's name for the type, such as {@code int8}. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
