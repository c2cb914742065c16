package dev.belfry.sql.json;

import com.google.common.base.Ascii;
import dev.belfry.sql.spi.error.SqlError;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the functions that serve both json and jsonb see of a value. */
sealed interface JsonValue permits Json, Jsonb {
  /** What a value is. */
  enum Kind {
    NULL(0),
    STRING(1),
    NUMBER(2),
    BOOLEAN(3),
    ARRAY(4),
    OBJECT(5);

    /** Its place in the order of jsonb, which indexes store. */
    final int rank;

    Kind(int rank) {
      this.rank = rank;
    }

    boolean isScalar() {
      return this != ARRAY && this != OBJECT;
    }

    @Override
    public String toString() {
      return Ascii.toLowerCase(name());
    }
  }

  Kind kind();
  /** Its JSON text. */
  String text();
  /** As {@code ->>} gives it: a string without its quotes, and NULL for a null. */
  @Nullable
  String unquoted();
  /** Those of an array; none for anything else. */
  List<? extends JsonValue> elements();
  /** Those of an object; none for anything else. */
  Collection<? extends Map.Entry<String, ? extends JsonValue>> members();
  /** Null unless it is an object with this key. Of several, the last counts. */
  @Nullable
  JsonValue member(String key);

  long heapBytes();

  default void require(Kind wanted, String purpose) {
    if (kind() != wanted) {
      throw SqlError.BAD_PARAMETER.because(
          purpose + " needs a JSON " + wanted + ", not a JSON " + kind());
    }
  }
}
