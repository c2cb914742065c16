package dev.belfry.sql.session;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Utf8;
import dev.belfry.sql.catalog.CallShape;
import dev.belfry.sql.catalog.JavaMethod;
import dev.belfry.sql.catalog.Routine;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.live.LiveRequest;
import dev.belfry.sql.executor.live.ResultRow;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;

/** A row as {@code to_jsonb} gives it. */
record JsonRow(String json) implements ResultRow {

  private static final int OBJECT_BYTES = 56;

  /** That of the keys of a {@code jsonb} object. */
  private static final Comparator<String> KEY_ORDER =
      Comparator.<String>comparingInt(Utf8::encodedLength).thenComparing(Types.TEXT.requireOrder());

  /** One key, as it is written before its value, and the column that has that. */
  private record Member(String lead, int position, BiFunction<Object, Frame, String> printer) {}

  /** It puts the object together itself, which spares each row being written, parsed and sorted. */
  static LiveRequest.RowPrinter printer(List<Variable> columns, StatementCatalog catalog) {
    Map<String, Integer> positions = new TreeMap<>(KEY_ORDER);
    for (int i = 0; i < columns.size(); i++) {
      positions.put(columns.get(i).name(), i);
    }
    List<Member> members = new ArrayList<>();
    positions.forEach((name, position) -> members.add(new Member(
        (members.isEmpty() ? "" : ", ") + quoted(name) + ": ",
        position,
        printerOf(columns.get(position).type(), catalog))));
    return (values, frame) -> {
      StringBuilder json = new StringBuilder(64).append('{');
      for (Member member : members) {
        Object value = values[member.position];
        json.append(member.lead)
            .append(value == null ? "null" : member.printer.apply(value, frame));
      }
      return new JsonRow(json.append('}').toString());
    };
  }

  /** A string of JSON. */
  static String quoted(String text) {
    StringBuilder json = new StringBuilder("\"");
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      int named = "\"\\\b\f\n\r\t".indexOf(c);
      if (named >= 0) {
        json.append('\\').append("\"\\bfnrt".charAt(named));
      } else {
        json.append(c < ' ' ? "\\u%04x".formatted((int) c) : c);
      }
    }
    return json.append('"').toString();
  }

  @Override
  public long heapBytes() {
    return OBJECT_BYTES + (long) Character.BYTES * json.length();
  }

  private static BiFunction<Object, Frame, String> printerOf(
      SqlType type, StatementCatalog catalog) {
    if (type == Types.INT2 || type == Types.INT4 || type == Types.INT8 || type == Types.BOOL) {
      return (value, frame) -> value.toString();
    }
    List<SqlType> given = List.of(type);
    Routine toJsonb = catalog
        .routines()
        .instantiate(
            catalog
                .routines()
                .function(StatementCatalog.SYSTEM_SCHEMA, "to_jsonb", CallShape.of(given)),
            given,
            false);
    JavaMethod method = ((Routine.Scalar) toJsonb.body()).method();
    return (value, frame) ->
        toJsonb.result().format(requireNonNull(method.call(frame, value, null)), frame);
  }
}
