package dev.belfry.sql.spi.type;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static java.time.ZoneOffset.UTC;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Column;
import dev.belfry.api.CustomType;
import dev.belfry.api.CustomValue;
import dev.belfry.api.SqlState;
import dev.belfry.api.Type;
import dev.belfry.sql.spi.error.SqlError;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * A type, which reads, prints and orders its own values. Immutable, and compared by identity. No
 * method is given a NULL. A text or binary form that is no value fails with a
 * {@link BelfryException}. {@link Types} has those that need no extension.
 *
 * <p>A column can have any type. The engine stores a value as the text that {@link #format} gives
 * outside any session, so {@link #parse} must read that back unchanged, in every later version too.
 */
@ConsumerType
public abstract class SqlType {
  /** The modifier of a type without a length or precision. */
  public static final int NO_MODIFIER = -1;

  /** What a small object takes, with the reference to it. */
  protected static final int OBJECT_BYTES = 40;

  /** An object id that comes from a name has this bit, so it is far from PostgreSQL's own. */
  private static final int DERIVED_OID = 1 << 30;

  private static final TextContext STORED_TEXT = TextContext.in(UTC);
  private static final byte[] NO_KEY = {};

  /** A family of types, among which overloads and mixed values are resolved. It may grow. */
  public enum Category {
    ARRAY,
    BOOLEAN,
    COMPOSITE,
    ENUM,
    NUMBER,
    PSEUDO,
    STRING,
    TIME,
    TIMESPAN,
    OTHER
  }

  private final String name;
  private final Class<?> valueClass;
  private final int oid;
  private final @Nullable SqlType array;

  /** A type whose object ids follow from its name, and so stay the same in every version. */
  protected SqlType(String name, Class<?> valueClass) {
    this(name, valueClass, oidOf(name), oidOf("_" + name));
  }

  /** A type that clients know by PostgreSQL's object ids. With 0 for its array's, it has none. */
  protected SqlType(String name, Class<?> valueClass, int oid, int arrayOid) {
    this.name = name;
    this.valueClass = valueClass;
    this.oid = oid;
    this.array = arrayOid == 0 ? null : new ArrayType(this, arrayOid);
  }

  // What it is

  /** Its name in the catalog, such as {@code float8}, or {@code _float8} for the array. */
  public final String name() {
    return name;
  }

  /** The class of its values. They are never changed. */
  public final Class<?> valueClass() {
    return valueClass;
  }

  /** The number by which clients know it. */
  public final int oid() {
    return oid;
  }

  /** The type of arrays of it, whose values are lists. */
  public final Optional<SqlType> array() {
    return Optional.ofNullable(array);
  }

  /** For an array, the type of its elements. */
  public final Optional<SqlType> element() {
    return this instanceof ArrayType of ? Optional.of(of.element) : Optional.empty();
  }

  /** Its family. */
  public Category category() {
    return Category.OTHER;
  }

  /** Whether it wins among its family where several overloads fit. */
  public boolean isPreferred() {
    return false;
  }

  /** The type whose values and routines it shares, as varchar does those of text. */
  public SqlType base() {
    return this;
  }

  /** The bytes of its binary form; negative if they vary. */
  public int size() {
    return -1;
  }

  // Forms

  /** Reads a value's text. */
  public abstract Object parse(String text, TextContext context);

  /**
   * Reads a literal whose type has a modifier. The value is {@linkplain #fit fitted} afterwards.
   */
  public Object parse(String text, int modifier, TextContext context) {
    return parse(text, context);
  }

  /** Reads a value's text from UTF-8, which must be valid and hold no zero byte. */
  public final Object parse(byte[] utf8, int offset, int length, TextContext context) {
    return parse(TextType.decodeUtf8(utf8, offset, length), context);
  }

  /** Writes a text that reads as the same value. */
  public abstract String format(Object value, TextContext context);

  /** Reads a value's binary form. */
  public final Object decode(byte[] bytes, int offset, int length) {
    ByteBuffer in = ByteBuffer.wrap(bytes, offset, length);
    try {
      Object value = decode(in);
      if (in.hasRemaining()) {
        throw malformed();
      }
      return value;
    } catch (BufferUnderflowException tooShort) {
      throw malformed();
    }
  }

  /** Reads a binary form, which is all that remains of {@code in}. */
  protected Object decode(ByteBuffer in) {
    throw noBinaryForm();
  }

  /** Writes a value's binary form. */
  public byte[] encode(Object value) {
    throw noBinaryForm();
  }

  /** Whether its text names objects of the database, and so is read anew at each run. */
  public boolean namesObjects() {
    return false;
  }

  // Order

  /** The order of its values. Without one they cannot be compared, sorted or grouped. */
  public Optional<Comparator<Object>> order() {
    return Optional.empty();
  }

  /** The order of its values. Fails if there is none. */
  public final Comparator<Object> requireOrder() {
    return order()
        .orElseThrow(() ->
            SqlError.UNKNOWN_FUNCTION.because("values of type " + this + " cannot be compared"));
  }

  /**
   * A number that values have in common if their order takes them for equal. Without one that tells
   * most values apart, joins and groupings on the type are slow.
   */
  public int hash(Object value) {
    return 0;
  }

  /** What lets the engine index and compare its values. Without it, only SQL compares them. */
  public Optional<KeyForm> keyForm() {
    return Optional.empty();
  }

  // Modifiers

  /** Checks what follows the name, as in {@code numeric(8, 2)}, and packs it into one number. */
  public int modifier(List<String> written) {
    throw SqlError.SYNTAX.because("type " + this + " takes no modifier");
  }

  /** A value as a cast to the type with this modifier leaves it. */
  public Object fit(Object value, int modifier) {
    return value;
  }

  /** A value as storing it under this modifier leaves it. That may fail where a cast would cut. */
  public Object assign(Object value, int modifier) {
    return fit(value, modifier);
  }

  /** The type as a statement spells it, such as {@code numeric(8,2)}. */
  public String spelling(int modifier) {
    return name;
  }

  // In the engine

  /** A column of this type. */
  public Column<?> column(String name, int modifier) {
    return Column.custom(name, describe(modifier));
  }

  /** The modifier of a column of this type. */
  public int modifierOf(Column<?> column) {
    return column.customType().map(CustomType::modifier).orElse(NO_MODIFIER);
  }

  /** What its text is in JSON, as in a feed's events. */
  public CustomType.Notation notation() {
    return category() == Category.NUMBER ? CustomType.Notation.NUMBER : CustomType.Notation.STRING;
  }

  /** The value that the engine has given for a column of this type. */
  public final @Nullable Object fromEngine(@Nullable Object stored) {
    if (!(stored instanceof CustomValue custom)) {
      return stored;
    }
    if (custom.type().revision() != revision()) {
      throw alteredMeanwhile();
    }
    return load(custom.toString(), STORED_TEXT);
  }

  /** A value as the engine compares it with a column of this type: as an operand, or as a key. */
  public final @Nullable Object toEngine(@Nullable Object value, Column<?> column) {
    if (value == null || column.type() != Type.CUSTOM) {
      return value;
    }
    CustomType type = column.customType().orElseThrow();
    return CustomValue.of(
        type, type.isOrdered() ? keyOf(value) : NO_KEY, store(value, STORED_TEXT));
  }

  /** The same for a value to store, which is first {@linkplain #assign fitted} to the column. */
  public final @Nullable Object toStored(@Nullable Object value, Column<?> column) {
    if (value == null || column.type() != Type.CUSTOM) {
      return value;
    }
    int modifier = modifierOf(column);
    return toEngine(modifier == NO_MODIFIER ? value : assign(value, modifier), column);
  }

  /** What the engine is told of a column of this type. */
  CustomType describe(int modifier) {
    CustomType type = CustomType.of(oid, spelling(modifier), modifier, notation());
    return (keyForm().isPresent() ? type.ordered() : type).definedBy(definingObject(), revision());
  }

  /** The OID of the object of a database that defines it; 0 if a bundle does. */
  public long definingObject() {
    return 0;
  }

  /** See {@link CustomType#revision}. */
  int revision() {
    return 0;
  }

  /** Readers take no lock, so a type may change between a plan and the rows that it reads. */
  final BelfryException alteredMeanwhile() {
    return new BelfryException(
        SqlState.SERIALIZATION_FAILURE,
        "type " + this + " has been altered by another transaction. Roll back, then retry.");
  }

  String store(Object value, TextContext context) {
    return format(value, context);
  }

  /** Reads a stored text, which an earlier definition of the type may have written. */
  Object load(String text, TextContext context) {
    return parse(text, context);
  }

  private byte[] keyOf(Object value) {
    KeyWriter key = new KeyWriter();
    keyForm()
        .orElseThrow(() -> SqlError.UNKNOWN_OBJECT.because(
            "type " + this + " is not installed, or its bundle no longer gives its values keys"))
        .write(value, key);
    return key.finish();
  }

  // Memory

  /** About how much heap a value takes. */
  public long heapBytes(Object value) {
    return OBJECT_BYTES;
  }

  /** At most how much heap the value of a text or binary form of this length takes. */
  public long heapBytesOfForm(int length) {
    return OBJECT_BYTES + 2L * length;
  }

  /** The failure for a text that is no value. */
  protected final BelfryException invalid(String text) {
    return SqlError.BAD_TEXT.because(quote(text) + " is not a valid " + this);
  }

  /** The failure for bytes that are no value. */
  protected final BelfryException malformed() {
    return SqlError.BAD_BINARY.because("the bytes are not the binary form of a " + this);
  }

  /** Its spelling without a modifier, such as {@code double precision}. */
  @Override
  public final String toString() {
    return spelling(NO_MODIFIER);
  }

  private BelfryException noBinaryForm() {
    return SqlError.UNKNOWN_FUNCTION.because("type " + this + " has no binary form; use text");
  }

  private static int oidOf(String name) {
    return DERIVED_OID | (name.hashCode() & (DERIVED_OID - 1));
  }
}
