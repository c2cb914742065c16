package dev.belfry.sql.spi.type;

import com.google.common.base.CharMatcher;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import com.google.common.primitives.Ints;
import dev.belfry.api.Column;
import dev.belfry.api.CustomType;
import dev.belfry.sql.spi.error.SqlError;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Arrays of another type, whose modifier they share. The binary form:
 *
 * <pre>
 * 0 dimensions (4)   4 has a NULL (4)   8 element's OID (4)
 * then each dimension: its length (4), and its lower bound (4)
 * then each element: its length, or -1 for NULL (4), and its bytes
 * </pre>
 */
sealed class ArrayType extends SqlType permits VectorType {
  private static final CharMatcher NEEDS_QUOTES = CharMatcher.anyOf("{},\"\\ \t\n\r\f\u000b");

  // What comes before an element in a key, and after the last.
  private static final int KEY_END = 0;
  private static final int KEY_VALUE = 1;
  private static final int KEY_NULL = 2;

  /**
   * Collects the elements of a form, which may not take much more heap than was reserved for it.
   */
  static final class Elements {
    private static final long SPARE_BYTES = 1 << 20;

    final List<@Nullable Object> list = new ArrayList<>();
    private final SqlType type;
    private long roomBytes;

    Elements(ArrayType array, int formLength) {
      type = array.element;
      roomBytes = array.heapBytesOfForm(formLength) + SPARE_BYTES;
    }

    void add(@Nullable Object value) {
      SqlArray.checkCount(list.size() + 1L);
      roomBytes -= value == null ? 0 : type.heapBytes(value);
      if (roomBytes < 0) {
        throw SqlError.LIMIT_EXCEEDED.because(
            "the array's values are too large for so short a spelling; write out their digits");
      }
      list.add(value);
    }
  }

  final SqlType element;

  ArrayType(SqlType element, int oid) {
    this("_" + element.name(), element, oid);
  }

  ArrayType(String name, SqlType element, int oid) {
    super(name, List.class, oid, 0);
    this.element = element;
  }

  @Override
  public Category category() {
    return Category.ARRAY;
  }

  @Override
  public Object parse(String text, TextContext context) {
    return parse(text, NO_MODIFIER, context);
  }

  @Override
  public Object parse(String text, int modifier, TextContext context) {
    return ArrayParser.parse(
        text, item -> element.parse(item, modifier, context), new Elements(this, text.length()));
  }

  @Override
  Object load(String text, TextContext context) {
    return ArrayParser.parse(
        text, item -> element.load(item, context), new Elements(this, text.length()));
  }

  @Override
  public String format(Object value, TextContext context) {
    SqlArray array = SqlArray.of((List<?>) value);
    StringBuilder out = new StringBuilder();
    if (IntStream.range(0, array.dimensions()).anyMatch(i -> array.lowerBound(i) != 1)) {
      out.append(array.bounds()).append('=');
    }
    append(array.nested(), array.dimensions(), context, out);
    return out.toString();
  }

  @Override
  @SuppressWarnings("ByteBufferBackingArray") // SqlType wraps a whole array
  protected Object decode(ByteBuffer in) {
    int dimensions = in.getInt();
    int flags = in.getInt();
    int elementOid = in.getInt();
    if (dimensions < 0 || (flags & ~1) != 0) {
      throw malformed();
    }
    if (elementOid != element.oid() && element.category() != Category.STRING) {
      throw SqlError.TYPE_MISMATCH.because(
          "the binary array has elements of the type with OID %s, not of type %s"
              .formatted(Integer.toUnsignedString(elementOid), element));
    }
    SqlArray.checkDimensions(dimensions);
    int[] lengths = new int[dimensions];
    int[] lowerBounds = new int[dimensions];
    for (int i = 0; i < dimensions; i++) {
      lengths[i] = in.getInt();
      lowerBounds[i] = in.getInt();
    }
    Elements values = new Elements(this, in.remaining());
    for (int left = SqlArray.countOf(lengths, lowerBounds); left > 0; left--) {
      values.add(Parts.decode(element, in));
    }
    return SqlArray.of(values.list, lengths, lowerBounds);
  }

  @Override
  public byte[] encode(Object value) {
    SqlArray array = SqlArray.of((List<?>) value);
    ByteArrayDataOutput out = ByteStreams.newDataOutput();
    out.writeInt(array.dimensions());
    out.writeInt(array.contains(null) ? 1 : 0);
    out.writeInt(element.oid());
    for (int i = 0; i < array.dimensions(); i++) {
      out.writeInt(array.length(i));
      out.writeInt(array.lowerBound(i));
    }
    array.forEach(item -> Parts.encode(element, item, out));
    return out.toByteArray();
  }

  /** By the first elements that differ, of which a NULL is the greater, and then by shape. */
  @Override
  public Optional<Comparator<Object>> order() {
    return element.order().map(Comparator::nullsLast).map(items -> (first, second) -> {
      int sign = Arrays.compare(((List<?>) first).toArray(), ((List<?>) second).toArray(), items);
      return sign != 0 ? sign : Arrays.compare(shapeOf(first), shapeOf(second));
    });
  }

  @Override
  public int hash(Object value) {
    int hash = 1;
    for (Object item : (List<?>) value) {
      hash = 31 * hash + (item == null ? 0 : element.hash(item));
    }
    return hash;
  }

  @Override
  public Optional<KeyForm> keyForm() {
    return element.keyForm().map(items -> (value, key) -> {
      for (Object item : (List<?>) value) {
        key.integer(item == null ? KEY_NULL : KEY_VALUE);
        if (item != null) {
          items.write(item, key);
        }
      }
      key.integer(KEY_END);
      Arrays.stream(shapeOf(value)).forEach(key::integer);
    });
  }

  @Override
  public int modifier(List<String> written) {
    return element.modifier(written);
  }

  @Override
  public Object fit(Object value, int modifier) {
    return SqlArray.of((List<?>) value).map(item -> element.fit(item, modifier));
  }

  @Override
  public Object assign(Object value, int modifier) {
    return SqlArray.of((List<?>) value).map(item -> element.assign(item, modifier));
  }

  @Override
  public String spelling(int modifier) {
    return element.spelling(modifier) + "[]";
  }

  @Override
  public boolean namesObjects() {
    return element.namesObjects();
  }

  @Override
  public long definingObject() {
    return element.definingObject();
  }

  @Override
  public CustomType.Notation notation() {
    return element.notation();
  }

  @Override
  int revision() {
    return element.revision();
  }

  @Override
  public Column<?> column(String name, int modifier) {
    var unused = element.column(name, modifier); // fails for a type that cannot be stored
    return super.column(name, modifier);
  }

  @Override
  CustomType describe(int modifier) {
    return super.describe(modifier).ofArrays();
  }

  @Override
  public long heapBytes(Object value) {
    long bytes = OBJECT_BYTES;
    for (Object item : (List<?>) value) {
      bytes += item == null ? Integer.BYTES : element.heapBytes(item);
    }
    return bytes;
  }

  /** Two characters can make an element, but only so many elements are read. */
  @Override
  public long heapBytesOfForm(int length) {
    long empty = element.heapBytesOfForm(0);
    return OBJECT_BYTES
        + element.heapBytesOfForm(length)
        + empty * Math.min(length / 2, SqlArray.MAX_ELEMENTS);
  }

  private void append(List<?> items, int depth, TextContext context, StringBuilder out) {
    out.append('{');
    for (int i = 0; i < items.size(); i++) {
      Object item = items.get(i);
      out.append(i == 0 ? "" : ",");
      if (item == null) {
        out.append("NULL");
      } else if (depth > 1) {
        append((List<?>) item, depth - 1, context, out);
      } else {
        out.append(quoteIfNeeded(element.format(item, context)));
      }
    }
    out.append('}');
  }

  /** The number of dimensions, their lengths, and their lower bounds. */
  private static int[] shapeOf(Object value) {
    SqlArray array = SqlArray.of((List<?>) value);
    return Ints.concat(new int[] {array.dimensions()}, array.lengths(), array.lowerBounds());
  }

  private static String quoteIfNeeded(String item) {
    if (!item.isEmpty() && !ArrayParser.isNull(item) && NEEDS_QUOTES.matchesNoneOf(item)) {
      return item;
    }
    Parts.checkQuotable(item);
    return '"' + item.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }
}
