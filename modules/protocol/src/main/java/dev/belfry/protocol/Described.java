package dev.belfry.protocol;

import dev.belfry.protocol.message.Formats;
import dev.belfry.protocol.message.Heading;
import dev.belfry.protocol.message.WireType;
import dev.belfry.sql.session.Query;
import dev.belfry.sql.session.ResultColumn;
import dev.belfry.sql.session.SqlStatement;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A statement as the client is told of it. It is a query, or empty.
 *
 * @param headings null if it returns no rows
 */
record Described(
    @Nullable Query query,

    List<WireType> parameters,
    @Nullable List<Heading> headings) {
  static final Described EMPTY = new Described(null, List.of(), null);

  /** Null if it must be done where the turn may block. */
  static @Nullable Described of(Turn turn, SqlStatement statement, List<WireType> declared) {
    List<SqlType> carriers = carriersOf(declared);
    Query query = turn.mayBlock()
        ? turn.sql.prepare(statement, carriers)
        : turn.sql.tryPrepare(statement, carriers);
    return query == null ? null : of(query, declared);
  }

  /** Null unless the session has a plan for this text at hand. */
  static @Nullable Described recall(Turn turn, String text, List<WireType> declared) {
    Query query = turn.sql.recall(text, carriersOf(declared), turn.mayBlock());
    return query == null ? null : of(query, declared);
  }

  private static List<SqlType> carriersOf(List<WireType> declared) {
    List<SqlType> carriers = new ArrayList<>(declared.size());
    declared.forEach(type -> carriers.add(type.carrier()));
    return carriers;
  }

  /** The formats of its rows where the client has no way to choose them. */
  Formats ownFormats() {
    return query != null && query.isBinary() ? Formats.BINARY : Formats.TEXT;
  }

  static Described of(Query query, List<WireType> declared) {
    List<WireType> parameters = new ArrayList<>(query.parameters().size());
    for (SqlType type : query.parameters()) {
      int i = parameters.size();
      boolean given = i < declared.size() && declared.get(i).carrier() != Types.UNKNOWN;
      parameters.add(given ? declared.get(i) : WireType.of(type));
    }
    return withParameters(query, parameters);
  }

  /** One whose values come with it. */
  static Described withoutParameters(Query query) {
    return withParameters(query, List.of());
  }

  private static Described withParameters(Query query, List<WireType> parameters) {
    List<Heading> headings = new ArrayList<>(query.columns().size());
    for (ResultColumn column : query.columns()) {
      headings.add(Heading.of(column));
    }
    return new Described(query, parameters, query.returnsRows() ? headings : null);
  }
}
