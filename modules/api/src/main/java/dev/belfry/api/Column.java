package dev.belfry.api;

import dev.belfry.api.Condition.Operator;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A column's definition, and the typed handle by which rows and scans refer to it. A column is
 * found in a table by its name. Immutable: each option returns a new column. A bad name fails with
 * {@link SqlState#INVALID_NAME}, a bad length, precision or scale with
 * {@link SqlState#INVALID_PARAMETER}, and an option that does not suit the type with
 * {@link SqlState#TYPE_MISMATCH}.
 *
 * @param <T> the class of its values
 */
public final class Column<T> {
  private static final int MAX_VARCHAR_LENGTH = 10_485_760;
  private static final int MAX_PRECISION = 1000;
  private static final int MAX_FRACTION_DIGITS = 6;
  private static final int UNLIMITED = 0;

  private enum Fill {
    CONSTANT,
    SEQUENCE,
    IDENTITY,
    ALWAYS_IDENTITY,
    NOW
  }

  private final String name;
  private final Type type;

  private final @Nullable CustomType custom;

  /** A varchar's length, a numeric's precision, or one more than a timestamp's. */
  private final int size;

  private final int scale;
  private final boolean nullable;
  private final Fill fill;
  private final @Nullable T constant;
  private final boolean hidden;

  private Column(
      String name,
      Type type,
      @Nullable CustomType custom,
      int size,
      int scale,
      boolean nullable,
      Fill fill,
      @Nullable T constant,
      boolean hidden) {
    this.hidden = hidden;
    this.name = name;
    this.type = type;
    this.custom = custom;
    this.size = size;
    this.scale = scale;
    this.nullable = nullable;
    this.fill = fill;
    this.constant = constant;
  }

  /** A column whose type is known only at run time, and is not {@link Type#CUSTOM}. */
  public static Column<Object> of(String name, Type type) {
    if (type == Type.CUSTOM) {
      throw new BelfryException(
          SqlState.TYPE_MISMATCH, "column \"%s\" needs a CustomType".formatted(name));
    }
    return plain(name, type, UNLIMITED, 0);
  }

  /** A column of type {@link Type#CUSTOM}. */
  public static Column<CustomValue> custom(String name, CustomType type) {
    return new Column<>(
        Names.check("a column", name),
        Type.CUSTOM,
        type,
        UNLIMITED,
        0,
        true,
        Fill.CONSTANT,
        null,
        false);
  }

  /** A column of type {@link Type#BOOL}. */
  public static Column<Boolean> bool(String name) {
    return plain(name, Type.BOOL, UNLIMITED, 0);
  }

  /** A column of type {@link Type#INT2}. */
  public static Column<Short> int2(String name) {
    return plain(name, Type.INT2, UNLIMITED, 0);
  }

  /** A column of type {@link Type#INT4}. */
  public static Column<Integer> int4(String name) {
    return plain(name, Type.INT4, UNLIMITED, 0);
  }

  /** A column of type {@link Type#INT8}. */
  public static Column<Long> int8(String name) {
    return plain(name, Type.INT8, UNLIMITED, 0);
  }

  /** A column of type {@link Type#FLOAT8}. */
  public static Column<Double> float8(String name) {
    return plain(name, Type.FLOAT8, UNLIMITED, 0);
  }

  /** A column of type {@link Type#NUMERIC} that keeps each value's scale. */
  public static Column<Numeric> numeric(String name) {
    return plain(name, Type.NUMERIC, UNLIMITED, 0);
  }

  /** A numeric column of 1 to 1,000 digits, rounded to {@code scale} places after the point. */
  public static Column<Numeric> numeric(String name, int precision, int scale) {
    checkOption(name, "precision", precision, 1, MAX_PRECISION);
    checkOption(name, "scale", scale, -MAX_PRECISION, MAX_PRECISION);
    return plain(name, Type.NUMERIC, precision, scale);
  }

  /** A column of type {@link Type#TEXT}. */
  public static Column<String> text(String name) {
    return plain(name, Type.TEXT, UNLIMITED, 0);
  }

  /** A text column that SQL clients see as {@code varchar} without a length. */
  public static Column<String> varchar(String name) {
    return plain(name, Type.TEXT, Integer.MAX_VALUE, 0);
  }

  /** A text column of at most {@code maxLength} characters. */
  public static Column<String> varchar(String name, int maxLength) {
    checkOption(name, "length", maxLength, 1, MAX_VARCHAR_LENGTH);
    return plain(name, Type.TEXT, maxLength, 0);
  }

  /** A column of type {@link Type#BYTEA}. */
  public static Column<byte[]> bytea(String name) {
    return plain(name, Type.BYTEA, UNLIMITED, 0);
  }

  /** A column of type {@link Type#UUID}. */
  public static Column<UUID> uuid(String name) {
    return plain(name, Type.UUID, UNLIMITED, 0);
  }

  /** A column of type {@link Type#DATE}. */
  public static Column<LocalDate> date(String name) {
    return plain(name, Type.DATE, UNLIMITED, 0);
  }

  /** A column of type {@link Type#TIMESTAMP}. */
  public static Column<LocalDateTime> timestamp(String name) {
    return plain(name, Type.TIMESTAMP, UNLIMITED, 0);
  }

  /** A column of type {@link Type#TIMESTAMPTZ}. */
  public static Column<Instant> timestamptz(String name) {
    return plain(name, Type.TIMESTAMPTZ, UNLIMITED, 0);
  }

  // Options

  /** Rounds a timestamp's seconds to 0 to 6 places. */
  public Column<T> withFractionDigits(int digits) {
    requireType("round its seconds", Type.TIMESTAMP, Type.TIMESTAMPTZ);
    checkOption(name, "precision", digits, 0, MAX_FRACTION_DIGITS);
    return new Column<>(name, type, custom, digits + 1, scale, nullable, fill, constant, hidden);
  }

  /** Refuses NULL. */
  public Column<T> notNull() {
    return new Column<>(name, type, custom, size, scale, false, fill, constant, hidden);
  }

  /** Gives this value to rows that set none, and to rows older than the column. */
  public Column<T> withDefault(T value) {
    return new Column<>(
        name, type, custom, size, scale, nullable, Fill.CONSTANT, fit(value), hidden);
  }

  /**
   * Gives a date or time column the current time, in UTC and the same throughout a transaction, in
   * rows that set none.
   */
  public Column<T> withDefaultNow() {
    requireType("default to the current time", Type.DATE, Type.TIMESTAMP, Type.TIMESTAMPTZ);
    return new Column<>(name, type, custom, size, scale, nullable, Fill.NOW, null, hidden);
  }

  /**
   * Numbers the rows that set no value from a sequence, like SQL's {@code serial}, and refuses
   * NULL. A committed number is never given out again; a rollback leaves a gap.
   */
  public Column<T> serial() {
    requireType("be numbered from a sequence", Type.INT2, Type.INT4, Type.INT8);
    return new Column<>(name, type, custom, size, scale, false, Fill.SEQUENCE, null, hidden);
  }

  /**
   * Like {@link #serial}, as SQL's identity. With {@code always}, SQL refuses a value for it unless
   * the statement overrides that.
   */
  public Column<T> identity(boolean always) {
    requireType("be numbered from a sequence", Type.INT2, Type.INT4, Type.INT8);
    Fill identity = always ? Fill.ALWAYS_IDENTITY : Fill.IDENTITY;
    return new Column<>(name, type, custom, size, scale, false, identity, null, hidden);
  }

  /** Takes NULL. */
  public Column<T> nullable() {
    return new Column<>(name, type, custom, size, scale, true, fill, constant, hidden);
  }

  /** Gives NULL to rows that set no value. */
  public Column<T> withoutDefault() {
    return new Column<>(name, type, custom, size, scale, nullable, Fill.CONSTANT, null, hidden);
  }

  /** With another name. */
  public Column<T> named(String other) {
    return new Column<>(
        Names.check("a column", other),
        type,
        custom,
        size,
        scale,
        nullable,
        fill,
        constant,
        hidden);
  }

  /** Is stored, indexed and read like any other, but left out of {@link Table#columns}. */
  public Column<T> hidden() {
    return new Column<>(name, type, custom, size, scale, nullable, fill, constant, true);
  }

  // Properties

  /** Whether it is {@linkplain #hidden hidden}. */
  public boolean isHidden() {
    return hidden;
  }

  /** Whether it is an {@linkplain #identity identity}. */
  public boolean isIdentity() {
    return fill == Fill.IDENTITY || fill == Fill.ALWAYS_IDENTITY;
  }

  /** Whether it is an {@linkplain #identity identity} for which SQL takes no value. */
  public boolean isAlwaysIdentity() {
    return fill == Fill.ALWAYS_IDENTITY;
  }

  /** The name, of 1 to 255 bytes. It is case-sensitive. */
  public String name() {
    return name;
  }

  /** The type. */
  public Type type() {
    return type;
  }

  /** The description of a type that is {@link Type#CUSTOM}. */
  public Optional<CustomType> customType() {
    return Optional.ofNullable(custom);
  }

  /** Whether its values can be indexed, compared and grouped, as those of most types can. */
  public boolean isOrdered() {
    return custom == null || custom.isOrdered();
  }

  /** The type as SQL spells it, such as {@code varchar(40)}. */
  public String typeName() {
    if (custom != null) {
      return custom.toString();
    }
    if (fractionDigits().isPresent()) {
      return type + "(" + fractionDigits().getAsInt() + ")";
    }
    if (size == UNLIMITED) {
      return type.toString();
    }
    if (type == Type.NUMERIC) {
      return "numeric(" + size + "," + scale + ")";
    }
    return maxLength().isPresent() ? "varchar(" + size + ")" : "varchar";
  }

  /** Whether this text column was declared as {@code varchar}. */
  public boolean isVarchar() {
    return type == Type.TEXT && size != UNLIMITED;
  }

  /** A varchar's limit in characters, if it has one. */
  public OptionalInt maxLength() {
    return isVarchar() && size <= MAX_VARCHAR_LENGTH ? OptionalInt.of(size) : OptionalInt.empty();
  }

  /** A numeric's limit in digits, if it has one. */
  public OptionalInt precision() {
    return type == Type.NUMERIC && size != UNLIMITED ? OptionalInt.of(size) : OptionalInt.empty();
  }

  /** The places after the point of a numeric that has a precision. */
  public int scale() {
    return scale;
  }

  /** The places to which a timestamp's seconds are rounded, if it was declared with them. */
  public OptionalInt fractionDigits() {
    return size != UNLIMITED && (type == Type.TIMESTAMP || type == Type.TIMESTAMPTZ)
        ? OptionalInt.of(size - 1)
        : OptionalInt.empty();
  }

  /** Whether it takes NULL. */
  public boolean isNullable() {
    return nullable;
  }

  /** The constant default. */
  public Optional<T> defaultValue() {
    return Optional.ofNullable(constant).map(this::fit);
  }

  /** Whether it {@linkplain #withDefaultNow defaults to the current time}. */
  public boolean defaultsToNow() {
    return fill == Fill.NOW;
  }

  /** Whether it is {@linkplain #serial numbered from a sequence}. */
  public boolean isSerial() {
    return fill == Fill.SEQUENCE || isIdentity();
  }

  /**
   * The value as this column would store it: rounded to its scale or to microseconds, or an integer
   * converted to its class. Fails, naming the column, if it has the wrong type or is out of range.
   */
  @SuppressWarnings("unchecked") // the factories pair T with the type's class
  public T fit(Object value) {
    return (T) ColumnValues.fit(this, value);
  }

  // As an index key

  /** Ascending, with NULLs last. */
  public SortKey asc() {
    requireOrder();
    return new SortKey(this, false, false);
  }

  /** Descending, with NULLs first. */
  public SortKey desc() {
    requireOrder();
    return new SortKey(this, true, true);
  }

  // As a scan's condition. No comparison matches NULL.

  /** {@code column = value}. */
  public Condition is(T value) {
    return Condition.of(this, Operator.EQUAL, value);
  }

  /** {@code column IN (values)}. */
  @SafeVarargs
  public final Condition in(T... values) {
    List<T> list = new ArrayList<>(values.length);
    for (T value : values) {
      list.add(value);
    }
    return in(list);
  }

  /** {@code column IN (values)}. */
  public Condition in(Collection<? extends T> values) {
    return Condition.any(this, Operator.EQUAL, values);
  }

  /** {@code column < value}. */
  public Condition below(T value) {
    return Condition.of(this, Operator.BELOW, value);
  }

  /** {@code column <= value}. */
  public Condition atMost(T value) {
    return Condition.of(this, Operator.AT_MOST, value);
  }

  /** {@code column > value}. */
  public Condition above(T value) {
    return Condition.of(this, Operator.ABOVE, value);
  }

  /** {@code column >= value}. */
  public Condition atLeast(T value) {
    return Condition.of(this, Operator.AT_LEAST, value);
  }

  /** Text or bytes that begin with {@code prefix}. */
  public Condition startsWith(T prefix) {
    return Condition.of(this, Operator.STARTS_WITH, prefix);
  }

  /** {@code column IS NULL}. */
  public Condition isNull() {
    return Condition.any(this, Operator.IS_NULL, List.of());
  }

  /** {@code column IS NOT NULL}. */
  public Condition isNotNull() {
    return Condition.any(this, Operator.IS_NOT_NULL, List.of());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Column<?> that
        && name.equals(that.name)
        && type == that.type
        && Objects.equals(custom, that.custom)
        && size == that.size
        && scale == that.scale
        && nullable == that.nullable
        && fill == that.fill
        && hidden == that.hidden
        && Objects.deepEquals(constant, that.constant);
  }

  @Override
  public int hashCode() {
    return name.hashCode() * 31 + type.hashCode();
  }

  @Override
  public String toString() {
    return name + " " + typeName() + (nullable ? "" : " not null");
  }

  private static <T> Column<T> plain(String name, Type type, int size, int scale) {
    return new Column<>(
        Names.check("a column", name), type, null, size, scale, true, Fill.CONSTANT, null, false);
  }

  private static void checkOption(String column, String option, int value, int min, int max) {
    if (value < min || value > max) {
      throw new BelfryException(
          SqlState.INVALID_PARAMETER,
          "the %s of column \"%s\" must be from %d to %d, not %d"
              .formatted(option, column, min, max, value));
    }
  }

  void requireOrder() {
    if (!isOrdered()) {
      throw new BelfryException(
          SqlState.UNKNOWN_OBJECT,
          "column \"%s\" is of type %s, which has no order".formatted(name, custom));
    }
  }

  private void requireType(String purpose, Type... allowed) {
    if (!Arrays.asList(allowed).contains(type)) {
      throw new BelfryException(
          SqlState.TYPE_MISMATCH,
          "column \"%s\" of type %s cannot %s".formatted(name, typeName(), purpose));
    }
  }
}
