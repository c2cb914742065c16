package dev.belfry.sql.spi.type;

import com.google.common.base.CharMatcher;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import dev.belfry.api.Condition;
import dev.belfry.sql.spi.error.SqlError;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * One-dimensional arrays of another type, whose modifier they share. The binary form:
 *
 * <pre>
 * 0 dimensions (4)   4 has a NULL (4)   8 element's OID (4)   12 length (4)   16 first index (4)
 * then each element: its length, or -1 for NULL (4), and its bytes
 * </pre>
 */
final class ArrayType extends SqlType {
  private static final CharMatcher NEEDS_QUOTES = CharMatcher.anyOf("{},\"\\ \t\n\r\f\u000b");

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
      if (list.size() == Condition.MAX_OPERANDS) {
        throw SqlError.LIMIT_EXCEEDED.because(
            "an array has at most " + Condition.MAX_OPERANDS + " elements");
      }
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
    super("_" + element.name(), List.class, oid, 0);
    this.element = element;
  }

  @Override
  public Category category() {
    return Category.ARRAY;
  }

  @Override
  public Object parse(String text, TextContext context) {
    return ArrayParser.parse(element, text, context, new Elements(this, text.length()));
  }

  @Override
  public String format(Object value, TextContext context) {
    StringJoiner out = new StringJoiner(",", "{", "}");
    for (Object item : (List<?>) value) {
      out.add(item == null ? "NULL" : quoteIfNeeded(element.format(item, context)));
    }
    return out.toString();
  }

  @Override
  @SuppressWarnings("ByteBufferBackingArray") // SqlType wraps a whole array
  protected Object decode(ByteBuffer in) {
    int count = readHeader(in);
    Elements values = new Elements(this, in.remaining());
    for (int i = 0; i < count; i++) {
      int length = in.getInt();
      if (length < -1 || length > in.remaining()) {
        throw malformed();
      }
      values.add(length < 0 ? null : element.decode(in.array(), in.position(), length));
      in.position(in.position() + Math.max(0, length));
    }
    return values.list;
  }

  @Override
  public byte[] encode(Object value) {
    List<?> values = (List<?>) value;
    ByteArrayDataOutput out = ByteStreams.newDataOutput();
    out.writeInt(values.isEmpty() ? 0 : 1);
    out.writeInt(values.stream().anyMatch(Objects::isNull) ? 1 : 0);
    out.writeInt(element.oid());
    if (!values.isEmpty()) {
      out.writeInt(values.size());
      out.writeInt(1);
    }
    for (Object item : values) {
      if (item == null) {
        out.writeInt(-1);
      } else {
        byte[] bytes = element.encode(item);
        out.writeInt(bytes.length);
        out.write(bytes);
      }
    }
    return out.toByteArray();
  }

  /** By the first elements that differ, of which a NULL is the greater. */
  @Override
  public Optional<Comparator<Object>> order() {
    return element
        .order()
        .map(Comparator::nullsLast)
        .map(items -> (first, second) ->
            Arrays.compare(((List<?>) first).toArray(), ((List<?>) second).toArray(), items));
  }

  @Override
  public int hash(Object value) {
    int hash = 0;
    for (Object item : (List<?>) value) {
      hash = 31 * hash + (item == null ? 0 : element.hash(item));
    }
    return hash;
  }

  @Override
  public int modifier(List<String> written) {
    return element.modifier(written);
  }

  @Override
  public Object fit(Object value, int modifier) {
    List<@Nullable Object> fitted = new ArrayList<>((List<?>) value);
    fitted.replaceAll(item -> item == null ? null : element.fit(item, modifier));
    return fitted;
  }

  @Override
  public String spelling(int modifier) {
    return element.spelling(modifier) + "[]";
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
    return super.heapBytesOfForm(length)
        + element.heapBytesOfForm(0) * Math.min(length / 2, Condition.MAX_OPERANDS);
  }

  /** Returns the number of elements. */
  private int readHeader(ByteBuffer in) {
    int dimensions = in.getInt();
    in.getInt(); // whether any element is NULL
    int elementOid = in.getInt();
    if (dimensions > 1) {
      throw ArrayParser.manyDimensions();
    }
    if (dimensions < 0 || (elementOid != element.oid() && element.category() != Category.STRING)) {
      throw malformed();
    }
    int count = dimensions == 0 ? 0 : in.getInt();
    if (dimensions == 1 && in.getInt() != 1 && count > 0) {
      throw SqlError.NOT_SUPPORTED.because("an array that does not start at 1 is not supported");
    }
    return count;
  }

  private static String quoteIfNeeded(String item) {
    return item.isEmpty() || ArrayParser.isNull(item) || NEEDS_QUOTES.matchesAnyOf(item)
        ? '"' + item.replace("\\", "\\\\").replace("\"", "\\\"") + '"'
        : item;
  }
}
