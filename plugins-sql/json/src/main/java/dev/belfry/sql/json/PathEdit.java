package dev.belfry.sql.json;

import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.sql.json.JsonValue.Kind;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlArray;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A change at the end of a path, which copies the containers on the way there.
 *
 * @param value null to delete
 */
record PathEdit(
    List<@Nullable String> path, @Nullable Jsonb value, Mode mode, CallContext context) {
  /** What becomes of the place. */
  enum Mode {
    /** It is changed if it exists. */
    EXISTING,
    /** It is also added if only the last step is missing. */
    CREATE,
    /** As by a subscript: the steps to it are added too, and an array is filled up with nulls. */
    ASSIGN,
    INSERT_BEFORE,
    INSERT_AFTER
  }

  Jsonb applyTo(Jsonb target) {
    if (SqlArray.of(path).dimensions() > 1) {
      throw SqlError.BAD_SUBSCRIPT.because("a path is an array of one dimension");
    }
    if (target.kind().isScalar()) {
      throw SqlError.BAD_PARAMETER.because("a JSON scalar has no path to change");
    }
    if (mode == Mode.ASSIGN && path.size() > Jsonb.MAX_DEPTH) {
      throw Jsonb.tooDeep();
    }
    context.reserve(target.heapBytes() + (value == null ? 0 : value.heapBytes()));
    boolean isEmpty = target.elements().isEmpty() && target.fields().isEmpty();
    return path.isEmpty() || (isEmpty && mode == Mode.EXISTING) ? target : edit(target, 0);
  }

  private Jsonb edit(Jsonb container, int level) {
    String step = path.get(level);
    if (step == null) {
      throw SqlError.NULL_NOT_ALLOWED.because("step " + (level + 1) + " of the path is NULL");
    }
    if (container.kind().isScalar() && mode == Mode.ASSIGN) {
      throw SqlError.BAD_PARAMETER.because(
          "step " + (level + 1) + " of the path leads into a scalar");
    }
    return container.kind() == Kind.OBJECT
        ? editObject(container, step, level)
        : container.kind() == Kind.ARRAY ? editArray(container, step, level) : container;
  }

  private Jsonb editObject(Jsonb object, String key, int level) {
    SortedMap<String, Jsonb> fields = new TreeMap<>(object.fields());
    Jsonb old = fields.get(key);
    if (old != null && isLast(level) && inserts()) {
      throw SqlError.BAD_PARAMETER.because(
          "the key " + quote(key) + " exists already; jsonb_set replaces one");
    }
    fields.compute(key, (same, unused) -> old == null ? created(level) : changed(old, level));
    return Jsonb.object(fields);
  }

  private Jsonb editArray(Jsonb array, String step, int level) {
    Integer given = Extraction.indexOf(step);
    if (given == null) {
      throw SqlError.BAD_TEXT.because("step " + (level + 1) + " of the path is in an array, and "
          + quote(step) + " is no integer");
    }
    List<Jsonb> elements = new ArrayList<>(array.elements());
    int index = given < 0 ? elements.size() + given : given;
    if (index >= 0 && index < elements.size()) {
      Jsonb changed = changed(elements.get(index), level);
      if (changed == null) {
        elements.remove(index);
      } else if (isLast(level) && inserts()) {
        elements.add(mode == Mode.INSERT_AFTER ? index + 1 : index, changed);
      } else {
        elements.set(index, changed);
      }
      return Jsonb.array(elements);
    }
    if (mode == Mode.ASSIGN) {
      if (index < 0) {
        throw SqlError.BAD_PARAMETER.because(
            "the subscript " + given + " is before the start of its array");
      }
      context.reserve((long) Jsonb.NODE_BYTES * index);
      elements.addAll(Collections.nCopies(index - elements.size(), Jsonb.Literal.NULL));
    }
    Jsonb created = created(level);
    if (created != null) {
      elements.add(index < 0 ? 0 : elements.size(), created);
    }
    return Jsonb.array(elements);
  }

  private @Nullable Jsonb changed(Jsonb old, int level) {
    return isLast(level) ? value : edit(old, level + 1);
  }
  /** What a place gets that did not exist; null for nothing. */
  private @Nullable Jsonb created(int level) {
    if (isLast(level) || mode != Mode.ASSIGN) {
      return isLast(level) && mode != Mode.EXISTING ? value : null;
    }
    String next = path.get(level + 1);
    return edit(
        next != null && Extraction.indexOf(next) != null
            ? Jsonb.array(List.of())
            : Jsonb.object(Jsonb.newFields()),
        level + 1);
  }

  private boolean isLast(int level) {
    return level == path.size() - 1;
  }

  private boolean inserts() {
    return mode == Mode.INSERT_BEFORE || mode == Mode.INSERT_AFTER;
  }
}
