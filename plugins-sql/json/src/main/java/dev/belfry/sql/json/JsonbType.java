package dev.belfry.sql.json;

import dev.belfry.api.CustomType;
import dev.belfry.sql.spi.type.KeyForm;
import dev.belfry.sql.spi.type.KeyWriter;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.TextContext;
import dev.belfry.sql.spi.type.Types;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;

/**
 * {@code jsonb}. Values are ordered by their kind, then by their size, and then item by item. As in
 * PostgreSQL, an empty array that is inside nothing sorts before all.
 */
final class JsonbType extends SqlType {
  static final JsonbType JSONB = new JsonbType();

  private static final Comparator<Object> TEXT_ORDER = Types.TEXT.requireOrder();

  private JsonbType() {
    super("jsonb", Jsonb.class, 3802, 3807);
  }

  @Override
  public Object parse(String text, TextContext context) {
    return JsonReader.tree(text);
  }

  @Override
  public String format(Object value, TextContext context) {
    return ((Jsonb) value).text();
  }

  @Override
  protected Object decode(ByteBuffer in) {
    return JsonReader.tree(JsonType.versionedText(in));
  }

  @Override
  public byte[] encode(Object value) {
    return JsonType.versioned(((Jsonb) value).text());
  }

  @Override
  public Optional<Comparator<Object>> order() {
    return Optional.of(Comparator.comparing(JsonbType::hasContent)
        .thenComparing((first, second) -> compare((Jsonb) first, (Jsonb) second)));
  }

  @Override
  public int hash(Object value) {
    Jsonb node = (Jsonb) value;
    int hash = node instanceof Jsonb.Literal word
        ? word.name().hashCode()
        : node.kind().isScalar() ? node.hashCode() : 1;
    for (Jsonb element : node.elements()) {
      hash = 31 * hash + hash(element);
    }
    for (Map.Entry<String, Jsonb> member : node.members()) {
      hash = 31 * (31 * hash + member.getKey().hashCode()) + hash(member.getValue());
    }
    return hash;
  }

  @Override
  public Optional<KeyForm> keyForm() {
    return Optional.of((value, key) -> {
      key.flag(hasContent(value));
      writeKey((Jsonb) value, key);
    });
  }

  @Override
  public CustomType.Notation notation() {
    return CustomType.Notation.JSON;
  }

  @Override
  public long heapBytes(Object value) {
    return ((Jsonb) value).heapBytes();
  }
  /** Two characters can make a number. */
  @Override
  public long heapBytesOfForm(int length) {
    return Jsonb.NODE_BYTES * (2L + length);
  }

  static int compare(Jsonb first, Jsonb second) {
    int order = Integer.compare(first.kind().rank, second.kind().rank);
    if (order != 0) {
      return order;
    } else if (first instanceof Jsonb.Text text) {
      return TEXT_ORDER.compare(text.value(), ((Jsonb.Text) second).value());
    } else if (first instanceof Jsonb.Decimal number) {
      return number.value().compareTo(((Jsonb.Decimal) second).value());
    } else if (first instanceof Jsonb.Literal word) {
      return word.compareTo((Jsonb.Literal) second);
    }
    order = Integer.compare(sizeOf(first), sizeOf(second));
    for (int i = 0; order == 0 && i < first.elements().size(); i++) {
      order = compare(first.elements().get(i), second.elements().get(i));
    }
    Iterator<Map.Entry<String, Jsonb>> others = second.members().iterator();
    for (Iterator<Map.Entry<String, Jsonb>> members = first.members().iterator();
        order == 0 && members.hasNext(); ) {
      Map.Entry<String, Jsonb> member = members.next();
      Map.Entry<String, Jsonb> other = others.next();
      order = TEXT_ORDER.compare(member.getKey(), other.getKey());
      order = order != 0 ? order : compare(member.getValue(), other.getValue());
    }
    return order;
  }

  private static void writeKey(Jsonb value, KeyWriter key) {
    key.integer(value.kind().rank);
    if (value instanceof Jsonb.Text text) {
      key.text(text.value());
    } else if (value instanceof Jsonb.Decimal number) {
      key.numeric(number.value());
    } else if (value instanceof Jsonb.Literal) {
      key.flag(value == Jsonb.Literal.TRUE);
    } else {
      key.integer(sizeOf(value));
      for (Jsonb element : value.elements()) {
        writeKey(element, key);
      }
      for (Map.Entry<String, Jsonb> member : value.members()) {
        key.text(member.getKey());
        writeKey(member.getValue(), key);
      }
    }
  }

  private static int sizeOf(Jsonb container) {
    return container instanceof Jsonb.Array
        ? container.elements().size()
        : container.fields().size();
  }

  private static boolean hasContent(Object value) {
    return !(value instanceof Jsonb.Array array && array.elements().isEmpty());
  }
}
