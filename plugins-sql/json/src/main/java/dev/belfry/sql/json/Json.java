package dev.belfry.sql.json;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A value of type {@code json}: valid text, as it was written. It is read again at each use. */
record Json(String text) implements JsonValue {
  @Override
  public Kind kind() {
    return switch (text.charAt(CharMatcher.whitespace().negate().indexIn(text))) {
      case '{' -> Kind.OBJECT;
      case '[' -> Kind.ARRAY;
      case '"' -> Kind.STRING;
      case 't', 'f' -> Kind.BOOLEAN;
      case 'n' -> Kind.NULL;
      default -> Kind.NUMBER;
    };
  }

  @Override
  public @Nullable String unquoted() {
    return kind() == Kind.STRING
        ? JsonReader.tree(text).unquoted()
        : kind() == Kind.NULL ? null : text.strip();
  }

  @Override
  public List<Json> elements() {
    return kind() == Kind.ARRAY
        ? Lists.transform(JsonReader.children(text), Map.Entry::getValue)
        : List.of();
  }

  @Override
  public List<Map.Entry<String, Json>> members() {
    return kind() == Kind.OBJECT ? JsonReader.children(text) : List.of();
  }

  @Override
  public @Nullable Json member(String key) {
    Json last = null;
    for (Map.Entry<String, Json> member : members()) {
      last = member.getKey().equals(key) ? member.getValue() : last;
    }
    return last;
  }

  @Override
  public long heapBytes() {
    return Jsonb.NODE_BYTES + 2L * text.length();
  }
}
