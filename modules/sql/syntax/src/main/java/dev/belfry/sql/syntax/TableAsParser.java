package dev.belfry.sql.syntax;

import dev.belfry.sql.spi.error.SqlError;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses CREATE TABLE AS, and SELECT INTO, which is another way to write it. */
final class TableAsParser {
  private static final Set<String> LIFETIMES =
      TokenStream.words("temp temporary local global unlogged");

  private final Grammar grammar;

  /** Whether the statement at hand may have an INTO, and has had no SELECT of its own yet. */
  private boolean expectsInto;

  private @Nullable String into;

  TableAsParser(Grammar grammar) {
    this.grammar = grammar;
  }

  /** Whether what follows a new table's name has no definitions of columns. */
  boolean isAhead() {
    TokenStream in = grammar.in;
    return in.at("as")
        || in.at("with")
        || (in.at("(") && (in.peek(2).is(",") || in.peek(2).is(")")) && !in.peek(1).is(")"));
  }

  /** From AS on. */
  Statement create(String name, boolean ifAbsent, List<String> columns) {
    TokenStream in = grammar.in;
    in.expect("as");
    Statement query = in.accept("execute")
        ? new PreparedParser(grammar).execute(null)
        : new Statement.Select(grammar.queries.query());
    boolean withData = in.accept("with", "data") || !in.accept("with", "no", "data");
    return new Statement.CreateTableAs(name, ifAbsent, columns, query, withData);
  }

  /** A statement that reads or writes rows, or else a SELECT INTO. */
  Statement dataStatement() {
    expectsInto = true;
    into = null;
    Statement.Data statement = grammar.writes.statement();
    expectsInto = false;
    if (into == null) {
      return statement;
    }
    if (!(statement instanceof Statement.Select)) {
      throw misplacedInto();
    }
    return new Statement.CreateTableAs(into, false, List.of(), statement, true);
  }

  /** Takes the INTO that may follow the targets of a SELECT. */
  void optionalInto() {
    boolean outermost = grammar.isOutermost();
    TokenStream in = grammar.in;
    boolean allowed = outermost && expectsInto;
    expectsInto &= !outermost;
    if (in.accept("into")) {
      if (!allowed) {
        throw misplacedInto();
      }
      if (in.peek(1).kind() != Token.Kind.END && !in.peek(1).is("from") && !in.peek(1).is(";")) {
        in.refuse(LIFETIMES, "SELECT INTO");
      }
      in.accept("table");
      into = in.objectName();
    }
  }

  private RuntimeException misplacedInto() {
    return grammar.in.failure(SqlError.SYNTAX, "INTO can stand only in a statement's first SELECT");
  }
}
