package dev.belfry.sql.session;

import dev.belfry.sql.syntax.Movement;
import dev.belfry.sql.syntax.Parser;
import dev.belfry.sql.syntax.Statement;
import java.util.List;
import java.util.Optional;

/**
 * What PREPARE and DECLARE have named, for a gateway whose messages may name it too. For the
 * session's thread.
 */
public final class SqlNames {
  private final SessionContext context;

  SqlNames(SessionContext context) {
    this.context = context;
  }

  /** The prepared statement of this name, if there is one. */
  public Optional<Query> statement(String name) {
    return context.prepared.own(name);
  }

  /** Forgets a prepared statement. False if there is none of that name. */
  public boolean deallocate(String name) {
    return context.prepared.remove(name);
  }

  /** If there is such a cursor, a query for its remaining rows, which moves it as they are read. */
  public Optional<Query> cursor(String name) {
    if (!context.cursors.isDeclared(name)) {
      return Optional.empty();
    }
    Statement.Fetch rest = new Statement.Fetch(name, Movement.TO_THE_END, "SELECT");
    return Optional.of(new IndirectStatements(context)
        .prepare(new SqlStatement(new Parser.Parsed(rest, "", 0), false), List.of()));
  }

  /** Closes a cursor. False if there is none of that name. */
  public boolean closeCursor(String name) {
    return context.cursors.close(name);
  }
}
