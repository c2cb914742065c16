package dev.belfry.sql.planner.bind;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static java.util.Objects.requireNonNull;

import dev.belfry.api.CatalogObject;
import dev.belfry.sql.catalog.Actor;
import dev.belfry.sql.catalog.FixedNames;
import dev.belfry.sql.catalog.ViewDefinition;
import dev.belfry.sql.planner.bind.Range.Field;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.Fragments;
import dev.belfry.sql.syntax.FromItem;
import dev.belfry.sql.syntax.Query;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;

/** Binds the stored queries of views. */
record ViewBinder(Binder binder) {
  /** Each level takes some dozen frames of the stack. */
  private static final int MAX_DEPTH = 100;

  /** A query that stands by itself, in the names of a view. */
  <T> T within(FixedNames names, Supplier<T> work) {
    if (binder.viewDepth >= MAX_DEPTH) {
      throw SqlError.TOO_COMPLEX.because("views nest at most " + MAX_DEPTH + " levels deep");
    }
    VariableBinder variables = binder.routineVariables;
    binder.routineVariables = null;
    binder.viewDepth++;
    try {
      return binder.catalog.within(names, work);
    } finally {
      binder.viewDepth--;
      binder.routineVariables = variables;
    }
  }

  /** The same instance each time, since a second binding knows items of FROM by their identity. */
  Query parsed(String text) {
    return binder.viewQueries.computeIfAbsent(text, Fragments::query);
  }

  /** No condition from outside passes an OFFSET, so none sees the rows that a barrier hides. */
  Query queryOf(ViewDefinition view) {
    return parsed(
        view.isOn("security_barrier")
            ? "SELECT * FROM (" + view.query() + "\n) AS barrier OFFSET 0"
            : view.query());
  }

  /** Binds the query of a view, which must not be reached again from inside. */
  <T> T expanding(CatalogObject view, Function<ViewDefinition, T> work) {
    if (!binder.viewsBeingBound.add(view.oid())) {
      throw SqlError.BAD_OBJECT_DEFINITION.because(
          "view " + quote(view.name()) + " contains itself");
    }
    try {
      ViewDefinition definition = ViewDefinition.of(view);
      Actor owner =
          definition.isOn("security_invoker") ? null : binder.catalog.actor().as(view.owner());
      return binder.catalog.as(
          owner, () -> within(definition.names(), () -> work.apply(definition)));
    } finally {
      binder.viewsBeingBound.remove(view.oid());
    }
  }

  /** The query that gives where a sequence stands. */
  static Query ofSequence(long oid) {
    return Fragments.query("SELECT last_value, 0::pg_catalog.int8 AS log_cnt, is_called"
        + " FROM pg_catalog.pg_get_sequence_data('%d')".formatted(oid));
  }

  /**
   * A relation's range as the text that is being bound knows it: in a view, with the columns and
   * names that it had when the view was made.
   *
   * @param numberAt gives the number of the column at a position
   */
  Range asWritten(Range range, FromItem.TableName written, long oid, IntUnaryOperator numberAt) {
    if (binder.catalog.fixedNames() == null) {
      return range;
    }
    List<Field> fields = asWritten(range.fields(), oid, numberAt);
    WholeRows.Origin origin =
        fields.size() == range.fields().size() ? range.origin() : range.origin().anonymous();
    if (written.isQualified()) {
      origin = origin.named(
          range.alias(), written.name(), requireNonNull(written.written().schema()));
    }
    return new Range(range.alias(), fields, true, true, origin);
  }

  /** The same for its columns alone. Only in a stored text. */
  List<Field> asWritten(List<Field> now, long oid, IntUnaryOperator numberAt) {
    FixedNames names = requireNonNull(binder.catalog.fixedNames());
    Map<Integer, String> current = new LinkedHashMap<>();
    for (int position = 0; position < now.size(); position++) {
      current.put(numberAt.applyAsInt(position), now.get(position).name());
    }
    Map<Integer, String> known = names.columnsOf(oid, current);
    List<Field> fields = new ArrayList<>();
    for (int position = 0; position < now.size(); position++) {
      int number = numberAt.applyAsInt(position);
      String name = known.get(number);
      if (name != null) {
        fields.add(
            new Field(name, now.get(position).value(), true, () -> names.noteRead(oid, number)));
      }
    }
    return fields;
  }
}
