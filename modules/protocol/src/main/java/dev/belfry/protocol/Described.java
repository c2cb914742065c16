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
    List<SqlType> carriers = new ArrayList<>(declared.size());
    declared.forEach(type -> carriers.add(type.carrier()));
    Query query = turn.mayBlock()
        ? turn.sql.prepare(statement, carriers)
        : turn.sql.tryPrepare(statement, carriers);
    return query == null ? null : of(query, declared);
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
    List<Heading> headings = new ArrayList<>(query.columns().size());
    for (ResultColumn column : query.columns()) {
      headings.add(Heading.of(column));
    }
    return new Described(query, parameters, query.returnsRows() ? headings : null);
  }
}
