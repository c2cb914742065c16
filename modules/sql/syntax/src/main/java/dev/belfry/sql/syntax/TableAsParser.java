package dev.belfry.sql.syntax;

import dev.belfry.sql.spi.error.SqlError;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses CREATE TABLE AS, and SELECT INTO, which is another way to write it. */
final class TableAsParser {
  private final Grammar grammar;

  /** Whether the statement at hand may have an INTO, and has had no SELECT of its own yet. */
  private boolean expectsInto;

  private @Nullable NewRelation into;

  TableAsParser(Grammar grammar) {
    this.grammar = grammar;
  }

  /** Whether what follows a new table's name has no definitions of columns. */
  boolean isAhead() {
    TokenStream in = grammar.in;
    return in.at("as")
        || in.atOneOf(Set.of("with", "without", "on", "using", "tablespace"))
        || (in.at("(")
            && (in.peek(2).is(",") || in.peek(2).is(")"))
            && !in.peek(1).is(")"));
  }

  /** From AS on. */
  Statement create(NewRelation relation, List<String> columns) {
    TokenStream in = grammar.in;
    in.expect("as");
    Statement query = in.accept("execute")
        ? new PreparedParser(grammar).execute(null)
        : new Statement.Select(grammar.queries.query());
    return new Statement.CreateTableAs(relation, columns, query, withData());
  }

  boolean withData() {
    return grammar.in.accept("with", "data") || !grammar.in.accept("with", "no", "data");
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
    return new Statement.CreateTableAs(into, List.of(), statement, true);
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
      boolean atName = in.peek(1).kind() == Token.Kind.END
          || in.peek(1).is("from")
          || in.peek(1).is(";");
      NewRelation.Lifetime lifetime =
          atName ? NewRelation.Lifetime.PERMANENT : NewRelation.Lifetime.read(in);
      in.accept("table");
      into = new NewRelation(QualifiedName.read(in), false, lifetime);
    }
  }

  private RuntimeException misplacedInto() {
    return grammar.in.failure(SqlError.SYNTAX, "INTO can stand only in a statement's first SELECT");
  }
}
