package dev.belfry.sql.json;

import com.google.common.base.Utf8;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Numeric;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.Types;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A value of type {@code jsonb}: an immutable tree, whose parts other values may share. */
sealed interface Jsonb extends JsonValue
    permits Jsonb.Literal, Jsonb.Text, Jsonb.Decimal, Jsonb.Array, Jsonb.Document, Moment {
  /** It bounds the stack of every walk over a value. */
  int MAX_DEPTH = 1000;

  /** A tree can share parts, and so be far smaller than its text. This bounds that. */
  long MAX_HEAP_BYTES = 1L << 30;

  /** What a node takes, with its place in its parent. */
  int NODE_BYTES = 64;

  /** Shorter keys come first, as PostgreSQL stores and shows them. */
  Comparator<String> KEY_ORDER =
      Comparator.<String>comparingInt(Utf8::encodedLength).thenComparing(Types.TEXT.requireOrder());

  /** The values that are words. */
  enum Literal implements Jsonb {
    NULL,
    FALSE,
    TRUE;

    static Literal of(boolean value) {
      return value ? TRUE : FALSE;
    }

    @Override
    public Kind kind() {
      return this == NULL ? Kind.NULL : Kind.BOOLEAN;
    }
  }

  record Text(String value) implements Jsonb {
    @Override
    public Kind kind() {
      return Kind.STRING;
    }

    @Override
    public String unquoted() {
      return value;
    }

    @Override
    public long heapBytes() {
      return NODE_BYTES + 2L * value.length();
    }
  }

  /** It counts as its text does, which for a power of ten is far more than its digits. */
  record Decimal(Numeric value) implements Jsonb {
    @Override
    public Kind kind() {
      return Kind.NUMBER;
    }

    @Override
    public long heapBytes() {
      return 2L * NODE_BYTES
          + value.toBigDecimal().precision()
          + value.toBigDecimal().scale();
    }
  }

  record Array(List<Jsonb> elements, int depth, long heapBytes) implements Jsonb {
    @Override
    public Kind kind() {
      return Kind.ARRAY;
    }
  }

  record Document(SortedMap<String, Jsonb> fields, int depth, long heapBytes) implements Jsonb {
    @Override
    public Kind kind() {
      return Kind.OBJECT;
    }
  }

  /** Takes over the list. */
  static Jsonb array(List<Jsonb> elements) {
    return new Array(elements, depthAbove(elements), heapBytesWith(elements, 0));
  }
  /** Takes over a map from {@link #newFields}. */
  static Jsonb object(SortedMap<String, Jsonb> fields) {
    long keyBytes = 0;
    for (String key : fields.keySet()) {
      keyBytes += NODE_BYTES + 2L * key.length();
    }
    return new Document(
        fields, depthAbove(fields.values()), heapBytesWith(fields.values(), keyBytes));
  }

  static SortedMap<String, Jsonb> newFields() {
    return new TreeMap<>(KEY_ORDER);
  }

  static BelfryException tooDeep() {
    return SqlError.TOO_COMPLEX.because("JSON nests at most " + MAX_DEPTH + " deep");
  }
  /** Those of an object; none for anything else. */
  default SortedMap<String, Jsonb> fields() {
    return newFields();
  }

  default int depth() {
    return 0;
  }

  @Override
  default String text() {
    return JsonbPrinter.plain(this);
  }

  @Override
  default @Nullable String unquoted() {
    return this == Literal.NULL ? null : text();
  }

  @Override
  default List<Jsonb> elements() {
    return List.of();
  }

  @Override
  default Set<Map.Entry<String, Jsonb>> members() {
    return fields().entrySet();
  }

  @Override
  default @Nullable Jsonb member(String key) {
    return fields().get(key);
  }

  @Override
  default long heapBytes() {
    return NODE_BYTES;
  }
  /** An array's elements, or anything else alone. */
  default List<Jsonb> asElements() {
    return kind() == Kind.ARRAY ? elements() : List.of(this);
  }

  private static int depthAbove(Collection<Jsonb> children) {
    int deepest = 0;
    for (Jsonb child : children) {
      deepest = Math.max(deepest, child.depth());
    }
    if (deepest == MAX_DEPTH) {
      throw tooDeep();
    }
    return deepest + 1;
  }

  private static long heapBytesWith(Collection<Jsonb> children, long keyBytes) {
    long bytes = NODE_BYTES + keyBytes;
    for (Jsonb child : children) {
      bytes += child.heapBytes();
    }
    if (bytes > MAX_HEAP_BYTES) {
      throw SqlError.LIMIT_EXCEEDED.because("a jsonb takes at most 1 GiB of memory");
    }
    return bytes;
  }
}
