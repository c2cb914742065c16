package dev.belfry.sql.spi.type;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Iterables;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Column;
import dev.belfry.sql.spi.error.SqlError;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * A composite type, a table's row type or an anonymous record. {@link Types#RECORD} stands for any
 * of them, and has no fields itself. The values are {@link RowValue}s. The binary form:
 *
 * <pre>
 * 0 fields (4)   then each: its type's OID (4), its length or -1 for NULL (4), and its bytes
 * </pre>
 */
public final class RowType extends SqlType {
  /** The most fields, as in PostgreSQL. */
  public static final int MAX_FIELDS = 1664;

  /** The most levels of rows within rows. */
  public static final int MAX_DEPTH = 64;

  /** The most fields of a row and of all the rows within it. */
  private static final int MAX_NESTED_FIELDS = 100_000;

  private static final int RECORD_OID = 2249;
  private static final int RECORD_ARRAY_OID = 2287;
  private static final CharMatcher NEEDS_QUOTES = CharMatcher.anyOf("(),\"\\ \t\n\r\f\u000b");

  // What comes before a field in a key, and after the last that is not NULL. So a row keeps its
  // key when its type gains a field.
  private static final int KEY_VALUE = 0;
  private static final int KEY_NULL = 1;
  private static final int KEY_END = 2;

  /** One of a row's fields. */
  public record Field(String name, SqlType type, int modifier) {
    /** One without a modifier. */
    public Field(String name, SqlType type) {
      this(name, type, NO_MODIFIER);
    }
  }

  private final TypeIdentity identity;
  private final List<Field> fields;
  private final Map<Integer, Integer> domains;
  private final int depth;
  private final int nestedFields;

  /** By field; null where its type has none. Asking each type once keeps nested types linear. */
  private final List<@Nullable Comparator<Object>> orders = new ArrayList<>();

  private final List<@Nullable KeyForm> keyForms = new ArrayList<>();
  private final long emptyBytes;

  private RowType(TypeIdentity identity, List<Field> fields, Map<Integer, Integer> domains) {
    super(identity.name(), RowValue.class, identity.oid(), identity.arrayOid());
    this.identity = identity;
    this.fields = List.copyOf(fields);
    this.domains = Map.copyOf(domains);
    int deepest = 0;
    int nested = fields.size();
    long bytes = 2L * OBJECT_BYTES;
    for (Field field : fields) {
      orders.add(field.type.order().orElse(null));
      keyForms.add(field.type.keyForm().orElse(null));
      bytes = Math.max(bytes, OBJECT_BYTES + field.type.heapBytesOfForm(0));
      if (field.type.element().orElse(field.type) instanceof RowType inner) {
        deepest = Math.max(deepest, inner.depth);
        nested += inner.nestedFields;
      }
    }
    this.depth = deepest + 1;
    this.nestedFields = nested;
    this.emptyBytes = bytes + (long) Integer.BYTES * fields.size();
    checkDepth(depth);
    if (fields.size() > MAX_FIELDS || nested > MAX_NESTED_FIELDS) {
      throw SqlError.LIMIT_EXCEEDED.because(
          "a row has at most %d fields, and %d with those of its parts"
              .formatted(MAX_FIELDS, MAX_NESTED_FIELDS));
    }
  }

  /** The type of a row that has no name. */
  public static RowType anonymous(List<Field> fields) {
    return new RowType(
        new TypeIdentity("record", "record", RECORD_OID, RECORD_ARRAY_OID, 0, 0), fields, Map.of());
  }

  /** A type that a database defines. */
  public static RowType named(TypeIdentity identity, List<Field> fields) {
    return named(identity, fields, Map.of());
  }

  /** The same with, by their positions, the {@linkplain #domainOf domains} of some fields. */
  public static RowType named(
      TypeIdentity identity, List<Field> fields, Map<Integer, Integer> domains) {
    return new RowType(identity, fields, domains);
  }

  /**
   * The OID of the domain, or array of one, that a field is declared with; 0 if there is none. The
   * field itself has the base type, and this class checks no constraint.
   */
  public int domainOf(int position) {
    return domains.isEmpty() ? 0 : domains.getOrDefault(position, 0);
  }

  /** Its fields, in order. */
  public List<Field> fields() {
    return fields;
  }

  /** The position of the first field of this name, from 0; negative if there is none. */
  public int positionOf(String field) {
    return Iterables.indexOf(fields, one -> one.name.equals(field));
  }

  /** Whether it has no name but {@code record}. */
  public boolean isAnonymous() {
    return oid() == RECORD_OID;
  }

  /** A row with a value for each field. It takes over the array. */
  public RowValue valueOf(@Nullable Object... values) {
    if (values.length != fields.size()) {
      throw new IllegalArgumentException(
          values.length + " values for " + fields.size() + " fields");
    }
    for (int i = 0; i < values.length; i++) {
      if (fields.get(i).type.element().orElse(fields.get(i).type) == Types.RECORD) {
        checkDepth(1 + depthOf(values[i]));
      }
    }
    return new RowValue(this, values);
  }

  @Override
  public Category category() {
    return Category.COMPOSITE;
  }

  @Override
  public Object parse(String text, TextContext context) {
    if (isAnonymous()) {
      throw noInput();
    }
    List<@Nullable String> texts = RowParser.split(text, fields.size());
    if (texts.size() < fields.size()) {
      throw RowParser.malformed(text);
    }
    return rowOf(
        texts, (field, part) -> assigned(field, field.type.parse(part, field.modifier, context)));
  }

  /** The fields that the type has gained since are NULL. */
  @Override
  Object load(String text, TextContext context) {
    List<@Nullable String> texts = RowParser.split(text, MAX_FIELDS);
    if (texts.size() > Math.max(1, fields.size())) {
      throw alteredMeanwhile();
    }
    return rowOf(
        fields.isEmpty() ? List.of() : texts, (field, part) -> field.type.load(part, context));
  }

  @Override
  public String format(Object value, TextContext context) {
    RowValue row = (RowValue) value;
    StringJoiner out = new StringJoiner(",", "(", ")");
    for (int i = 0; i < row.type().fields.size(); i++) {
      Object part = row.get(i);
      out.add(part == null ? "" : quoteIfNeeded(typeOf(row, i).format(part, context)));
    }
    return out.toString();
  }

  @Override
  protected Object decode(ByteBuffer in) {
    if (this == Types.RECORD) {
      throw noInput();
    }
    if (in.getInt() != fields.size()) {
      throw SqlError.TYPE_MISMATCH.because("a " + this + " has " + fields.size() + " fields");
    }
    @Nullable Object[] values = new Object[fields.size()];
    for (int i = 0; i < values.length; i++) {
      Field field = fields.get(i);
      if (in.getInt() != field.type.oid() && field.type.category() != Category.STRING) {
        throw SqlError.TYPE_MISMATCH.because("field %s of the binary row is not of type %s"
            .formatted(quote(field.name), field.type));
      }
      Object part = Parts.decode(field.type, in);
      values[i] = part == null ? null : assigned(field, part);
    }
    return new RowValue(this, values);
  }

  @Override
  public byte[] encode(Object value) {
    RowValue row = (RowValue) value;
    ByteArrayDataOutput out = ByteStreams.newDataOutput();
    out.writeInt(row.type().fields.size());
    for (int i = 0; i < row.type().fields.size(); i++) {
      out.writeInt(typeOf(row, i).oid());
      Parts.encode(typeOf(row, i), row.get(i), out);
    }
    return out.toByteArray();
  }

  /** By the first fields that differ, of which a NULL is the greater. */
  @Override
  public Optional<Comparator<Object>> order() {
    return orders.contains(null)
        ? Optional.empty()
        : Optional.of((first, second) -> compare((RowValue) first, (RowValue) second));
  }

  @Override
  public int hash(Object value) {
    RowValue row = (RowValue) value;
    int hash = 1;
    for (int i = 0; i < row.type().fields.size(); i++) {
      Object part = row.get(i);
      hash = 31 * hash + (part == null ? 0 : typeOf(row, i).hash(part));
    }
    return hash;
  }

  @Override
  public Optional<KeyForm> keyForm() {
    return isAnonymous() || keyForms.contains(null)
        ? Optional.empty()
        : Optional.of(this::writeKey);
  }

  @Override
  public Column<?> column(String name, int modifier) {
    if (isAnonymous()) {
      throw SqlError.BAD_DEFINITION.because("column " + quote(name) + " cannot be of type record");
    }
    return super.column(name, modifier);
  }

  @Override
  public String spelling(int modifier) {
    return identity.spelling();
  }

  @Override
  public long definingObject() {
    return identity.definedBy();
  }

  @Override
  int revision() {
    return identity.revision();
  }

  @Override
  public long heapBytes(Object value) {
    return ((RowValue) value).heapBytes();
  }

  /** Any two characters may make the dearest part that it can have. */
  @Override
  public long heapBytesOfForm(int length) {
    return emptyBytes + (long) OBJECT_BYTES * length;
  }

  private RowValue rowOf(List<@Nullable String> texts, BiFunction<Field, String, Object> reader) {
    @Nullable Object[] values = new Object[fields.size()];
    for (int i = 0; i < texts.size(); i++) {
      String text = texts.get(i);
      values[i] = text == null ? null : reader.apply(fields.get(i), text);
    }
    return new RowValue(this, values);
  }

  private void writeKey(Object value, KeyWriter key) {
    RowValue row = (RowValue) value;
    int end = fields.size();
    while (end > 0 && row.get(end - 1) == null) {
      end--;
    }
    for (int i = 0; i < end; i++) {
      Object part = row.get(i);
      key.integer(part == null ? KEY_NULL : KEY_VALUE);
      if (part != null) {
        requireNonNull(keyForms.get(i)).write(part, key);
      }
    }
    key.integer(KEY_END);
  }

  private static int compare(RowValue first, RowValue second) {
    int count = first.type().fields.size();
    int otherCount = second.type().fields.size();
    for (int i = 0; i < Math.min(count, otherCount); i++) {
      SqlType type = typeOf(first, i);
      if (type.oid() != typeOf(second, i).oid()) {
        throw SqlError.TYPE_MISMATCH.because(
            "field %d of the rows is of type %s in one and %s in the other"
                .formatted(i + 1, type, typeOf(second, i)));
      }
      Comparator<Object> order = first.type().orders.get(i);
      int sign = Comparator.nullsLast(order != null ? order : type.requireOrder())
          .compare(first.get(i), second.get(i));
      if (sign != 0) {
        return sign;
      }
    }
    if (count != otherCount) {
      throw SqlError.TYPE_MISMATCH.because("the rows that are compared have different lengths");
    }
    return 0;
  }

  private static BelfryException noInput() {
    return SqlError.NOT_SUPPORTED.because("reading a record of no named type is not supported");
  }

  private static int depthOf(@Nullable Object value) {
    if (value instanceof RowValue row) {
      return 1 + depthOf(row.values());
    }
    return value instanceof List<?> items
        ? items.stream().mapToInt(RowType::depthOf).max().orElse(0)
        : 0;
  }

  private static void checkDepth(int levels) {
    if (levels > MAX_DEPTH) {
      throw SqlError.TOO_COMPLEX.because("rows nest at most " + MAX_DEPTH + " levels deep");
    }
  }

  private static SqlType typeOf(RowValue row, int field) {
    return row.type().fields.get(field).type;
  }

  private static Object assigned(Field field, Object value) {
    return field.modifier == NO_MODIFIER ? value : field.type.assign(value, field.modifier);
  }

  private static String quoteIfNeeded(String part) {
    if (!part.isEmpty() && NEEDS_QUOTES.matchesNoneOf(part)) {
      return part;
    }
    Parts.checkQuotable(part);
    return '"' + part.replace("\\", "\\\\").replace("\"", "\"\"") + '"';
  }
}
